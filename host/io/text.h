/* Building and comparing the names of layers and channels. */
#ifndef LOBECL_IO_TEXT_H
#define LOBECL_IO_TEXT_H

#include "base/error.h"

#include <stdbool.h>

/* A stretch of a longer string. */
typedef struct Span {
    const char *start;
    size_t length;
} Span;

Span lcl_span(const char *text);

/* Takes from `list` what precedes the next `separator`; false once the list is used up. A list
 * with n separators has n + 1 items, which may be empty. */
bool lcl_span_next(Span *list, char separator, Span *item);

/* The two sides of the last dot. Without a dot, the head is empty and the tail is everything. */
Span lcl_span_head(Span name);
Span lcl_span_tail(Span name);

/* Ignores ASCII case, spaces, hyphens and underscores, in which renderers and versions differ. */
bool lcl_same_name(Span a, Span b);

/* Letter for letter, as view layers are told apart: an artist may have both "FG" and "fg". */
bool lcl_same_spelling(Span a, Span b);

/* Whether `name` is among the names of `list`, which are separated by '|'. */
bool lcl_name_in(Span name, const char *list);

/* The same for one name, which may start or end with "..." to stand for any letters. */
bool lcl_name_matches(Span name, Span pattern);

/* A string for free(), or NULL without memory. */
char *lcl_text_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Adds to the string in a buffer of `size` bytes; what does not fit becomes "...". */
void lcl_text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
