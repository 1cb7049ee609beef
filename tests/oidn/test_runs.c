/* Asynchronous runs, progress, threads and the limit on memory. */
#include "fixture.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

static Picture result, expected;

typedef struct Watch {
    double cancel_at, first, latest;
    int calls;
    bool has_fallen;
} Watch;

static bool watch_progress(void *user, double share)
{
    Watch *watch = user;
    if (!watch->calls++)
        watch->first = share;
    watch->has_fallen |= share < watch->latest;
    watch->latest = share;
    return share < watch->cancel_at && oidnGetDeviceError(device, NULL) == OIDN_OK;
}

TEST(progress_rises_from_0_to_1_and_can_cancel)
{
    finish(new_guided_filter(&expected));
    result = noisy.color;
    OidnFilter *filter = new_guided_filter(&result);
    set_picture(filter, "color", &result);
    oidnCommitFilter(filter);

    Watch watch = {.cancel_at = 0.5};
    oidnSetFilterProgressMonitorFunction(filter, watch_progress, &watch);
    oidnExecuteFilter(filter);
    EXPECT(device, OIDN_CANCELLED, "cancelled");
    assert_true(watch.latest >= 0.5 && watch.latest < 0.7);
    assert_true(distance(&result, &noisy.color) == 0);

    watch = (Watch){.cancel_at = 2};
    finish(filter);
    assert_true(watch.first == 0 && watch.latest == 1 && watch.calls > 10 && !watch.has_fallen);
    assert_true(distance(&result, &expected) == 0);
}

static bool pass_gate(void *gate, double share)
{
    (void)share;
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return true;
}

/* The run cannot end while the gate is shut, so a call that waited for it would hang. */
TEST(asynchronous_calls_return_at_once_and_keep_their_order)
{
    static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    finish(new_guided_filter(&expected));
    OidnBuffer *buffer = oidnNewBufferWithStorage(device, sizeof(Picture), OIDN_IN_DEVICE);
    OidnFilter *filter = new_guided_filter(&result);
    oidnSetFilterImage(filter, "color", buffer, FLOAT3, WIDTH, HEIGHT, 0, 0, 0);
    oidnSetFilterImage(filter, "output", buffer, FLOAT3, WIDTH, HEIGHT, 0, 0, 0);
    oidnSetFilterProgressMonitorFunction(filter, pass_gate, &gate);
    oidnCommitFilter(filter);

    result = clean.color;
    pthread_mutex_lock(&gate);
    oidnWriteBufferAsync(buffer, 0, sizeof(Picture), &noisy.color);
    oidnExecuteFilterAsync(filter);
    oidnReadBufferAsync(buffer, 0, sizeof(Picture), &result);
    const double change = distance(&result, &clean.color);
    pthread_mutex_unlock(&gate);
    oidnSyncDevice(device);
    EXPECT_OK();
    assert_true(change == 0 && distance(&result, &expected) == 0);

    oidnExecuteFilterAsync(filter);
    oidnReleaseBuffer(buffer);
    oidnReleaseFilter(filter);
    EXPECT_OK();
}

TEST(an_asynchronous_failure_waits_for_the_sync)
{
    OidnFilter *filter = new_guided_filter(&result);
    oidnSetFilterProgressMonitorFunction(filter, watch_progress, &(Watch){.cancel_at = 0.2});
    oidnCommitFilter(filter);
    oidnExecuteFilterAsync(filter);
    EXPECT_OK();
    oidnSyncDevice(device);
    EXPECT(device, OIDN_CANCELLED, "cancelled");
    oidnSetFilterBool(filter, "hdr", false);
    oidnExecuteFilterAsync(filter);
    EXPECT(device, OIDN_INVALID_OPERATION, "not committed");
    oidnReleaseFilter(filter);
}

static void *denoise_twice(void *output)
{
    OidnFilter *filter = new_guided_filter(output);
    oidnCommitFilter(filter);
    oidnExecuteFilterAsync(filter);
    oidnExecuteFilter(filter);
    oidnReleaseFilter(filter);
    return NULL;
}

