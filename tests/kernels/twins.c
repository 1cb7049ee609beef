/* The classic filters against their twins. Builds take most of the time, so the device's own
 * schedule gets every variant and input, and each other schedule a few that reach every kernel. */
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/steps.h"
#include "groups.h"
#include "ref/twin.h"

#include <lcl_kernels.h>
#include <stdio.h>
#include <string.h>

static const Size USUAL = {53, 37};
/* Smaller than a window, either side of whole vectors and tiles, and past a work-item's span. */
static const Size AWKWARD[] = {{1, 1},   {1, 41},  {41, 1},  {4, 4},
                               {127, 5}, {129, 7}, {32, 33}, {3440, 2}};

static void check(const char *schedule, const char *options, Size size, unsigned traits)
{
    check_filter(filter_with_inputs(schedule, options, size, traits), NULL);
    release_everything();
}

static const char *with_options(const char *filter, const char *options)
{
    static char recipe[200];
    snprintf(recipe, sizeof recipe, "%s %s", filter, options);
    return recipe;
}

static void every_kernel_file_has_a_twin(void **state)
{
    (void)state;
    int kernels = 0;
    for (const struct lcl_kernels_file *file = lcl_kernels; file->name; file++) {
        /* Copying, clearing and the load for timing have no formula. */
        if (strcmp(strrchr(file->name, '.'), ".cl") != 0 || strncmp(file->name, "exec/", 5) == 0)
            continue;
        describe("%s", file->name);
        assert_that(twin_of(file->name));
        kernels++;
    }
    assert_at_least(kernels, 1);
}

static void every_listed_filter_follows_its_twins(void **state)
{
    (void)state;
    FOR_LISTED (filter) {
        if (!is_learned(*filter))
            check_filter(filter_with_inputs("auto", *filter, (Size){37, 19}, ROUGH), NULL);
        release_everything();
    }
}

static void every_kind_of_input(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {0,
                                      NOISY,
                                      FLAT,
                                      FLAT | NOISY | FIREFLIES,
                                      ROUGH | VARIANCE,
                                      ROUGH | HALVES | RGBA | SPLIT | VARIANCE,
                                      ROUGH | NO_DEPTH,
                                      NOISY | EXTREMES | VARIANCE,
                                      NOISY | EXTREMES | SPLIT | RGBA,
                                      NOISY | RGBA | NO_ALBEDO,
                                      ROUGH | GREY | SPLIT | VARIANCE,
                                      NOISY | ENCODED | FAR_SKY | SPLIT};
    FOR_CLASSIC (filter)
        for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
            check("auto", with_options(*filter, INPUTS[i] & FIREFLIES ? "fireflies=spread" : ""),
                  USUAL, INPUTS[i]);
    check("auto", "geometry fireflies=replace", USUAL, ROUGH | COLOR_ONLY);
    check("auto", "distribution fireflies=spread", USUAL, NOISY | EXTREMES | COLOR_ONLY);
}

static void awkward_sizes(void **state)
{
    (void)state;
    FOR_CLASSIC (filter)
        for (size_t i = 0; i < COUNT_OF(AWKWARD); i++)
            check("auto", with_options(*filter, "fireflies=spread"), AWKWARD[i], ROUGH);
}

static void dense_windows_and_weight_maps(void **state)
{
    (void)state;
    FOR_CLASSIC (filter) {
        check("auto", *filter, USUAL, ROUGH | SPLIT | WEIGHT_MAP);
        check("auto", with_options(*filter, "window=dense radius=4"), USUAL, ROUGH);
        check("auto", with_options(*filter, "window=dense radius=4 sigma-x=3 sigma-y=1.2"), USUAL,
              NOISY | HALVES | WEIGHT_MAP);
    }
    check("auto", "geometry window=dense radius=32 sigma-spatial=20", (Size){35, 9}, ROUGH);
}

