/* The smoothers, the baselines, users' weights and light layers against their twins. */
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/steps.h"
#include "cl/source.h"
#include "groups.h"
#include "ref/custom.h"

static const Size USUAL = {53, 37};
static const Size AWKWARD[] = {{1, 1}, {1, 41}, {41, 1}, {4, 4}, {127, 5}, {129, 7}, {3440, 2}};

static const char *const RECIPES[] = {"gaussian",        "anisotropic iterations=3",
                                      "tv iterations=3", "neighbourhood",
                                      "nlmeans",         "svgf",
                                      "statmc radius=5", NULL};

static void check(const char *schedule, const char *recipe, Size size, unsigned traits)
{
    check_filter(filter_with_inputs(schedule, recipe, size, traits), NULL);
    release_everything();
}

static void every_kind_of_input(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {FLAT, ROUGH | WEIGHT_MAP,
                                      ROUGH | HALVES | RGBA | SPLIT | VARIANCE | WEIGHT_MAP,
                                      NOISY | EXTREMES, NOISY | COLOR_ONLY};
    FOR_RECIPES (RECIPES, recipe)
        for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
            check("auto", *recipe, USUAL, INPUTS[i]);
}

static void awkward_sizes(void **state)
{
    (void)state;
    FOR_RECIPES (RECIPES, recipe)
        for (size_t i = 0; i < COUNT_OF(AWKWARD); i++)
            check("auto", *recipe, AWKWARD[i], ROUGH);
}

static void options_fixed_by_the_user(void **state)
{
    (void)state;
    static const char *const OPTIONS[] = {
        "gaussian sigma-x=0.01 sigma-y=40",
        "gaussian sigma-spatial=3 radius=96",
        "anisotropic sigma-color=0.05 iterations=2",
        "tv sigma-color=1e4 iterations=2",
        "tv sigma-color=1e-6 iterations=1",
        "neighbourhood strength=3",
        "nlmeans patch-radius=0 radius=2",
        "nlmeans patch-radius=3 radius=2 sigma-color=0.2",
        "svgf iterations=6 phi-color=10 phi-normal=8 phi-depth=3",
        "svgf iterations=1 phi-color=0 phi-normal=0 phi-depth=0 fade=off",
        "statmc",
        "statmc radius=5 critical-value=1 sigma-spatial=2 sigma-normal=1 sigma-albedo=0.3",
        NULL};
    FOR_RECIPES (OPTIONS, recipe)
        check("auto", *recipe, USUAL, NOISY);
}

static void statmc_with_moments(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {ROUGH | SPLIT | WEIGHT_MAP, ROUGH | HALVES | RGBA,
                                      NOISY | EXTREMES, NOISY | GREY, NOISY | LAYER};
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
        check("auto", "statmc radius=5", USUAL, INPUTS[i] | MOMENTS);
    check("auto", "statmc radius=5 critical-value=1e4", USUAL, NOISY | MOMENTS);
    check("tiled", "statmc radius=3 critical-value=1", USUAL, ROUGH | MOMENTS);
}

static void refracted_lobes(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {ROUGH | SPLIT, ROUGH | HALVES | RGBA, NOISY | EXTREMES};
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        check("auto", "lobe", USUAL, INPUTS[i] | GLASS);
        check("auto", "lobe lobe=asg", USUAL, INPUTS[i] | GLASS);
    }
    check("tiled", "lobe", USUAL, ROUGH | GLASS);
}

static void smoothers_of_the_distribution_filter(void **state)
{
    (void)state;
    static const char *const SMOOTHED[] = {
        "distribution smoother=gaussian",        "distribution smoother=anisotropic iterations=2",
        "distribution smoother=tv iterations=3", "distribution smoother=neighbourhood",
        "distribution smoother=nlmeans",         NULL};
    FOR_RECIPES (SMOOTHED, recipe) {
        check("auto", *recipe, USUAL, ROUGH | SPLIT | WEIGHT_MAP);
        check("auto", *recipe, USUAL, NOISY | LAYER);
    }
}

