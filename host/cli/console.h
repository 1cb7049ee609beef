/* The command's messages, all on standard error. */
#ifndef LOBECL_CLI_CONSOLE_H
#define LOBECL_CLI_CONSOLE_H

#include <lobecl/lobecl_job.h>
#include <stdbool.h>

#ifdef __GNUC__
#define PRINTF_FROM(text) __attribute__((format(printf, text, (text) + 1)))
#else
#define PRINTF_FROM(text)
#endif
#define PRINTF_LIKE PRINTF_FROM(1)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Messages above this LOBECL_LOG_ level are dropped. */
void console_set_level(int level);

/* A lobecl_log_fn. Messages wait for console_flush, and an error drops them, so that a failure is
 * one line. Debug output is never held back. */
void console_log(void *user, int32_t level, const char *message);
void console_flush(void);

/* For a long run: from here on, messages are printed as they come. */
void console_stop_holding(void);

void console_info(const char *format, ...) PRINTF_LIKE;
void console_warning(const char *format, ...) PRINTF_LIKE;
void console_error(const char *format, ...) PRINTF_LIKE;

/* Says what a long job is at: on a terminal in one line, and elsewhere every few seconds. */
void console_progress(size_t done, size_t count, const char *format, ...) PRINTF_FROM(3);

/* Prints an error, and is false. */
#define REFUSE(...) (console_error(__VA_ARGS__), false)

/* Prints the library's error, if it is one. */
static inline bool succeeded(lobecl_status status)
{
    return status == LOBECL_OK || REFUSE("%s", lobecl_last_error());
}

/* To standard output, padded to `width`, with control characters made harmless. */
void console_print_cell(const char *text, int width);

#endif