TEST(threads_share_a_device)
{
    enum { THREADS = 4 };
    static Picture results[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, denoise_twice, &results[i]), 0);
    finish(new_guided_filter(&expected));
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_true(distance(&results[i], &expected) == 0);
    }
}

TEST(filters_of_one_device_keep_their_own_settings)
{
    static Picture other;
    finish(new_guided_filter(&expected));
    Watch watch = {.cancel_at = 2};
    OidnFilter *guided = new_guided_filter(&result);
    OidnFilter *small = new_filter("RT", "color", &noisy.color, &other);
    oidnSetSharedFilterImage(small, "color", &noisy.color, FLOAT3, 40, 30, 0, 0, 0);
    oidnSetSharedFilterImage(small, "output", &other, FLOAT3, 40, 30, 0, 0, 0);
    oidnSetFilterProgressMonitorFunction(small, watch_progress, &watch);
    oidnCommitFilter(guided);
    oidnCommitFilter(small);
    for (int turn = 0; turn < 2; turn++) {
        oidnExecuteFilter(small);
        const int calls = watch.calls;
        if (turn)
            oidnReleaseFilter(small);
        result = clean.color;
        oidnExecuteFilter(guided);
        assert_true(distance(&result, &expected) == 0 && watch.calls == calls);
    }
    oidnReleaseFilter(guided);
    EXPECT_OK();
}

static long peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* It must come before the test with a larger image, since it reads the process's peak. */
TEST(filters_of_one_device_share_their_memory)
{
    enum { SIDE = 700, FILTERS = 6 };
    static float pixels[SIDE * SIDE];
    OidnFilter *filters[FILTERS];
    long after_first = 0;
    for (int i = 0; i < FILTERS; i++) {
        filters[i] = new_filter("RT", "color", &result, &result);
        oidnSetSharedFilterImage(filters[i], "color", pixels, OIDN_FLOATS + 1, SIDE, SIDE, 0, 0, 0);
        oidnSetSharedFilterImage(filters[i], "output", pixels, OIDN_FLOATS + 1, SIDE, SIDE, 0, 0,
                                 0);
        oidnCommitFilter(filters[i]);
        oidnExecuteFilter(filters[i]);
        after_first = i ? after_first : peak_memory();
    }
    assert_true(peak_memory() < after_first + after_first / 8);
    for (int i = 0; i < FILTERS; i++)
        oidnReleaseFilter(filters[i]);
    EXPECT_OK();
}

/* Gives the count of calls of the progress function, which each tile adds to. */
static int denoise_large(float *pixels, int side, int max_memory_mb)
{
    for (int i = 0; i < side * side; i++)
        pixels[i] = noisy.color.values[i % COUNT];
    Watch watch = {.cancel_at = 2};
    OidnFilter *filter = new_filter("RT", "color", &result, &result);
    oidnSetSharedFilterImage(filter, "color", pixels, OIDN_FLOATS + 1, side, side, 0, 0, 0);
    oidnSetSharedFilterImage(filter, "output", pixels, OIDN_FLOATS + 1, side, side, 0, 0, 0);
    oidnSetFilterInt(filter, "maxMemoryMB", max_memory_mb);
    oidnSetFilterProgressMonitorFunction(filter, watch_progress, &watch);
    finish(filter);
    return watch.calls;
}

TEST(a_limit_on_memory_makes_tiles_and_the_same_picture)
{
    enum { SIDE = 1400 };
    static float whole[SIDE * SIDE], tiled[SIDE * SIDE];
    assert_true(denoise_large(tiled, SIDE, 0) > 1.5 * denoise_large(whole, SIDE, -1));
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_true(fabsf(whole[i] - tiled[i]) < 2e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_rises_from_0_to_1_and_can_cancel),
        cmocka_unit_test(asynchronous_calls_return_at_once_and_keep_their_order),
        cmocka_unit_test(an_asynchronous_failure_waits_for_the_sync),
        cmocka_unit_test(threads_share_a_device),
        cmocka_unit_test(filters_of_one_device_keep_their_own_settings),
        cmocka_unit_test(filters_of_one_device_share_their_memory),
        cmocka_unit_test(a_limit_on_memory_makes_tiles_and_the_same_picture),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
