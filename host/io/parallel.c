/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for CPU_COUNT */
#define _GNU_SOURCE
#include "io/parallel.h"

#include <glib.h>
#include <stdbool.h>
#ifdef __linux__
#include <sched.h>
#endif

enum { MAX_THREADS = 32 };

typedef struct Progress {
    const ParallelLoop *loop;
    GMutex lock;
    GCond changed;
    int started, finished; /* counts of steps */
    lobecl_status status;
    char *error;
} Progress;

int lcl_processor_count(void)
{
#ifdef __linux__
    /* GLib before 2.80 ignores the affinity by which a render farm confines a job. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return MIN(CPU_COUNT(&allowed), MAX_THREADS);
#endif
    return (int)MIN(g_get_num_processors(), MAX_THREADS);
}

static bool take_step(Progress *progress, int *index)
{
    g_mutex_lock(&progress->lock);
    *index = progress->started++;
    const bool is_taken = progress->status == LOBECL_OK && *index < progress->loop->count;
    g_mutex_unlock(&progress->lock);
    return is_taken;
}

/* False if another step has failed meanwhile. */
static bool wait_for_turn(Progress *progress, int index)
{
    g_mutex_lock(&progress->lock);
    while (progress->status == LOBECL_OK && progress->finished < index)
        g_cond_wait(&progress->changed, &progress->lock);
    const bool has_turn = progress->status == LOBECL_OK;
    g_mutex_unlock(&progress->lock);
    return has_turn;
}

static void end_step(Progress *progress, lobecl_status status)
{
    g_mutex_lock(&progress->lock);
    if (status != LOBECL_OK && progress->status == LOBECL_OK) {
        progress->status = status;
        progress->error = g_strdup(lobecl_last_error());
    }
    progress->finished++;
    g_cond_broadcast(&progress->changed);
    g_mutex_unlock(&progress->lock);
}

static void *run_steps(void *data)
{
    Progress *progress = data;
    const ParallelLoop *loop = progress->loop;
    void *local = g_malloc0(loop->local_size);
    for (int index; take_step(progress, &index);) {
        lobecl_status status = loop->step(loop->shared, local, index);
        if (status == LOBECL_OK && loop->finish_in_order && wait_for_turn(progress, index))
            status = loop->finish_in_order(loop->shared, local);
        end_step(progress, status);
    }
    loop->release(loop->shared, local);
    g_free(local);
    return NULL;
}

lobecl_status lcl_parallel_run(const ParallelLoop *loop)
{
    Progress progress = {.loop = loop};
    g_mutex_init(&progress.lock);
    g_cond_init(&progress.changed);
    const int wanted = loop->threads ? MIN(loop->threads, MAX_THREADS) : lcl_processor_count();
    /* If the system refuses a thread, the others do its share. */
    GThread *helpers[MAX_THREADS];
    int count = 0;
    while (count + 1 < MIN(wanted, loop->count) &&
           (helpers[count] = g_thread_try_new("lobecl rows", run_steps, &progress, NULL)))
        count++;
    run_steps(&progress);
    while (count > 0)
        g_thread_join(helpers[--count]);
    if (progress.error)
        lcl_set_error("%s", progress.error);
    g_free(progress.error);
    g_cond_clear(&progress.changed);
    g_mutex_clear(&progress.lock);
    return progress.status;
}
