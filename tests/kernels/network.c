/* The auto filter against its twins. Guides and sizes need no further builds, so the device's own
 * schedule gets all of them and every network, and each other schedule a few. */
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/models.h"
#include "check/steps.h"
#include "groups.h"

#include <stdio.h>

/* Odd at each of five levels. */
static const Size USUAL = {49, 33};
/* Smaller than a pixel of the coarsest level; even at every level; either side of whole vectors and
 * tiles, where rows have a single zero between them; and past a work-item's span. */
static const Size AWKWARD[] = {{1, 1},   {1, 41},  {41, 1},  {2, 2},   {32, 16},
                               {127, 5}, {129, 7}, {62, 19}, {4131, 1}};

enum { EVERY_GUIDE = SPLIT | VARIANCE | FOLLOWED };

static lobecl_filter *shipped_filter(const char *schedule, const char *quality, const char *options,
                                     Size size, unsigned traits)
{
    char recipe[128];
    snprintf(recipe, sizeof recipe, "auto quality=%s %s", quality, options);
    return filter_with_inputs(schedule, recipe, size, traits);
}

static void check_shipped(const char *schedule, const char *quality, const char *options, Size size,
                          unsigned traits)
{
    check_filter(shipped_filter(schedule, quality, options, size, traits),
                 network_of(shipped_model(quality)));
    release_everything();
}

static void check_file(const char *schedule, ModelFile file, const char *options, Size size,
                       unsigned traits)
{
    lobecl_filter *filter = shipped_filter(schedule, "fast", options, size, traits);
    assert_ok(lobecl_filter_set(filter, "model", saved_model(file)));
    check_filter(filter, network_of(file));
    release_everything();
}

static void check_hand_made(const char *schedule, const LevelShape *levels, double boldness,
                            const char *options, Size size, unsigned traits)
{
    check_file(schedule, random_model(levels, boldness), options, size, traits);
}

static void check_every_operation(const char *schedule, Size size, unsigned traits)
{
    check_file(schedule, random_listed_model(EVERY_OPERATION, EVERY_OPERATION_COUNT), "", size,
               traits);
}

static void every_quality(void **state)
{
    (void)state;
    FOR_RECIPES (QUALITIES, quality) {
        check_shipped("auto", *quality, "", USUAL, NOISY | COLOR_ONLY);
        check_shipped("auto", *quality, "", USUAL, ROUGH | EVERY_GUIDE | WEIGHT_MAP);
    }
}

/* The shipped networks ignore most guides, and a random one has weights for all. */
static void every_kind_of_input(void **state)
{
    (void)state;
    static const unsigned INPUTS[] = {0,
                                      FLAT,
                                      FLAT | NOISY | FIREFLIES,
                                      ROUGH | WEIGHT_MAP,
                                      ROUGH | HALVES | RGBA | EVERY_GUIDE | WEIGHT_MAP,
                                      ROUGH | NO_DEPTH,
                                      NOISY | EXTREMES | VARIANCE | FOLLOWED,
                                      NOISY | EXTREMES | SPLIT | RGBA,
                                      NOISY | RGBA | NO_ALBEDO | SPLIT,
                                      ROUGH | GREY | EVERY_GUIDE,
                                      NOISY | ENCODED | FAR_SKY | FOLLOWED};
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        check_shipped("auto", "balanced", "", USUAL, INPUTS[i]);
        check_every_operation("auto", USUAL, INPUTS[i]);
    }
    check_shipped("auto", "balanced", "split=off", USUAL, ROUGH | EVERY_GUIDE);
    check_shipped("auto", "balanced", "fireflies=spread", USUAL, ROUGH | EVERY_GUIDE | RGBA);
    check_shipped("auto", "balanced", "fireflies=replace", USUAL, ROUGH | COLOR_ONLY);
}

/* `roles` has a bit for each that stays. */
static void check_guides(unsigned roles, bool has_camera)
{
    const ModelFile model = random_listed_model(EVERY_OPERATION, EVERY_OPERATION_COUNT);
    lobecl_filter *filter = shipped_filter("auto", "fast", "", (Size){19, 9}, ROUGH | EVERY_GUIDE);
    describe("roles %#x, %s camera", roles, has_camera ? "with a" : "no");
    for (Role role = ROLE_COLOR + 1; role < STILL_ROLES; role++)
        if (!(roles & 1U << role))
            assert_ok(lobecl_filter_input(filter, lcl_role_name(role), NULL, NULL));
    if (!has_camera)
        assert_ok(lobecl_filter_set_camera(filter, NULL));
    assert_ok(lobecl_filter_set(filter, "model", saved_model(model)));
    check_filter(filter, network_of(model));
    release_everything();
}

static void subsets_of_the_guides(void **state)
{
    (void)state;
    const unsigned usual = 1U << ROLE_ALBEDO | 1U << ROLE_NORMAL;
    for (Role role = 0; role < STILL_ROLES; role++) {
        check_guides(1U << role, true);
        check_guides(usual | 1U << role, false);
        check_guides(~(1U << role), false);
        check_guides((unsigned)random_between(0, 1U << STILL_ROLES), role % 2);
    }
}

static void check_sizes(const char *schedule, const char *quality)
{
    for (size_t i = 0; i < COUNT_OF(AWKWARD); i++)
        check_shipped(schedule, quality, "", AWKWARD[i], ROUGH | WEIGHT_MAP);
}

static void awkward_sizes(void **state)
{
    (void)state;
    FOR_RECIPES (QUALITIES, quality)
        check_sizes("auto", *quality);
}

