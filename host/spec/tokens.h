/* A scanner for OpenCL C, without strings. It skips comments, and marks directives. */
#ifndef LOBECL_SPEC_TOKENS_H
#define LOBECL_SPEC_TOKENS_H

#include <stdbool.h>

/* A name, a number, an operator or one other character. It has no length at the end of the text. */
typedef struct Token {
    const char *start;
    int length, line;
    int depth;         /* of the braces and parentheses that are open before it */
    bool in_directive; /* such as #define, whose brackets do not count */
    bool starts_directive;
} Token;

Token lcl_token_first(const char *text);
Token lcl_token_next(Token token);
bool lcl_token_is(Token token, const char *text);
bool lcl_tokens_are_same(Token a, Token b);
bool lcl_token_is_name(Token token);
bool lcl_token_is_number(Token token);

#endif
