#include "subprocesses.h"

#include "checks.h"
#include "report.h"

#include <glib.h>
#include <stdio.h>

/* More would only compile the kernels that checks share over again. */
enum { MOST_AT_ONCE = 4 };

typedef struct Subprocess {
    const char *words[8]; /* NULL ends them */
    char **environment;
    GAsyncQueue *ended; /* gets the child itself */
    bool passed;
    double seconds;
    char *output, *messages;
    GError *error;
} Subprocess;

static void run_child(void *data, void *unused)
{
    (void)unused;
    Subprocess *child = data;
    const double start = now_ms();
    int status;
    child->passed =
        g_spawn_sync(NULL, (char **)child->words, child->environment, G_SPAWN_SEARCH_PATH, NULL,
                     NULL, &child->output, &child->messages, &status, &child->error) &&
        g_spawn_check_wait_status(status, &child->error);
    child->seconds = (now_ms() - start) / 1e3;
    g_async_queue_push(child->ended, child);
}

static void print_child(const char *name, const Subprocess *child, bool is_verbose)
{
    printf("%-15s%-7s%5.1f s  ", name, child->passed ? "ok" : "FAILED", child->seconds);
    if (child->passed)
        fputs(child->output, stdout);
    else
        puts(child->error->message);
    if (child->messages && (is_verbose || !child->passed))
        fputs(child->messages, stdout);
    fflush(stdout);
}

int run_checks_in_subprocesses(const lobecl_device_info *device, char **environment,
                               bool is_verbose)
{
    char flag[32];
    snprintf(flag, sizeof flag, "--device=%u", device->index);
    environment = g_environ_setenv(g_strdupv(environment), EXPECTED_DEVICE, device->name, true);
    size_t count = 0;
    while (CHECKS[count].name)
        count++;
    Subprocess *children = g_new0(Subprocess, count);
    GThreadPool *pool = g_thread_pool_new(
        run_child, NULL, (int)MIN(g_get_num_processors(), MOST_AT_ONCE), false, NULL);
    for (size_t i = 0; i < count; i++) {
        children[i] = (Subprocess){.words = {g_get_prgname(), "selftest", CHECKS[i].name, flag,
                                             is_verbose ? "--verbose" : NULL},
                                   .environment = environment,
                                   .ended = g_async_queue_new()};
        g_thread_pool_push(pool, &children[i], NULL);
    }
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        Subprocess *child = g_async_queue_pop(children[i].ended);
        print_child(CHECKS[i].name, child, is_verbose);
        failures += !child->passed;
        g_free(child->output);
        g_free(child->messages);
        g_clear_error(&child->error);
    }
    g_thread_pool_free(pool, false, true);
    for (size_t i = 0; i < count; i++)
        g_async_queue_unref(children[i].ended);
    g_free(children);
    g_strfreev(environment);
    return failures;
}
