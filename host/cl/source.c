#include "cl/source.h"

#include <lcl_kernels.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 128 };

static bool starts_with(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

static lobecl_status append_file(const char *path, size_t path_length, bool seen[MAX_FILES],
                                 Text *source)
{
    const struct lcl_kernels_file *file = lcl_kernels;
    while (file->name &&
           (strlen(file->name) != path_length || memcmp(file->name, path, path_length) != 0))
        file++;
    if (!file->name || file - lcl_kernels >= MAX_FILES)
        return FAIL(LOBECL_ERROR_ARGUMENT, "no kernel file is named %.*s", (int)path_length, path);
    if (seen[file - lcl_kernels])
        return LOBECL_OK;
    seen[file - lcl_kernels] = true;

    lcl_text_add(source, "#line 1 \"%s\"\n", file->name);
    const char *line = (const char *)file->bytes;
    for (int number = 1; *line; number++) {
        const size_t length = strcspn(line, "\n");
        if (starts_with(line, "#include \"")) {
            const char *name = strchr(line, '"') + 1;
            TRY(append_file(name, strcspn(name, "\""), seen, source));
            lcl_text_add(source, "#line %d \"%s\"\n", number + 1, file->name);
        } else {
            lcl_text_add(source, "%.*s\n", starts_with(line, "#pragma once") ? 0 : (int)length,
                         line);
        }
        line += length + (line[length] == '\n');
    }
    return LOBECL_OK;
}

lobecl_status lcl_source_assemble(const char *path, Text *source)
{
    bool seen[MAX_FILES] = {false};
    TRY(append_file(path, strlen(path), seen, source));
    return source->failed ? FAIL_MEMORY() : LOBECL_OK;
}

lobecl_status lcl_source_append_user_code(const char *code, Text *source)
{
    const char *line = strstr(code, "#include \"");
    if (line) {
        bool seen[MAX_FILES] = {false};
        const char *name = strchr(line, '"') + 1;
        lcl_text_add(source, "%.*s", (int)(line - code), code);
        TRY(append_file(name, strcspn(name, "\""), seen, source));
        code = name + strcspn(name, "\n");
    }
    lcl_text_add(source, "%s", code);
    return LOBECL_OK;
}

void lcl_source_locate(const char *source, const char *message, Text *located)
{
    static const char WHOLE[] = "<kernel>:", MARK[] = "#line ";
    char *rest = NULL, *file = NULL;
    const long wanted =
        starts_with(message, WHOLE) ? strtol(message + strlen(WHOLE), &rest, 10) : 0;
    long line = 1;
    for (long passed = 1; passed < wanted && *source; passed++) {
        line = starts_with(source, MARK) ? strtol(source + strlen(MARK), &file, 10) : line + 1;
        source += strcspn(source, "\n");
        source += *source != '\0';
    }
    if (!file || !starts_with(file, " \""))
        lcl_text_add(located, "%s", message);
    else
        lcl_text_add(located, "%.*s:%ld%s", (int)strcspn(file + 2, "\""), file + 2, line, rest);
}
