/* Devices, errors, buffers and parameters: all that needs no kernel. */
#include "fixture.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

TEST(physical_devices_pass_for_cpus)
{
    const int count = oidnGetNumPhysicalDevices();
    assert_true(count >= 1 && oidnIsCPUDeviceSupported());
    assert_int_equal(oidnGetPhysicalDeviceInt(count - 1, "type"), OIDN_CPU);
    assert_true(strlen(oidnGetPhysicalDeviceString(0, "name")) > 0);
    assert_false(oidnGetPhysicalDeviceBool(0, "uuidSupported"));
    OidnDevice *last = oidnNewDeviceByID(count - 1);
    assert_int_equal(oidnGetDeviceInt(last, "type"), OIDN_CPU);
    oidnReleaseDevice(last);
    EXPECT(NULL, OIDN_OK, NULL);

    size_t size = 1;
    assert_null(oidnGetPhysicalDeviceData(0, "uuid", &size));
    assert_int_equal(size, 0);
    EXPECT(NULL, OIDN_INVALID_ARGUMENT, "uuid");
    assert_null(oidnNewDeviceByID(count));
    EXPECT(NULL, OIDN_INVALID_ARGUMENT, "no physical device");
}

TEST(the_environment_chooses_the_device)
{
    setenv("LOBECL_OIDN_DEVICE", "99", true);
    assert_null(oidnNewDevice(OIDN_CPU));
    unsetenv("LOBECL_OIDN_DEVICE");
    EXPECT(NULL, OIDN_UNSUPPORTED_HARDWARE, "99");
}

TEST(other_apis_are_refused)
{
    assert_false(oidnIsCUDADeviceSupported(0));
    assert_null(oidnNewCUDADevice((int[]){0}, (void *[]){NULL}, 1));
    EXPECT(NULL, OIDN_UNSUPPORTED_HARDWARE, "CUDA");
    assert_null(oidnNewDevice(OIDN_METAL));
    EXPECT(NULL, OIDN_UNSUPPORTED_HARDWARE, "Metal");
    assert_null(oidnNewDevice(77));
    EXPECT(NULL, OIDN_INVALID_ARGUMENT, "77");
    assert_int_equal(oidnGetDeviceInt(device, "externalMemoryTypes"), 0);
    assert_null(oidnNewSharedBufferFromFD(device, 1, -1, 16));
    EXPECT(device, OIDN_INVALID_ARGUMENT, "external memory");
    assert_null(oidnNewSharedSemaphoreFromFD(device, 1, -1));
    EXPECT(device, OIDN_INVALID_ARGUMENT, "semaphores");
}

TEST(a_device_is_committed_once_and_lasts_as_long_as_its_objects)
{
    OidnDevice *own = oidnNewDevice(OIDN_CPU);
    assert_null(oidnNewFilter(own, "RT"));
    EXPECT(own, OIDN_INVALID_OPERATION, "not committed");
    oidnSetDeviceInt(own, "numThreads", 3);
    oidnSetDeviceInt(own, "noSuchThing", 1);
    oidnCommitDevice(own);
    assert_int_equal(oidnGetDeviceInt(own, "numThreads"), 3);
    assert_int_equal(oidnGetDeviceInt(own, "version"), 20501);
    EXPECT(own, OIDN_OK, NULL);
    oidnCommitDevice(own);
    EXPECT(own, OIDN_INVALID_OPERATION, "committed before");
    oidnSetDeviceInt(own, "version", 1);
    EXPECT(own, OIDN_INVALID_ARGUMENT, "constant");

    OidnBuffer *buffer = oidnNewBuffer(own, sizeof(Picture));
    oidnReleaseDevice(own);
    OidnFilter *filter = oidnNewFilter(device, "RT");
    oidnSetFilterImage(filter, "color", buffer, FLOAT3, WIDTH, HEIGHT, 0, 0, 0);
    EXPECT(device, OIDN_INVALID_ARGUMENT, "another device");
    oidnReleaseFilter(filter);
    oidnReleaseBuffer(buffer);
}

static void count_error(void *count, OidnError code, const char *message)
{
    /* The function may call the library. */
    oidnSyncDevice(device);
    *(int *)count += code == OIDN_INVALID_ARGUMENT && strstr(message, "lobecl: ");
}

static void *fail_on_this_thread(void *found)
{
    *(OidnError *)found = oidnGetDeviceError(device, NULL);
    oidnGetDeviceInt(device, "third");
    return NULL;
}

