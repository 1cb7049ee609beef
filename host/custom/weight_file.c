#include "custom/weight_file.h"

#include "base/system.h"
#include "cl/source.h"
#include "custom/tokens.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 18 };

static const struct {
    const char *name;
    int use;
} COSTLY_FIELDS[] = {{"color", USES_STATISTICS},    {"mean", USES_STATISTICS},
                     {"variance", USES_STATISTICS}, {"lobe_axis", USES_LOBE},
                     {"lobe_variance", USES_LOBE},  {"roughness", USES_ROUGHNESS}};

/* To spare a build that would fail. */
static const char *const SCALAR_WORDS[] = {"if", "while", "switch", "float2", "float3", "float4"};

int lcl_parameter_find(const WeightFile *file, const char *name)
{
    for (int i = 0; file && name && i < file->parameter_count; i++) {
        const char *own = file->parameters[i].name, *other = name;
        while (*own && (*own == *other || (*own == '_' && *other == '-')))
            own++, other++;
        if (!*own && !*other)
            return i;
    }
    return -1;
}

/* Joins the tokens up to the closing parenthesis, without a float's suffix. */
static bool read_initial(Token token, Parameter *parameter, double *value)
{
    int used = 0;
    for (; !lcl_token_is(token, ")"); token = lcl_token_next(token)) {
        if (!token.length || used + token.length >= PARAMETER_BYTES)
            return false;
        memcpy(parameter->initial + used, token.start, (size_t)token.length);
        used += token.length;
    }
    if (used && strchr("fF", parameter->initial[used - 1]))
        parameter->initial[used - 1] = '\0';
    return lcl_parse_number(parameter->initial, value) && fabs(*value) <= FLT_MAX;
}

static lobecl_status declare(WeightFile *file, Token keyword)
{
    const char *path = file->path.characters;
    if (file->parameter_count == MAX_PARAMETERS)
        return FAIL(LOBECL_ERROR_FILE, "%s:%d: a weight has at most %d parameters", path,
                    keyword.line, MAX_PARAMETERS);
    Parameter *parameter = &file->parameters[file->parameter_count];
    const Token bracket = lcl_token_next(keyword), name = lcl_token_next(bracket),
                comma = lcl_token_next(name);
    double value;
    if (!lcl_token_is(bracket, "(") || !lcl_token_is_name(name) || name.length >= PARAMETER_BYTES ||
        !lcl_token_is(comma, ",") || !read_initial(lcl_token_next(comma), parameter, &value))
        return FAIL(LOBECL_ERROR_FILE, "%s:%d: expected PARAMETER(name, number)", path,
                    keyword.line);
    memcpy(parameter->name, name.start, (size_t)name.length);
    if (lcl_parameter_find(file, parameter->name) >= 0)
        return FAIL(LOBECL_ERROR_FILE, "%s:%d: the parameter %s is declared twice", path,
                    keyword.line, parameter->name);
    parameter->line = keyword.line;
    parameter->info = (lobecl_option_info){.key = parameter->name,
                                           .help = "a parameter of the weight file",
                                           .default_value = parameter->initial,
                                           .type = LOBECL_OPTION_NUMBER,
                                           .minimum = -FLT_MAX,
                                           .maximum = FLT_MAX};
    file->values.at[file->parameter_count++] = (float)value;
    return LOBECL_OK;
}

static void note_word(WeightFile *file, Token token)
{
    for (size_t i = 0; i < COUNT_OF(COSTLY_FIELDS); i++)
        if (lcl_token_is(token, COSTLY_FIELDS[i].name))
            file->uses |= COSTLY_FIELDS[i].use;
    for (size_t i = 0; i < COUNT_OF(SCALAR_WORDS) && !file->scalar_line && !token.in_directive;
         i++) {
        if (!lcl_token_is(token, SCALAR_WORDS[i]))
            continue;
        file->scalar_line = token.line;
        snprintf(file->scalar_cause, sizeof file->scalar_cause, "'%s'", SCALAR_WORDS[i]);
    }
}

