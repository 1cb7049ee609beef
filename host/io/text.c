#include "io/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Span lcl_span(const char *text)
{
    return (Span){text, strlen(text)};
}

bool lcl_span_next(Span *list, char separator, Span *item)
{
    if (!list->start)
        return false;
    const char *end = memchr(list->start, separator, list->length);
    *item = (Span){list->start, end ? (size_t)(end - list->start) : list->length};
    *list = end ? (Span){end + 1, list->length - item->length - 1} : (Span){NULL, 0};
    return true;
}

Span lcl_span_tail(Span name)
{
    size_t start = name.length;
    while (start > 0 && name.start[start - 1] != '.')
        start--;
    return (Span){name.start + start, name.length - start};
}

Span lcl_span_head(Span name)
{
    const size_t with_dot = name.length - lcl_span_tail(name).length;
    return (Span){name.start, with_dot ? with_dot - 1 : 0};
}

/* In lower case, or 0 at the end. tolower() would depend on the locale. */
static int next_letter(Span *name)
{
    while (name->length) {
        const int letter = (unsigned char)*name->start++;
        name->length--;
        if (letter != ' ' && letter != '-' && letter != '_')
            return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    }
    return 0;
}

bool lcl_same_name(Span a, Span b)
{
    for (;;) {
        const int letter = next_letter(&a);
        if (letter != next_letter(&b))
            return false;
        if (!letter)
            return true;
    }
}

bool lcl_same_spelling(Span a, Span b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

bool lcl_name_in(Span name, const char *list)
{
    for (Span rest = lcl_span(list), item; lcl_span_next(&rest, '|', &item);)
        if (lcl_same_name(name, item))
            return true;
    return false;
}

static bool starts_with(Span name, Span start)
{
    for (int letter; (letter = next_letter(&start));)
        if (letter != next_letter(&name))
            return false;
    return true;
}

bool lcl_name_matches(Span name, Span pattern)
{
    const size_t dots = strlen("...");
    const bool any_start = pattern.length > dots && pattern.start[0] == '.';
    const bool any_end = pattern.length > dots && pattern.start[pattern.length - 1] == '.';
    pattern.start += any_start ? dots : 0;
    pattern.length -= (any_start ? dots : 0) + (any_end ? dots : 0);
    do {
        if (any_end ? starts_with(name, pattern) : lcl_same_name(name, pattern))
            return true;
    } while (any_start && next_letter(&name));
    return false;
}

char *lcl_text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void lcl_text_append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
    if (length > 0 && (size_t)length >= size - used)
        memcpy(text + size - sizeof "...", "...", sizeof "...");
}
