/* An upsampler's kernels against their twins. */
#include "api/handles.h"
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/models.h"
#include "check/steps.h"
#include "groups.h"
#include "methods/upsample/planner.h"
#include "ref/custom.h"

static void free_model(void *model)
{
    lcl_model_free(model);
}

static void use_network(const Implementation *implementation, Enlargement *enlargement)
{
    Model *model;
    assert_ok(lcl_model_built_in(UPSAMPLER_MODEL, &model));
    release_later(free_model, model);
    assert_ok(lcl_model_prepare(model, implementation));
    enlargement->model = model;
    enlargement->implementation = implementation;
}

/* Without an implementation, it checks the hand-set weights. */
static void check_network(const Implementation *implementation, const char *schedule,
                          const char *recipe, Size small_size, Size size, unsigned traits)
{
    /* Filters hold the images and the options. */
    const lobecl_filter *small = filter_with_inputs(schedule, recipe, small_size, traits);
    lobecl_filter *source = filter_with_inputs(schedule, recipe, size, traits | WEIGHT_MAP);
    const Request *large = &source->denoiser.request;
    Analysis analysis;
    assert_ok(lcl_analyse(large->inputs, &large->camera, VIEW_WELCOME, &analysis));
    const Image *inputs = small->denoiser.request.inputs;
    /* The albedo stands in for the noisy light, since it differs from the colour by a texture. */
    Enlargement enlargement = {large, &analysis, .small = inputs,
                               .noisy = lcl_has(large, ROLE_ALBEDO) ? &inputs[ROLE_ALBEDO] : NULL};
    if (implementation)
        use_network(implementation, &enlargement);
    check_network_task(source, lcl_plan_enlargement, &enlargement, &large->result,
                       network_of(shipped_model("upsampler")));

    static const Role SHRUNK[] = {ROLE_NORMAL, ROLE_DEPTH, ROLE_POSITION};
    for (size_t i = 0; i < COUNT_OF(SHRUNK); i++) {
        if (!lcl_has(large, SHRUNK[i]))
            continue;
        const Shrinking shrinking = {SHRUNK[i], &large->inputs[SHRUNK[i]], &inputs[SHRUNK[i]]};
        check_task(source, lcl_plan_shrinking, &shrinking, shrinking.small);
    }
    release_everything();
}

static void check(const char *schedule, const char *recipe, Size small_size, Size size,
                  unsigned traits)
{
    check_network(NULL, schedule, recipe, small_size, size, traits);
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
    for (size_t i = 0; i < 2 * COUNT_OF(INPUTS); i++)
        check_network(PORTABLE, "auto", RECIPES[i % 2], (Size){23, 14}, (Size){53, 28},
                      INPUTS[i / 2]);
    check_network(PORTABLE, "auto", "distribution", (Size){23, 14}, (Size){53, 28},
                  ROUGH | COLOR_ONLY);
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
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        check("auto", "lobe", SIZES[i][0], SIZES[i][1], ROUGH);
        check_network(PORTABLE, "auto", "lobe", SIZES[i][0], SIZES[i][1], ROUGH);
    }
}

static void other_schedules(void **state)
{
    (void)state;
    static const char *const SCHEDULES[] = {"lanes lanes=4", "lanes lanes=16", "tiled"};
    for (size_t i = 0; i < COUNT_OF(SCHEDULES); i++)
        check(SCHEDULES[i], "lobe", (Size){31, 7}, (Size){37, 19}, ROUGH | RGBA | SPLIT);
}

/* Those that the device can run, and the stand-in for matrix units. */
static void every_implementation_of_the_network(void **state)
{
    (void)state;
    const unsigned abilities =
        shared_context()->backend.runtime.device->abilities | ABILITY_PLAIN_UNIT;
    for (const Implementation *own = lcl_implementations; own < PORTABLE; own++)
        if (own->needs & abilities) {
            check_network(own, "auto", "lobe", (Size){31, 7}, (Size){37, 19}, ROUGH | RGBA | SPLIT);
            check_network(own, "auto", "distribution", (Size){9, 7}, (Size){18, 14}, 0);
        }
}

