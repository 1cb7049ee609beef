/* An accumulator's kernels against their twins. */
#include "api/handles.h"
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/steps.h"
#include "groups.h"
#include "methods/subframes/planner.h"

static void close_set(void *set)
{
    lcl_subframe_set_close(set);
}

static Image image_like(Image image, int channels, bool half)
{
    image.channels = channels;
    image.half = half;
    return lcl_image_packed_like(&image, test_memory((size_t)image.width * image.height * 16));
}

static void release_sums(void *resource)
{
    const Sums *sums = resource;
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_buffer_release(&shared_context()->backend.cl,
                           &(Buffer){.memory = sums->on_device[role]});
}

static void allocate_sums(Sums *sums)
{
    Runtime *runtime = &shared_context()->backend.runtime;
    assert_ok(lcl_runtime_open(runtime));
    const Queue queue = lcl_shared_queue(runtime);
    release_later(release_sums, sums);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Buffer buffer = {0};
        if (sums->shape.channels[role])
            assert_ok(lcl_buffer_create(&queue, lcl_sums_bytes(&sums->shape, role), &buffer));
        sums->on_device[role] = buffer.memory;
    }
}

/* Three subframes, another accumulator's sums, and three ways to read. */
static void check(const char *schedule, const char *pixel_filter, Size size, unsigned traits)
{
    lobecl_sampling sampling = lobecl_usual_sampling(3);
    sampling.pixel_filter = pixel_filter;
    sampling.shutter_open = sampling.shutter_close = 0.4;
    SubframeSet *set = test_memory(sizeof *set);
    release_later(close_set, set);
    assert_ok(lcl_subframe_set_open(&sampling, set));
    Sums *sums = test_memory(sizeof *sums);
    State *other = test_memory(sizeof *other);
    FrameShape contents = {size.width, size.height, {0}};
    lobecl_filter *source = NULL;
    for (uint32_t i = 0; i < 4; i++) {
        /* A filter holds the images and the schedule. */
        source = filter_with_inputs(schedule, "geometry", size,
                                    i < 3 ? traits : (traits & (RGBA | GREY)) | NOISY);
        const Image *inputs = source->denoiser.request.inputs;
        for (Role role = 0; role <= ROLE_MOMENT1; role++) {
            /* Any moderate values do for the other accumulator's mean of roots. */
            const Image *input = &inputs[role == ROLE_MOMENT1 ? ROLE_COLOR : role];
            contents.channels[role] = input->channels;
            other->planes[role][SUM_MEAN] = *input;
            for (int plane = SUM_TALLY; i == 3 && plane < lcl_planes_of(&contents, role); plane++) {
                const Raster tally = filled_raster(size.width, size.height, input->channels, 1);
                add_noise(tally, 0.5);
                other->planes[role][plane] = lcl_image_packed_like(input, tally.values);
            }
        }
        sums->shape = contents;
        if (i == 0)
            allocate_sums(sums);
        const Addition addition = i < 3 ? lcl_subframe_addition(sums, set, inputs, 1 + 2 * i)
                                        : lcl_state_addition(sums, set, other, 0.7);
        check_task(source, lcl_plan_addition, &addition, &inputs[ROLE_COLOR]);
        lcl_subframe_set_add(set, &contents, 1 + 2 * i);
    }
    const Image color = source->denoiser.request.inputs[ROLE_COLOR];
    const Image results[] = {image_like(color, 4, true), image_like(color, 3, false),
                             image_like(color, 1, false)};
    const Readout readouts[] = {{sums, ROLE_COLOR, SUM_MEAN, 1, 0, &results[0]},
                                {sums, ROLE_COLOR, SUM_TALLY, 0.3, 0, &results[1]},
                                {sums, ROLE_DEPTH, SUM_MEAN, 1, 0.5, &results[2]}};
    for (size_t i = 0; i < COUNT_OF(readouts); i++)
        check_task(source, lcl_plan_readout, &readouts[i], &color);
    release_everything();
}

static void every_kind_of_input_and_size(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {NOISY, ROUGH | RGBA, ROUGH | HALVES, ROUGH | GREY,
                                      NOISY | EXTREMES};
    static const Size SIZES[] = {{1, 1}, {1, 41}, {41, 1}, {127, 5}, {129, 7}, {3440, 2}};
    static const char *const FILTERS[] = {"box", "gaussian", "mitchell"};
    for (size_t filter = 0; filter < COUNT_OF(FILTERS); filter++) {
        for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
            check("auto", FILTERS[filter], (Size){29, 13}, INPUTS[i]);
        for (size_t i = 0; i < COUNT_OF(SIZES); i++)
            check("auto", FILTERS[filter], SIZES[i], ROUGH);
    }
}

static void other_schedules(void **state)
{
    (void)state;
    static const char *const SCHEDULES[] = {"lanes lanes=4", "lanes lanes=16", "tiled"};
    for (size_t i = 0; i < COUNT_OF(SCHEDULES); i++) {
        check(SCHEDULES[i], "tent", (Size){37, 11}, ROUGH);
        check(SCHEDULES[i], "tent", (Size){37, 11}, ROUGH | RGBA | HALVES);
    }
}

int test_subframes(void)
{
    const struct CMUnitTest tests[] = {TEST(every_kind_of_input_and_size), TEST(other_schedules)};
    return cmocka_run_group_tests_name("subframes", tests, NULL, NULL);
}

static void few_enough_pixels_for_a_simulator(void **state)
{
    (void)state;
    check("tiled", "mitchell", (Size){11, 9}, ROUGH | RGBA | HALVES);
    check("lanes lanes=8", "tent", (Size){11, 3}, ROUGH);
}

int test_small_subframes(void)
{
    const struct CMUnitTest tests[] = {TEST(few_enough_pixels_for_a_simulator)};
    return cmocka_run_group_tests_name("small_subframes", tests, NULL, NULL);
}
