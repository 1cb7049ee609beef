#include "console.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LINE_BYTES = 8192 };

static int shown_level = LOBECL_LOG_INFO;
static char held[2 * LINE_BYTES];

static char harmless(char character)
{
    return (unsigned char)character < ' ' || character == 0x7f ? ' ' : character;
}

static void format_line(char line[LINE_BYTES], const char *format, va_list arguments)
{
    vsnprintf(line, LINE_BYTES, format, arguments);
    for (; *line; line++)
        *line = harmless(*line);
}

void console_set_level(int level)
{
    shown_level = level;
}

void console_flush(void)
{
    fputs(held, stderr);
    held[0] = '\0';
}

void console_log(void *user, int32_t level, const char *message)
{
    (void)user;
    if (level > shown_level)
        return;
    const char *kind = level == LOBECL_LOG_WARNING ? "warning: " : "";
    const size_t used = strlen(held);
    if (shown_level < LOBECL_LOG_DEBUG && used + strlen(message) + 32 < sizeof held) {
        snprintf(held + used, sizeof held - used, "lobecl: %s%s\n", kind, message);
        return;
    }
    console_flush();
    fprintf(stderr, "lobecl: %s%s\n", kind, message);
}

static void log_line(int32_t level, const char *format, va_list arguments)
{
    char line[LINE_BYTES];
    format_line(line, format, arguments);
    console_log(NULL, level, line);
}

void console_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LOBECL_LOG_INFO, format, arguments);
    va_end(arguments);
}

void console_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LOBECL_LOG_WARNING, format, arguments);
    va_end(arguments);
}

void console_error(const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    held[0] = '\0';
    fprintf(stderr, "lobecl: error: %s\n", line);
}

void console_print_cell(const char *text, int width)
{
    for (; *text; text++) {
        putchar(harmless(*text));
        width -= (*text & 0xc0) != 0x80; /* UTF-8 continuation bytes take no room */
    }
    printf("%*s", width > 0 ? width : 0, "");
}
