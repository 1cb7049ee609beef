/* A growing string. After a failed allocation it stays `failed`, so callers check once. */
#ifndef LOBECL_BASE_TEXT_H
#define LOBECL_BASE_TEXT_H

#include "base/error.h"

#include <stdbool.h>

typedef struct Text {
    char *characters; /* the owner frees it */
    size_t length, capacity;
    bool failed;
} Text;

void lcl_text_add(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