static void options_fixed_by_the_user(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {
        "geometry sigma-x=1.5 sigma-y=6 sigma-depth=0.01 sigma-normal=0.1 texture=0.5",
        "geometry sigma-spatial=0.01 sigma-depth=1e-6 sigma-normal=1e-4 texture=0",
        "geometry sigma-depth=1e4 sigma-normal=1e4 fireflies=replace firefly-threshold=0",
        "geometry split=off radius=7",
        "distribution sigma-albedo=0.1 tau=0.2 beta=3",
        "distribution tau=0 beta=0",
        "distribution tau=1e4 beta=100 sigma-albedo=1e4",
        "lobe beta=20 kappa=100 fixed-roughness=0.2",
        "lobe beta=1 kappa=1e8 fixed-roughness=0",
        "lobe lobe=asg beta=20 kappa=100",
        "lobe lobe=asg beta=1 kappa=1e8",
        "lobe lobe=asg kappa=1e-3 fixed-roughness=1"};
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++)
        check("auto", RECIPES[i], USUAL, NOISY | SPLIT);
    check("auto", "distribution radius=126 sigma-spatial=60", (Size){96, 70}, NOISY);
}

int test_twins(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kernel_file_has_a_twin),  TEST(every_listed_filter_follows_its_twins),
        TEST(every_kind_of_input),           TEST(awkward_sizes),
        TEST(dense_windows_and_weight_maps), TEST(options_fixed_by_the_user)};
    return cmocka_run_group_tests_name("twins", tests, NULL, NULL);
}

/* Runs each kernel file once. Tiles are built for each spacing, so the radius limits builds. */
static void check_every_file(const char *schedule, const char *filter)
{
    const char *recipe = with_options(filter, "fireflies=spread radius=6");
    check(schedule, recipe, USUAL, ROUGH | HALVES | RGBA | VARIANCE | WEIGHT_MAP);
    check(schedule, recipe, USUAL, ROUGH | NO_DEPTH | WEIGHT_MAP);
    for (size_t i = 0; i < COUNT_OF(AWKWARD); i++)
        check(schedule, recipe, AWKWARD[i], ROUGH | WEIGHT_MAP);
}

static void sixteen_lanes(void **state)
{
    (void)state;
    FOR_CLASSIC (filter)
        check_every_file("lanes lanes=16", *filter);
}

static void eight_lanes(void **state)
{
    (void)state;
    check_every_file("lanes lanes=8", "distribution");
}

static void four_lanes(void **state)
{
    (void)state;
    check_every_file("lanes lanes=4", "lobe lobe=asg");
}

static void tiles_of_two_rows(void **state)
{
    (void)state;
    const char *schedule = "tiled rows=2";
    check_every_file(schedule, "distribution");
    /* The last passes shrink their tiles, then do without. */
    check(schedule, "distribution radius=62 sigma-spatial=30", (Size){70, 75}, ROUGH | WEIGHT_MAP);
    check(schedule, "lobe lobe=asg radius=2", USUAL, ROUGH | SPLIT);
    check(schedule, "lobe window=dense radius=4", USUAL, ROUGH);
}

static void tiles_of_one_row(void **state)
{
    (void)state;
    check_every_file("tiled rows=1", "lobe");
}

static void direct(void **state)
{
    (void)state;
    check_every_file("direct", "distribution");
    check("direct", "geometry window=dense radius=4", USUAL, ROUGH | SPLIT);
}

int test_schedules(void)
{
    const struct CMUnitTest tests[] = {TEST(sixteen_lanes),    TEST(eight_lanes),
                                       TEST(four_lanes),       TEST(tiles_of_two_rows),
                                       TEST(tiles_of_one_row), TEST(direct)};
    return cmocka_run_group_tests_name("schedules", tests, NULL, NULL);
}

/* Few enough pixels for a simulator, yet more than one work-group each way. */
static void check_small(const char *schedule, const char *other_filter)
{
    check(schedule, "distribution fireflies=spread radius=6", (Size){35, 18},
          ROUGH | VARIANCE | WEIGHT_MAP);
    check(schedule, other_filter, (Size){19, 5}, ROUGH | HALVES | RGBA | SPLIT | NO_DEPTH);
}

static void small_tiled(void **state)
{
    (void)state;
    check_small("tiled", "lobe lobe=asg window=dense radius=3");
}

static void small_direct(void **state)
{
    (void)state;
    check_small("direct", "lobe radius=2");
}

static void small_lanes(void **state)
{
    (void)state;
    check_small("lanes lanes=8", "lobe radius=2");
}

int test_small(void)
{
    const struct CMUnitTest tests[] = {TEST(small_tiled), TEST(small_direct), TEST(small_lanes)};
    return cmocka_run_group_tests_name("small", tests, NULL, NULL);
}
