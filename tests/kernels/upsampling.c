/* An upsampler's kernels against their twins. */
#include "api/handles.h"
#include "check/inputs.h"
#include "check/steps.h"
#include "groups.h"
#include "methods/upsample/planner.h"
#include "ref/custom.h"

static void check(const char *schedule, const char *recipe, Size small_size, Size size,
                  unsigned traits)
{
    /* Filters hold the images and the options. */
    const lobecl_filter *small = filter_with_inputs(schedule, recipe, small_size, traits);
    lobecl_filter *source = filter_with_inputs(schedule, recipe, size, traits | WEIGHT_MAP);
    const Request *large = &source->denoiser.request;
    Analysis analysis;
    assert_ok(lcl_analyse(large->inputs, &large->camera, VIEW_WELCOME, &analysis));
    const Image *inputs = small->denoiser.request.inputs;
    check_task(source, lcl_plan_enlargement, &(Enlargement){large, &analysis, inputs},
               &large->result);

    static const Role SHRUNK[] = {ROLE_NORMAL, ROLE_DEPTH, ROLE_POSITION};
    for (size_t i = 0; i < COUNT_OF(SHRUNK); i++) {
        if (!lcl_has(large, SHRUNK[i]))
            continue;
        const Shrinking shrinking = {SHRUNK[i], &large->inputs[SHRUNK[i]], &inputs[SHRUNK[i]]};
        check_task(source, lcl_plan_shrinking, &shrinking, shrinking.small);
    }
    release_everything();
}

static const char *const RECIPES[] = {"lobe", "distribution", "geometry"};

static void every_kind_of_input(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {0,
                                      FLAT,
                                      ROUGH | SPLIT,
                                      ROUGH | HALVES | RGBA | SPLIT,
                                      NOISY | NO_DEPTH,
                                      NOISY | EXTREMES | SPLIT,
                                      ROUGH | GREY,
                                      NOISY | ENCODED | NO_ALBEDO};
    for (size_t recipe = 0; recipe < COUNT_OF(RECIPES); recipe++)
        for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
            check("auto", RECIPES[recipe], (Size){23, 14}, (Size){53, 28}, INPUTS[i]);
    check("auto", "geometry", (Size){23, 14}, (Size){53, 28}, ROUGH | COLOR_ONLY);
    check("auto",
          "lobe beta=3 kappa=200 fixed-roughness=0.2 sigma-normal=0.5 sigma-depth=0.02 texture=0.5",
          (Size){23, 14}, (Size){53, 28}, NOISY);
}

static void a_users_weight(void **state)
{
    (void)state;
    check("auto", probe_recipe(false), (Size){23, 14}, (Size){53, 28}, ROUGH | RGBA);
}

static void every_factor(void **state)
{
    (void)state;
    static const Size SIZES[][2] = {
        {{1, 1}, {1, 1}},     {{1, 1}, {15, 8}},     {{1, 9}, {3, 41}},    {{33, 5}, {33, 5}},
        {{127, 3}, {129, 4}}, {{51, 26}, {101, 51}}, {{16, 3}, {128, 24}}, {{1147, 1}, {3440, 2}}};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        check("auto", "lobe", SIZES[i][0], SIZES[i][1], ROUGH);
}

static void other_schedules(void **state)
{
    (void)state;
    static const char *const SCHEDULES[] = {"lanes lanes=4", "lanes lanes=16", "tiled"};
    for (size_t i = 0; i < COUNT_OF(SCHEDULES); i++)
        check(SCHEDULES[i], "lobe", (Size){31, 7}, (Size){37, 19}, ROUGH | RGBA | SPLIT);
}

int test_upsampling(void)
{
    const struct CMUnitTest tests[] = {TEST(every_kind_of_input), TEST(every_factor),
                                       TEST(a_users_weight), TEST(other_schedules)};
    return cmocka_run_group_tests_name("upsampling", tests, NULL, NULL);
}

static void few_enough_pixels_for_a_simulator(void **state)
{
    (void)state;
    check("tiled", "lobe", (Size){17, 5}, (Size){35, 9}, ROUGH | RGBA | SPLIT);
    check("lanes lanes=8", "distribution", (Size){32, 2}, (Size){33, 3}, ROUGH | HALVES);
}

int test_small_upsampling(void)
{
    const struct CMUnitTest tests[] = {TEST(few_enough_pixels_for_a_simulator)};
    return cmocka_run_group_tests_name("small_upsampling", tests, NULL, NULL);
}