static void a_users_weight_sees_every_field(void **state)
{
    (void)state;
    check("auto", probe_recipe(false), USUAL, ROUGH | SPLIT | VARIANCE | WEIGHT_MAP);
    assert_false(was_warned("from using vectors"));
    check("auto", probe_recipe(false), USUAL, NOISY | LAYER);
    check("lanes", probe_recipe(true), USUAL, ROUGH);
    assert_false(was_warned("from using vectors"));
    check("tiled", probe_recipe(false), USUAL, ROUGH);
}

static void light_layers(void **state)
{
    (void)state;
    FOR_RECIPES (RECIPES, recipe)
        check("auto", *recipe, USUAL, ROUGH | LAYER);
    check("auto", "lobe", USUAL, ROUGH | SPLIT | RGBA | HALVES | WEIGHT_MAP | LAYER);
    check("auto", "distribution fireflies=spread", USUAL, ROUGH | LAYER);
    check("auto", "distribution fireflies=spread alpha=filter", USUAL, ROUGH | RGBA | LAYER);
}

static void lines_of_the_whole_source_are_traced_to_their_files(void **state)
{
    (void)state;
    static const char SOURCE[] = "a\n#line 1 \"x.h\"\nb\n#line 7 \"mine\"\nc\nd\n";
    static const char *const MESSAGES[][2] = {{"<kernel>:6:2: error: no", "mine:8:2: error: no"},
                                              {"<kernel>:3:1: error", "x.h:1:1: error"},
                                              {"<kernel>:1:1: error", "<kernel>:1:1: error"},
                                              {"error: mine:8:2: no", "error: mine:8:2: no"}};
    for (size_t i = 0; i < COUNT_OF(MESSAGES); i++) {
        Text located = {0};
        lcl_source_locate(SOURCE, MESSAGES[i][0], &located);
        release_later(free, located.characters);
        assert_string_equal(located.characters, MESSAGES[i][1]);
    }
}

int test_variants(void)
{
    const struct CMUnitTest tests[] = {TEST(every_kind_of_input),
                                       TEST(awkward_sizes),
                                       TEST(options_fixed_by_the_user),
                                       TEST(statmc_with_moments),
                                       TEST(refracted_lobes),
                                       TEST(smoothers_of_the_distribution_filter),
                                       TEST(a_users_weight_sees_every_field),
                                       TEST(light_layers),
                                       TEST(lines_of_the_whole_source_are_traced_to_their_files)};
    return cmocka_run_group_tests_name("variants", tests, NULL, NULL);
}

static void on_schedule(const char *schedule, Size size)
{
    static const char *const SHORT[] = {
        "gaussian",         "anisotropic iterations=1", "tv iterations=2", "neighbourhood radius=2",
        "nlmeans radius=1", "svgf iterations=2",        "statmc radius=3", NULL};
    FOR_RECIPES (SHORT, recipe)
        check(schedule, *recipe, size, ROUGH | WEIGHT_MAP);
}

static void other_schedules(void **state)
{
    (void)state;
    on_schedule("tiled", USUAL);
    on_schedule("lanes lanes=16", USUAL);
}

int test_variant_schedules(void)
{
    const struct CMUnitTest tests[] = {TEST(other_schedules)};
    return cmocka_run_group_tests_name("variant_schedules", tests, NULL, NULL);
}

static void few_enough_pixels_for_a_simulator(void **state)
{
    (void)state;
    on_schedule("tiled", (Size){33, 3});
    check("lanes lanes=8", "nlmeans radius=1 fireflies=spread", (Size){9, 5}, ROUGH | LAYER);
    check("tiled", probe_recipe(false), (Size){9, 5}, ROUGH);
}

int test_small_variants(void)
{
    const struct CMUnitTest tests[] = {TEST(few_enough_pixels_for_a_simulator)};
    return cmocka_run_group_tests_name("small_variants", tests, NULL, NULL);
}