TEST(each_thread_keeps_its_first_error)
{
    int count = 0;
    oidnSetDeviceErrorFunction(device, count_error, &count);
    oidnNewFilter(device, "first");
    oidnGetDeviceInt(device, "second");
    /* The second thread must not inherit the error that the first left. */
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        OidnError found = OIDN_UNKNOWN_ERROR;
        assert_int_equal(pthread_create(&thread, NULL, fail_on_this_thread, &found), 0);
        pthread_join(thread, NULL);
        assert_int_equal(found, OIDN_OK);
    }
    oidnSetDeviceErrorFunction(device, NULL, NULL);
    assert_int_equal(count, 4);
    EXPECT(device, OIDN_INVALID_ARGUMENT, "first");
    EXPECT_OK();
    oidnExecuteFilter(NULL);
    EXPECT(NULL, OIDN_INVALID_ARGUMENT, "filter is NULL");
}

TEST(buffers_hold_bytes_within_their_bounds)
{
    for (int storage = OIDN_IN_HOST; storage <= OIDN_MANAGED; storage++) {
        OidnBuffer *buffer = oidnNewBufferWithStorage(device, 8, storage);
        assert_int_equal(oidnGetBufferSize(buffer), 8);
        assert_int_equal(oidnGetBufferStorage(buffer), storage);
        char text[8] = "";
        oidnWriteBuffer(buffer, 0, 8, "abcdefg");
        oidnWriteBufferAsync(buffer, 2, 2, "XY");
        oidnReadBuffer(buffer, 1, 7, text);
        assert_string_equal(text, "bXYefg");
        assert_string_equal(oidnGetBufferData(buffer), "abXYefg");
        EXPECT_OK();
        oidnReadBuffer(buffer, 1, 8, text);
        EXPECT(device, OIDN_INVALID_ARGUMENT, "do not fit");
        oidnWriteBufferAsync(buffer, SIZE_MAX, 2, text);
        EXPECT(device, OIDN_INVALID_ARGUMENT, "do not fit");
        oidnWriteBuffer(buffer, 0, 1, NULL);
        EXPECT(device, OIDN_INVALID_ARGUMENT, "NULL");
        oidnReleaseBuffer(buffer);
    }
    assert_null(oidnNewBuffer(device, SIZE_MAX / 2));
    EXPECT(device, OIDN_OUT_OF_MEMORY, "buffer");
    assert_null(oidnNewBufferWithStorage(device, 8, 4));
    EXPECT(device, OIDN_INVALID_ARGUMENT, "storage");
    assert_null(oidnNewSharedBuffer(device, NULL, 8));
    EXPECT(device, OIDN_INVALID_ARGUMENT, "NULL");
}

TEST(parameters_keep_their_values)
{
    OidnFilter *filter = oidnNewFilter(device, "RT");
    assert_int_equal(oidnGetFilterInt(filter, "quality"), OIDN_HIGH);
    assert_int_equal(oidnGetFilterInt(filter, "maxMemoryMB"), -1);
    assert_int_equal(oidnGetFilterInt(filter, "alignment"), 32);
    assert_int_equal(oidnGetFilterInt(filter, "overlap"), oidnGetFilterInt(filter, "tileOverlap"));
    assert_true(isnan(oidnGetFilterFloat(filter, "hdrScale")));
    assert_true(isnan(oidnGetFilterFloat(filter, "inputScale")));
    oidnSetFilterBool(filter, "cleanAux", true);
    oidnSetFilterFloat(filter, "inputScale", 2.5F);
    oidnSetFilterInt(filter, "quality", OIDN_BALANCED);
    oidnSetFilterBool(filter, "noSuchThing", true);
    EXPECT_OK();
    oidnSetFilterInt(filter, "quality", 3);
    EXPECT(device, OIDN_INVALID_ARGUMENT, "quality");
    assert_true(oidnGetFilterBool(filter, "cleanAux") && !oidnGetFilterBool(filter, "hdr"));
    assert_true(oidnGetFilterFloat(filter, "inputScale") == 2.5F);
    assert_int_equal(oidnGetFilterInt(filter, "quality"), OIDN_BALANCED);
    oidnGetFilterBool(filter, "directional");
    EXPECT(device, OIDN_INVALID_ARGUMENT, "directional");
    oidnSetFilterInt(filter, NULL, 1);
    EXPECT(device, OIDN_INVALID_ARGUMENT, "NULL");
    oidnReleaseFilter(filter);
}