/* All three frames show the same pixels, at other places. */
static void check_jittered(Size small_size, Size size, unsigned traits, float width,
                           int motion_channels)
{
    lobecl_filter *small = filter_with_inputs("auto", "distribution", small_size, traits);
    lobecl_filter *source = filter_with_inputs("auto", "distribution", size, traits);
    const Request *large = &source->denoiser.request;
    Analysis analysis;
    assert_ok(lcl_analyse(large->inputs, NULL, VIEW_UNWANTED, &analysis));
    if (motion_channels) {
        const Raster motion =
            filled_raster(small_size.width, small_size.height, motion_channels, 0);
        for (int i = 0; i < motion.width * motion.height * motion_channels; i++)
            motion.values[i] = i % 29 ? 0.0713F * (float)(i % 11 - 5) : 12.1F;
        const lobecl_layout layout = layout_of(motion);
        assert_ok(lobecl_filter_input(small, "motion", motion.values, &layout));
    }
    const Image *inputs = small->denoiser.request.inputs;
    const float offsets[3][2] = {{0.31F, -0.43F}, {-0.47F, 0.11F}, {0.05F, 0.37F}};
    const int numbers[3] = {7, 6, 9};
    JitteredFrame frames[3];
    Enlargement enlargement = {large, &analysis, inputs, .frame_count = 3,
                               .lacks_emission = traits & SPLIT};
    for (int i = 0; i < 3; i++) {
        frames[i] = (JitteredFrame){numbers[i],          {{offsets[i][0], offsets[i][1]}, width},
                                    inputs[ROLE_COLOR],  inputs[ROLE_ALBEDO],
                                    inputs[ROLE_NORMAL], enlargement.lacks_emission};
        enlargement.frames[i] = &frames[i];
    }
    use_network(PORTABLE, &enlargement);
    check_network_task(source, lcl_plan_enlargement, &enlargement, &large->result,
                       network_of(shipped_model("upsampler")));
    release_everything();
}

static void jittered_frames(void **state)
{
    (void)state;
    check_jittered((Size){23, 14}, (Size){53, 28}, 0, 1, 0);
    check_jittered((Size){23, 14}, (Size){46, 28}, ROUGH | HALVES | RGBA, 0, 2);
    check_jittered((Size){9, 7}, (Size){72, 8}, NOISY | GREY, 1.5F, 4);
    check_jittered((Size){23, 14}, (Size){46, 28}, SPLIT, 0, 0);
    check_jittered((Size){1, 1}, (Size){3, 2}, NO_ALBEDO, 1, 0);
}

/* tests/cli checks that bad colours pass through, which no twin can expect. */
static void subtracting_emission(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {NOISY | SPLIT, NOISY | HALVES | RGBA | SPLIT};
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        lobecl_filter *filter = filter_with_inputs("auto", "geometry", (Size){23, 14}, INPUTS[i]);
        const Image *inputs = filter->denoiser.request.inputs;
        const Raster light = filled_raster(23, 14, inputs[ROLE_COLOR].channels, 0);
        const lobecl_layout layout = layout_of(light);
        assert_ok(lobecl_filter_output(filter, "color", light.values, &layout));
        const Subtraction subtraction = {&inputs[ROLE_COLOR], &inputs[ROLE_EMISSION],
                                         &filter->denoiser.request.result};
        check_task(filter, lcl_plan_subtraction, &subtraction, subtraction.result);
        release_everything();
    }
}

int test_upsampling(void)
{
    const struct CMUnitTest tests[] = {TEST(every_kind_of_input),
                                       TEST(every_factor),
                                       TEST(a_users_weight),
                                       TEST(other_schedules),
                                       TEST(every_implementation_of_the_network),
                                       TEST(jittered_frames),
                                       TEST(subtracting_emission)};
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
