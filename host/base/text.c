#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void lcl_text_add(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int added = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed |= added < 0;
    if (text->failed)
        return;
    const size_t needed = text->length + (size_t)added + 1;
    if (needed > text->capacity) {
        char *grown = realloc(text->characters, 2 * needed);
        text->failed = !grown;
        if (!grown)
            return;
        text->characters = grown;
        text->capacity = 2 * needed;
    }
    va_start(arguments, format);
    vsnprintf(text->characters + text->length, (size_t)added + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)added;
}