TEST(bad_images_are_refused_as_they_are_set)
{
    const size_t row = sizeof(Picture) / HEIGHT;
    const struct {
        int format;
        size_t width, offset, pixel_stride, row_stride;
        const char *words;
    } CASES[] = {
        {5, WIDTH, 0, 0, 0, "format"},
        {FLOAT3, WIDTH + 1, 0, 0, 0, "does not fit"},
        {FLOAT3, WIDTH, 4, 0, 0, "does not fit"},
        {FLOAT3, WIDTH, SIZE_MAX, 0, 0, "does not fit"},
        {FLOAT3, WIDTH, 0, 0, -row, "does not fit"},
        {FLOAT3, WIDTH, 0, 8, 0, "overlap"},
        {FLOAT3, WIDTH, 0, 0, row - 4, "overlap"},
        {FLOAT3, WIDTH, 0, SIZE_MAX / 2, 0, "stride"},
        {FLOAT3, SIZE_MAX, 0, 0, 0, "limit"},
    };
    OidnFilter *filter = oidnNewFilter(device, "RT");
    OidnBuffer *buffer = oidnNewSharedBuffer(device, &noisy.color, sizeof(Picture));
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        oidnSetFilterImage(filter, "color", buffer, CASES[i].format, CASES[i].width, HEIGHT,
                           CASES[i].offset, CASES[i].pixel_stride, CASES[i].row_stride);
        EXPECT(device, OIDN_INVALID_ARGUMENT, CASES[i].words);
    }
    set_picture(filter, "color", NULL);
    EXPECT(device, OIDN_INVALID_ARGUMENT, "no memory");
    oidnReleaseBuffer(buffer);
    oidnReleaseFilter(filter);
}

static void commit_fails(OidnFilter *filter, const char *words)
{
    oidnCommitFilter(filter);
    EXPECT(device, OIDN_INVALID_OPERATION, words);
    oidnExecuteFilter(filter);
    EXPECT(device, OIDN_INVALID_OPERATION, "not committed");
    oidnReleaseFilter(filter);
}

TEST(a_commit_refuses_what_does_not_go_together)
{
    static Picture output;
    commit_fails(oidnNewFilter(device, "RT"), "no output");
    commit_fails(new_filter("RT", "output", &output, &output), "no input");
    commit_fails(new_filter("RTLightmap", "albedo", &noisy.albedo, &output), "no color");
    OidnFilter *filter = new_guided_filter(&output);
    oidnUnsetFilterImage(filter, "color");
    commit_fails(filter, "no color");
    oidnSetFilterBool(filter = new_guided_filter(&output), "srgb", true);
    commit_fails(filter, "srgb");
    oidnSetSharedFilterData(filter = new_guided_filter(&output), "weights", &output, 16);
    commit_fails(filter, "weights");
    filter = new_guided_filter(&output);
    oidnSetSharedFilterImage(filter, "normal", &noisy.normal, FLOAT3, WIDTH, 1, 0, 0, 0);
    commit_fails(filter, "normal is 96x1");
    filter = new_guided_filter(&output);
    oidnSetSharedFilterImage(filter, "color", &output, OIDN_HALVES + 4, WIDTH, HEIGHT, 0, 0, 0);
    commit_fails(filter, "4 channels");
    filter = new_guided_filter(&output);
    oidnSetSharedFilterImage(filter, "output", &output, OIDN_FLOATS + 1, WIDTH, HEIGHT, 0, 0, 0);
    commit_fails(filter, "output has 1");
}

TEST(an_empty_image_is_no_error)
{
    OidnFilter *filter = oidnNewFilter(device, "RT");
    OidnBuffer *buffer = oidnNewBuffer(device, 0);
    oidnSetFilterImage(filter, "color", buffer, FLOAT3, 0, 5, 0, 0, 0);
    oidnSetFilterImage(filter, "output", buffer, FLOAT3, 0, 5, 0, 0, 0);
    oidnReleaseBuffer(buffer);
    finish(filter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(physical_devices_pass_for_cpus),
        cmocka_unit_test(the_environment_chooses_the_device),
        cmocka_unit_test(other_apis_are_refused),
        cmocka_unit_test(a_device_is_committed_once_and_lasts_as_long_as_its_objects),
        cmocka_unit_test(each_thread_keeps_its_first_error),
        cmocka_unit_test(buffers_hold_bytes_within_their_bounds),
        cmocka_unit_test(parameters_keep_their_values),
        cmocka_unit_test(bad_images_are_refused_as_they_are_set),
        cmocka_unit_test(a_commit_refuses_what_does_not_go_together),
        cmocka_unit_test(an_empty_image_is_no_error),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
