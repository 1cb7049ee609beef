#include "spec/weight_file.h"

#include "base/system.h"
#include "spec/vectorise.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USERS_PREFIX "users_"

enum { LARGEST_FILE = 1 << 18 };

static const struct {
    const char *name;
    int use;
} COSTLY_FIELDS[] = {{"color", USES_STATISTICS},    {"mean", USES_STATISTICS},
                     {"variance", USES_STATISTICS}, {"lobe_axis", USES_LOBE},
                     {"lobe_variance", USES_LOBE},  {"roughness", USES_ROUGHNESS}};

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
    const char *path = file->code.path.characters;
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

static bool is_one_of(Token token, const char *characters)
{
    return token.length == 1 && strchr(characters, *token.start);
}

static int count_arguments(Token opening)
{
    int count = 1;
    for (Token token = lcl_token_next(opening); token.length && token.depth > opening.depth;
         token = lcl_token_next(token))
        count += token.depth == opening.depth + 1 && lcl_token_is(token, ",");
    return count;
}

static void note_fields(WeightFile *file, const char *text)
{
    Token owner = {0}, before = {0}, parameters = {0};
    for (Token token = lcl_token_first(text); token.length; token = lcl_token_next(token)) {
        if (lcl_token_is(before, "Parameters"))
            parameters = token;
        const bool is_field = lcl_token_is(before, ".") || lcl_token_is(before, "->");
        const bool is_parameter = lcl_tokens_are_same(owner, parameters);
        for (size_t i = 0; is_field && !is_parameter && i < COUNT_OF(COSTLY_FIELDS); i++)
            if (lcl_token_is(token, COSTLY_FIELDS[i].name))
                file->uses |= COSTLY_FIELDS[i].use;
        owner = before;
        before = token;
    }
}

/* A function's macro takes arguments, so that a field may have its name. */
static void rename_apart(Token name, int argument_count, Text *renaming)
{
    lcl_text_add(renaming, "#undef %.*s\n#define", name.length, name.start);
    for (int is_new = 0; is_new < 2; is_new++) {
        lcl_text_add(renaming, " %s%.*s", is_new ? USERS_PREFIX : "", name.length, name.start);
        for (int i = 0; i < argument_count; i++)
            lcl_text_add(renaming, "%ca%d%s", i ? ',' : '(', i, i + 1 == argument_count ? ")" : "");
    }
    lcl_text_add(renaming, "\n");
}

/* Has the rewritten calls of this name lead to the user's function or macro. */
static void take_calls(Token name, Text *renaming)
{
    lcl_text_add(renaming, "#undef " VECTOR_CALL_PREFIX "%.*s\n", name.length, name.start);
    lcl_text_add(renaming, "#define " VECTOR_CALL_PREFIX "%.*s %.*s\n", name.length, name.start,
                 name.length, name.start);
}

/* The user's functions and types get a prefix in `renaming`, which keeps them apart from the
 * program's. */
static lobecl_status scan(WeightFile *file, const char *text, Text *renaming)
{
    bool has_weight = false;
    Token before = {0};
    for (Token token = lcl_token_first(text); token.length;
         before = token, token = lcl_token_next(token)) {
        if (token.in_directive && lcl_token_is(before, "define") && lcl_token_is_name(token))
            take_calls(token, renaming);
        if (token.in_directive || token.depth || !lcl_token_is_name(token) || *token.start == '_')
            continue;
        const Token next = lcl_token_next(token);
        if (lcl_token_is(token, "PARAMETER")) {
            TRY(declare(file, token));
        } else if (lcl_token_is(next, "(")) {
            const int count = count_arguments(next);
            rename_apart(token, count, renaming);
            take_calls(token, renaming);
            has_weight |= lcl_token_is(token, "weight") && count == 3;
        } else if (is_one_of(next, "{;") &&
                   (lcl_token_is(before, "struct") || lcl_token_is(before, "}"))) {
            rename_apart(token, 0, renaming);
        }
    }
    note_fields(file, text);
    return has_weight ? LOBECL_OK
                      : FAIL(LOBECL_ERROR_FILE,
                             "%s does not define float weight(Pixel centre, Pixel neighbour, "
                             "Parameters p)",
                             file->code.path.characters);
}

static lobecl_status compose(WeightFile *file, const char *text, const Text *renaming)
{
    Text *code = &file->code.source;
    lcl_text_add(code, "typedef struct Parameters {\n");
    for (int i = 0; i < file->parameter_count; i++)
        lcl_text_add(code, "#line %d \"" USER_CODE_MARK "\"\nfloat %s;\n", file->parameters[i].line,
                     file->parameters[i].name);
    lcl_text_add(code, "%s} Parameters;\n", file->parameter_count ? "" : "float none;\n");
    lcl_text_add(code, "#include \"lib/weights/dialect.h\"\n");
    Text rewritten = {0};
    lcl_vectorise(text, &file->code, &rewritten);
    const bool has_failed = renaming->failed || rewritten.failed;
    if (!has_failed)
        lcl_text_add(
            code, "%s#if LANES > 1\n%s\n#else\n#line 1 \"" USER_CODE_MARK "\"\n%s\n\n#endif\n",
            renaming->characters, file->code.scalar_line ? "" : rewritten.characters, text);
    free(rewritten.characters);
    return has_failed || code->failed ? FAIL_MEMORY() : LOBECL_OK;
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
    lcl_text_add(&file->code.path, "%s", path);
    if (file->code.path.failed)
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
    free(file->code.path.characters);
    free(file->code.source.characters);
    free(file);
}
