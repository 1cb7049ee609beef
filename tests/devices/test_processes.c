/* Threads and forks on the machine's real drivers. Each case runs in a process of its own, in
 * which no driver has started yet. */
#include "fixture.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, SIDE = 16, ROUNDS = 8 };

typedef struct Job {
    lobecl_context *context;
    lobecl_filter *filter;
    float pixels[SIDE * SIDE];
} Job;

static bool blurs(Job *job)
{
    const lobecl_layout layout = lobecl_packed_layout(SIDE, SIDE, 1);
    for (int i = 0; i < SIDE * SIDE; i++)
        job->pixels[i] = (float)(i % 2);
    const bool failed = lobecl_context_create(NULL, NULL, NULL, &job->context) ||
                        lobecl_filter_create(job->context, "gaussian", &job->filter) ||
                        lobecl_filter_set(job->filter, "sigma-spatial", "2") ||
                        lobecl_filter_input(job->filter, "color", job->pixels, &layout) ||
                        lobecl_filter_output(job->filter, "color", job->pixels, &layout) ||
                        lobecl_filter_run(job->filter);
    if (failed)
        print_error("%s\n", lobecl_last_error());
    return !failed && job->pixels[SIDE * SIDE / 2 + SIDE / 2] > 0.25F;
}

static void release(Job *job)
{
    lobecl_filter_destroy(job->filter);
    lobecl_context_destroy(job->context);
}

static bool holds_in_a_child(bool (*check)(void *), void *argument)
{
    const pid_t child = fork();
    if (!child)
        _exit(!check(argument));
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

/* NULL for a failure. */
static void *blur_with_the_others(void *barrier)
{
    Job job = {0};
    pthread_barrier_wait(barrier);
    const bool done = blurs(&job);
    release(&job);
    return done ? barrier : NULL;
}

static bool all_threads_blur(void *unused)
{
    (void)unused;
    pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, blur_with_the_others, &barrier))
            return false;
    bool done = true;
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        done &= result != NULL;
    }
    return done;
}

static void threads_start_together(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++)
        assert_true(holds_in_a_child(all_threads_blur, NULL));
}

static bool names_the_fork(lobecl_status status)
{
    return status == LOBECL_ERROR_NO_DEVICE && strstr(lobecl_last_error(), "forked");
}

static bool is_refused(void *inherited)
{
    Job *job = inherited;
    lobecl_context *context;
    void *memory;
    const bool refused = names_the_fork(lobecl_context_create(NULL, NULL, NULL, &context)) &&
                         names_the_fork(lobecl_filter_run(job->filter)) &&
                         names_the_fork(lobecl_filter_start(job->filter)) &&
                         names_the_fork(lobecl_context_allocate_pinned(job->context, 8, &memory));
    release(job);
    return refused;
}

static bool only_the_parent_goes_on(void *unused)
{
    (void)unused;
    Job job = {0};
    return blurs(&job) && holds_in_a_child(is_refused, &job) && !lobecl_filter_run(job.filter);
}

static void a_forked_process_is_told_rather_than_hung(void **state)
{
    (void)state;
    assert_true(holds_in_a_child(only_the_parent_goes_on, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_start_together),
        cmocka_unit_test(a_forked_process_is_told_rather_than_hung),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