/* The user's functions get a prefix in `renaming`, which keeps them apart from the program's. */
static lobecl_status scan(WeightFile *file, const char *text, Text *renaming)
{
    bool has_weight = false;
    for (Token token = lcl_token_first(text); token.length; token = lcl_token_next(token)) {
        note_word(file, token);
        if (token.in_directive || token.depth || !lcl_token_is_name(token))
            continue;
        if (lcl_token_is(token, "PARAMETER")) {
            TRY(declare(file, token));
        } else if (lcl_token_is(lcl_token_next(token), "(") && token.start[0] != '_') {
            lcl_text_add(renaming, "#undef %.*s\n#define %.*s users_%.*s\n", token.length,
                         token.start, token.length, token.start, token.length, token.start);
            has_weight |= lcl_token_is(token, "weight");
        }
    }
    return has_weight ? LOBECL_OK
                      : FAIL(LOBECL_ERROR_FILE,
                             "%s does not define float weight(Pixel centre, Pixel neighbour, "
                             "Parameters p)",
                             file->path.characters);
}

static lobecl_status compose(WeightFile *file, const char *text, const Text *renaming)
{
    Text *code = &file->code;
    lcl_text_add(code, "typedef struct Parameters {\n");
    for (int i = 0; i < file->parameter_count; i++)
        lcl_text_add(code, "#line %d \"" WEIGHT_FILE_MARK "\"\nfloat %s;\n",
                     file->parameters[i].line, file->parameters[i].name);
    lcl_text_add(code, "%s} Parameters;\n", file->parameter_count ? "" : "float none;\n");
    TRY(lcl_source_assemble("weights/dialect.h", code));
    if (!renaming->failed)
        lcl_text_add(code, "%s#line 1 \"" WEIGHT_FILE_MARK "\"\n%s\n", renaming->characters, text);
    return renaming->failed || code->failed ? FAIL_MEMORY() : LOBECL_OK;
}

static lobecl_status read_text(const char *path, char text[LARGEST_FILE + 1])
{
    FILE *stream = lcl_open_file(path, "rb");
    if (!stream)
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, strerror(errno));
    const size_t size = fread(text, 1, LARGEST_FILE, stream);
    const int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    if (failure)
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, strerror(failure));
    if (strlen(text) < size)
        return FAIL(LOBECL_ERROR_FILE, "%s: not UTF-8 text; if it is UTF-16, save it as UTF-8",
                    path);
    return size < LARGEST_FILE ? LOBECL_OK
                               : FAIL(LOBECL_ERROR_FILE, "%s: a weight file must be under %d KiB",
                                      path, LARGEST_FILE >> 10);
}

static lobecl_status parse(const char *path, char *text, WeightFile *file, Text *renaming)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    lcl_text_add(&file->path, "%s", path);
    if (file->path.failed)
        return FAIL_MEMORY();
    TRY(read_text(path, text));
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    TRY(scan(file, text, renaming));
    return compose(file, text, renaming);
}

lobecl_status lcl_weight_file_read(const char *path, WeightFile **out)
{
    WeightFile *file = calloc(1, sizeof *file);
    char *text = calloc(LARGEST_FILE + 1, 1);
    Text renaming = {0};
    const lobecl_status status = file && text ? parse(path, text, file, &renaming) : FAIL_MEMORY();
    free(renaming.characters);
    free(text);
    if (status == LOBECL_OK)
        *out = file;
    else
        lcl_weight_file_free(file);
    return status;
}

void lcl_weight_file_free(WeightFile *file)
{
    if (!file)
        return;
    free(file->path.characters);
    free(file->code.characters);
    free(file);
}

/* Compilers write FILE:LINE:COLUMN: or "FILE", line LINE: */
int lcl_weight_file_blame(const char *message, const char **cause)
{
    *cause = message;
    const char *mark = strstr(message, WEIGHT_FILE_MARK);
    if (!mark)
        return 0;
    char *end;
    const int line = (int)strtol(mark + strcspn(mark, "0123456789"), &end, 10);
    const char *rest = strstr(end, ": ");
    *cause = rest ? rest + 2 : end;
    if (strncmp(*cause, "error: ", strlen("error: ")) == 0)
        *cause += strlen("error: ");
    return line;
}
