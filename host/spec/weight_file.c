#include "spec/weight_file.h"

#include "base/system.h"
#include "spec/tokens.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USERS_PREFIX "users_"

/* Compilers take no deeper brackets. */
enum { LARGEST_FILE = 1 << 18, DEEPEST = 256 };

static const struct {
    const char *name;
    int use;
} COSTLY_FIELDS[] = {{"color", USES_STATISTICS},    {"mean", USES_STATISTICS},
                     {"variance", USES_STATISTICS}, {"lobe_axis", USES_LOBE},
                     {"lobe_variance", USES_LOBE},  {"roughness", USES_ROUGHNESS}};

/* These fail to compile for vectors, or give them other values. */
static const char *const SCALAR_WORDS[] = {"if",       "while",  "switch",    "float2",  "float3",
                                           "float4",   "any",    "all",       "isnan",   "isinf",
                                           "isfinite", "isless", "isgreater", "isequal", "signbit"};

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

static void deny_vectors(WeightFile *file, Token token, const char *cause)
{
    if (file->code.scalar_line)
        return;
    file->code.scalar_line = token.line;
    if (cause)
        snprintf(file->code.scalar_cause, sizeof file->code.scalar_cause, "%s", cause);
    else
        snprintf(file->code.scalar_cause, sizeof file->code.scalar_cause, "'%.*s'", token.length,
                 token.start);
}

static bool is_one_of(Token token, const char *characters)
{
    return token.length == 1 && strchr(characters, *token.start);
}

/* What a pair of parentheses holds outside any others. */
typedef struct Group {
    int commas;
    bool compares, chooses;
    Token after;
} Group;

static Group group_from(Token opening)
{
    Group group = {0};
    Token token = lcl_token_next(opening);
    for (int depth = 1; depth && token.length; token = lcl_token_next(token)) {
        group.commas += depth == 1 && lcl_token_is(token, ",");
        group.compares |= depth == 1 && is_one_of(token, "<>=!&|");
        group.chooses |= depth == 1 && lcl_token_is(token, "?");
        depth += lcl_token_is(token, "(") - lcl_token_is(token, ")");
    }
    group.after = token;
    return group;
}

/* A true comparison of vectors is -1, so sums of comparisons would compile, and differ. */
static void note_counting(WeightFile *file, Token before, Token opening)
{
    const Group group = group_from(opening);
    if (group.compares && !group.chooses &&
        (is_one_of(before, "+-*/%^~<>") || is_one_of(group.after, "+-*/%^<>=!")))
        deny_vectors(file, opening, "arithmetic on a comparison");
}

static void note_words(WeightFile *file, const char *text)
{
    Token owner = {0}, before = {0}, parameters = {0};
    for (Token token = lcl_token_first(text); token.length; token = lcl_token_next(token)) {
        if (lcl_token_is(before, "Parameters"))
            parameters = token;
        const bool is_field = lcl_token_is(before, ".") || lcl_token_is(before, ">");
        const bool is_parameter = owner.length && owner.length == parameters.length &&
                                  memcmp(owner.start, parameters.start, (size_t)owner.length) == 0;
        for (size_t i = 0; is_field && !is_parameter && i < COUNT_OF(COSTLY_FIELDS); i++)
            if (lcl_token_is(token, COSTLY_FIELDS[i].name))
                file->uses |= COSTLY_FIELDS[i].use;
        for (size_t i = 0; i < COUNT_OF(SCALAR_WORDS) && !lcl_token_is(before, "#"); i++)
            if (lcl_token_is(token, SCALAR_WORDS[i]))
                deny_vectors(file, token, NULL);
        if (lcl_token_is(token, "(") && token.depth + token.in_directive && token.depth < DEEPEST)
            note_counting(file, before, token);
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

/* The user's functions and types get a prefix in `renaming`, which keeps them apart from the
 * program's. */
static lobecl_status scan(WeightFile *file, const char *text, Text *renaming)
{
    bool has_weight = false;
    Token before = {0};
    for (Token token = lcl_token_first(text); token.length;
         before = token, token = lcl_token_next(token)) {
        if (token.in_directive || token.depth || !lcl_token_is_name(token) || *token.start == '_')
            continue;
        const Token next = lcl_token_next(token);
        if (lcl_token_is(token, "PARAMETER")) {
            TRY(declare(file, token));
        } else if (lcl_token_is(next, "(")) {
            const int count = group_from(next).commas + 1;
            rename_apart(token, count, renaming);
            has_weight |= lcl_token_is(token, "weight") && count == 3;
        } else if (is_one_of(next, "{;") &&
                   (lcl_token_is(before, "struct") || lcl_token_is(before, "}"))) {
            rename_apart(token, 0, renaming);
        }
    }
    note_words(file, text);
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
    if (!renaming->failed)
        lcl_text_add(code, "%s#line 1 \"" USER_CODE_MARK "\"\n%s\n", renaming->characters, text);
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
