#include "crash.h"

#include "console.h"

#include <signal.h>
#include <stdlib.h>
#ifdef _WIN32
#include <io.h>
#define write _write
#else
#include <unistd.h>
#endif

static const int CRASHES[] = {SIGABRT, SIGSEGV, SIGILL,
#ifdef SIGBUS
                              SIGBUS
#endif
};

static void explain_and_end(int number)
{
    static const char LINE[] =
        "lobecl: error: crashed, most likely in the OpenCL driver: delete the driver's cache in "
        "case it is damaged (PoCL's is $POCL_CACHE_DIR or ~/.cache/pocl), raise any ulimit -v, or "
        "choose another --device; lobecl selftest makes a report for a bug ticket\n";
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): POSIX allows it in a handler */
    if (write(2, LINE, sizeof LINE - 1) > 0)
        _Exit(EXIT_FAILURE);
    signal(number, SIG_DFL);
    raise(number); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

/* Any other handler stays, such as a sanitizer's. */
static void replace_handler(void (*from)(int), void (*to)(int))
{
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
#ifdef _WIN32
        (void)from;
#else
        struct sigaction current;
        if (sigaction(CRASHES[i], NULL, &current) || current.sa_handler != from)
            continue;
#endif
        signal(CRASHES[i], to);
    }
}

void crash_explain(void)
{
    replace_handler(SIG_DFL, explain_and_end);
}

void crash_leave_alone(void)
{
    replace_handler(explain_and_end, SIG_DFL);
}
