/* Failures and messages. Both are single lines unless they are debug output. */
#ifndef LOBECL_BASE_ERROR_H
#define LOBECL_BASE_ERROR_H

#include <lobecl/lobecl.h>

#if defined(__MINGW32__) && !defined(__clang__) /* whose "printf" is that of C89 */
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Sets this thread's message. lobecl_last_error() may be among the arguments, to add context. */
void lcl_set_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* A macro, so that static analysis sees which status comes back. */
#define FAIL(status, ...) (lcl_set_error(__VA_ARGS__), (lobecl_status)(status))
#define FAIL_MEMORY() FAIL(LOBECL_ERROR_MEMORY, "out of memory")

/* Returns from the caller on failure: only for functions with nothing to release. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const lobecl_status tried = (call);                                                        \
        if (tried != LOBECL_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

typedef struct Log {
    lobecl_log_fn function; /* may be NULL */
    void *user;
} Log;

void lcl_log(const Log *log, int32_t level, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