static void hand_made_models(void **state)
{
    (void)state;
    static const LevelShape SHAPES[][MOST_LEVELS + 1] = {
        {{8, 0, 0}},
        {{8, 0, 0}, {8, 0, 0}},
        {{8, 0, 0}, {16, 0, 0}, {8, 0, 0}, {24, 0, 0}, {8, 0, 0}, {8, 0, 0}},
        {{16, 2, 0}, {8, 0, 3}}};
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        check_hand_made("auto", SHAPES[i], 1, "", USUAL, ROUGH | WEIGHT_MAP);
    check_every_operation("auto", (Size){131, 67}, ROUGH | EVERY_GUIDE | WEIGHT_MAP);
    check_every_operation("auto", USUAL, NOISY | EXTREMES | RGBA | VARIANCE);
}

/* So that the largest are capped, and the smallest vanish. */
static void predicted_weights_of_any_size(void **state)
{
    (void)state;
    static const LevelShape SHAPE[] = {{8, 0, 0}, {8, 0, 0}, {0}};
    check_hand_made("auto", SHAPE, 25, "", USUAL, ROUGH | WEIGHT_MAP);
    check_hand_made("auto", SHAPE, 150, "", USUAL, NOISY | EXTREMES | HALVES | WEIGHT_MAP);
}

static void the_largest_models_allowed(void **state)
{
    (void)state;
    static const LevelShape DEEPEST[] = {{8, 8, 0}, {8, 0, 8}, {8, 4, 4}, {8, 4, 4},
                                         {8, 4, 4}, {8, 4, 4}, {0}};
    static const LevelShape BROADEST[] = {{64, 0, 0}, {256, 1, 0}, {0}};
    check_hand_made("auto", DEEPEST, 1, "fireflies=spread", (Size){35, 9},
                    ROUGH | EVERY_GUIDE | WEIGHT_MAP);
    check_hand_made("auto", BROADEST, 1, "", (Size){19, 5}, ROUGH);
}

int test_network(void)
{
    const struct CMUnitTest tests[] = {TEST(every_quality),
                                       TEST(every_kind_of_input),
                                       TEST(subsets_of_the_guides),
                                       TEST(awkward_sizes),
                                       TEST(hand_made_models),
                                       TEST(predicted_weights_of_any_size),
                                       TEST(the_largest_models_allowed)};
    return cmocka_run_group_tests_name("network", tests, NULL, NULL);
}

/* Each head is a program of its own where weights are baked, so there `traits` leave light whole.
 */
static void check_schedule(const char *schedule, unsigned traits)
{
    check_shipped(schedule, "fast", "", USUAL, ROUGH | HALVES | RGBA | WEIGHT_MAP | traits);
    check_sizes(schedule, "fast");
}

static void sixteen_lanes(void **state)
{
    (void)state;
    check_schedule("lanes lanes=16", EVERY_GUIDE);
    check_every_operation("lanes lanes=16", USUAL, ROUGH | EVERY_GUIDE);
}

static void eight_lanes(void **state)
{
    (void)state;
    check_schedule("lanes lanes=8", EVERY_GUIDE);
}

static void four_lanes(void **state)
{
    (void)state;
    check_schedule("lanes lanes=4", EVERY_GUIDE);
    check_every_operation("lanes lanes=4", USUAL, ROUGH | EVERY_GUIDE);
}

/* What a GPU runs on a large frame, whatever the device and the size here. */
static void tiles_with_baked_weights(void **state)
{
    (void)state;
    check_schedule("tiled layer_items=0", VARIANCE | FOLLOWED);
    check_shipped("tiled layer_items=0 bakes=0", "high", "", USUAL, ROUGH | SPLIT);
}

/* What it runs on a small one. */
static void tiles_of_fewer_rows(void **state)
{
    (void)state;
    check_schedule("tiled layer_items=1000000000 bakes=0", EVERY_GUIDE);
    check_every_operation("tiled layer_items=1000000000 bakes=0", USUAL, ROUGH | EVERY_GUIDE);
}

static void direct(void **state)
{
    (void)state;
    check_schedule("direct", EVERY_GUIDE);
}

int test_network_schedules(void)
{
    const struct CMUnitTest tests[] = {TEST(sixteen_lanes),       TEST(eight_lanes),
                                       TEST(four_lanes),          TEST(tiles_with_baked_weights),
                                       TEST(tiles_of_fewer_rows), TEST(direct)};
    return cmocka_run_group_tests_name("network schedules", tests, NULL, NULL);
}

/* Few enough pixels and planes for a simulator, yet every kernel, in more than one work-group. */
static void check_small(const char *schedule)
{
    check_every_operation(schedule, (Size){35, 9}, ROUGH | EVERY_GUIDE | WEIGHT_MAP);
    check_every_operation(schedule, (Size){1, 1}, NOISY | HALVES | RGBA);
}

static void small_tiled(void **state)
{
    (void)state;
    check_small("tiled layer_items=0");
}

static void small_direct(void **state)
{
    (void)state;
    check_small("direct");
}

/* Oclgrind 21.10 miscomputes the vectors of single bits that its optimiser makes of conditions. */
static void small_lanes(void **state)
{
    (void)state;
    setenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=unused", 1);
    check_small(
        "lanes lanes=8 layer_rows=3 layer_items=0 span=128 turns=16 group_width=1 group_height=1");
    unsetenv("OCLGRIND_BUILD_OPTIONS");
}

int test_small_network(void)
{
    const struct CMUnitTest tests[] = {TEST(small_tiled), TEST(small_direct), TEST(small_lanes)};
    return cmocka_run_group_tests_name("small network", tests, NULL, NULL);
}
