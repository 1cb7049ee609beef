#include "spec/tokens.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

static const char *past_comment(const char *at, int *line)
{
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    for (at += 2; *at && strncmp(at, "*/", 2) != 0; at++)
        *line += *at == '\n';
    return *at ? at + 2 : at;
}

static bool starts_number(const char *at)
{
    return strspn(at + (*at == '.'), DIGITS) > 0;
}

static int length_at(const char *at)
{
    static const char OPERATORS[] = "++ -- -> && || << >> <= >= == != += -= *= /= ";
    if (starts_number(at)) {
        const char *end = at + strspn(at, LETTERS DIGITS ".");
        if (strchr("eEpP", end[-1]) && (*end == '+' || *end == '-'))
            end += 1 + strspn(end + 1, LETTERS DIGITS);
        return (int)(end - at);
    }
    for (const char *pair = OPERATORS; *pair; pair += 3)
        if (strncmp(at, pair, 2) == 0)
            return 2;
    const int word = (int)strspn(at, LETTERS DIGITS);
    return word ? word : *at != '\0';
}

Token lcl_token_next(Token token)
{
    if (token.length == 1 && !token.in_directive)
        token.depth += (strchr("({", *token.start) != NULL) - (strchr(")}", *token.start) != NULL);
    const char *at = token.start + token.length;
    bool line_continues = false;
    for (;;) {
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            at = past_comment(at, &token.line);
            continue;
        }
        if (!*at || !strchr(" \t\r\n\f\v\\", *at))
            break;
        line_continues |= *at == '\\';
        if (*at++ == '\n') {
            token.line++;
            token.in_directive &= line_continues;
            line_continues = false;
        }
    }
    token.start = at;
    token.starts_directive = *at == '#' && !token.in_directive;
    token.in_directive |= *at == '#';
    token.length = length_at(at);
    return token;
}

Token lcl_token_first(const char *text)
{
    return lcl_token_next((Token){.start = text, .line = 1});
}

bool lcl_token_is(Token token, const char *text)
{
    return strlen(text) == (size_t)token.length && memcmp(token.start, text, strlen(text)) == 0;
}

bool lcl_tokens_are_same(Token a, Token b)
{
    return a.length && a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

bool lcl_token_is_number(Token token)
{
    return token.length && starts_number(token.start);
}

bool lcl_token_is_name(Token token)
{
    return token.length && strchr(LETTERS, *token.start);
}
