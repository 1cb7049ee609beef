#include "json_file.h"

#include "console.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 22 };

cJSON *json_parse(const char *name, const char *text)
{
    const char *end = text;
    cJSON *root = cJSON_ParseWithOpts(text, &end, true);
    int line = 1;
    for (; !root && text < end; text++)
        line += *text == '\n';
    if (!root)
        console_error("%s: not valid JSON at line %d", name, line);
    return root;
}

cJSON *json_read(const char *path, const char *kind)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        console_error("%s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = g_malloc0(LARGEST_FILE + 1);
    const size_t size = fread(text, 1, LARGEST_FILE, file);
    cJSON *root = NULL;
    if (ferror(file))
        console_error("%s: %s", path, strerror(errno));
    else if (size == LARGEST_FILE)
        console_error("%s: %s must be under %d MiB", path, kind, LARGEST_FILE >> 20);
    else if (strlen(text) < size)
        console_error("%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
    else
        root = json_parse(path, text);
    fclose(file);
    g_free(text);
    return root;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON_AddItemToObject(object, key, valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
    g_free(valid);
}
