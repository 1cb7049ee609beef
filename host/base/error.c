#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096 };

static _Thread_local char last_error[MESSAGE_BYTES];

/* Names from files and texts from drivers may hold line breaks or terminal escapes. */
static void flatten(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = ' ';
}

const char *lobecl_last_error(void)
{
    return last_error;
}

void lcl_set_error(const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    flatten(message);
    memcpy(last_error, message, strlen(message) + 1);
}

void lcl_log(const Log *log, int32_t level, const char *format, ...)
{
    if (!log->function)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (level != LOBECL_LOG_DEBUG)
        flatten(message);
    log->function(log->user, level, message);
}
