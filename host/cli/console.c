#include "console.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LINE_BYTES = 8192 };

static int shown_level = LOBECL_LOG_INFO;
static char held[2 * LINE_BYTES];
static int progress_width; /* of the line that a terminal now shows */
static bool holds_messages = true;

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

static void erase_progress(void)
{
    if (progress_width)
        fprintf(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

void console_flush(void)
{
    erase_progress();
    fputs(held, stderr);
    fflush(stderr);
    held[0] = '\0';
}

void console_stop_holding(void)
{
    if (holds_messages)
        console_flush();
    holds_messages = false;
}

void console_log(void *user, int32_t level, const char *message)
{
    (void)user;
    if (level > shown_level)
        return;
    const char *kind = level == LOBECL_LOG_ERROR     ? "error: "
                       : level == LOBECL_LOG_WARNING ? "warning: "
                                                     : "";
    const size_t used = strlen(held);
    if (holds_messages && shown_level < LOBECL_LOG_DEBUG &&
        used + strlen(message) + 32 < sizeof held) {
        snprintf(held + used, sizeof held - used, "lobecl: %s%s\n", kind, message);
    } else {
        console_flush();
        fprintf(stderr, "lobecl: %s%s\n", kind, message);
        fflush(stderr);
    }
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
    erase_progress();
    fprintf(stderr, "lobecl: error: %s\n", line);
    fflush(stderr);
}

void console_progress(size_t done, size_t count, const char *format, ...)
{
    enum { TERMINAL_COLUMNS = 79 };
    static gint64 started, shown;
    const gint64 now = g_get_monotonic_time();
    const bool is_terminal = g_log_writer_supports_color(fileno(stderr));
    if (!started)
        started = shown = now;
    if (shown_level < 0 || now - shown < (is_terminal ? G_USEC_PER_SEC / 5 : 2 * G_USEC_PER_SEC))
        return;
    shown = now;
    char what[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_line(what, format, arguments);
    va_end(arguments);
    const double left =
        (double)(now - started) / G_USEC_PER_SEC * (double)(count - done) / (double)MAX(done, 1);
    char *line =
        g_strdup_printf("lobecl: %zu of %zu, about %.0f s left: %s", done + 1, count, left, what);
    console_flush();
    if (is_terminal)
        progress_width = fprintf(stderr, "%.*s", TERMINAL_COLUMNS, line);
    else
        fprintf(stderr, "%s\n", line);
    fflush(stderr);
    g_free(line);
}

void console_print_cell(const char *text, int width)
{
    for (; *text; text++) {
        putchar(harmless(*text));
        width -= (*text & 0xc0) != 0x80; /* UTF-8 continuation bytes take no room */
    }
    printf("%*s", width > 0 ? width : 0, "");
}
