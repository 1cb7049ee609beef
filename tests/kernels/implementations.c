/* The ways to run a network: each against the twins and the portable one, and the check that stands
 * between a device and a wrong one. */
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/models.h"
#include "check/steps.h"
#include "groups.h"
#include "net/probe.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

/* Whatever the device can really run, and the stand-in for the units that it lacks. */
#define FOR_FAST_IMPLEMENTATIONS(own)                                                              \
    for (const Implementation *(own) = lcl_implementations; (own) < PORTABLE; (own)++)             \
        if ((own)->needs & (device_in_use()->abilities | ABILITY_PLAIN_UNIT))

static const Implementation *used_by(const lobecl_filter *filter)
{
    assert_string_equal(lobecl_filter_last_run(filter)->network,
                        filter->denoiser.choice.implementation->name);
    return filter->denoiser.choice.implementation;
}

static void each_matches_the_twins(void **state)
{
    (void)state;
    /* The first level is convolved in pairs, and the others in one tile, or in an odd number. */
    static const Entry ENTRIES[] = {
        {"read", "light", 0, 0, {-1, -1, -1}},      {"embed", "planes", 0, 8, {0, -1, -1}},
        {"convolve", "planes", 0, 8, {1, -1, -1}},  {"descend", "planes", 1, 16, {2, -1, -1}},
        {"pool", "light", 1, 0, {0, 3, -1}},        {"observe", "planes", 1, 16, {3, 4, -1}},
        {"descend", "planes", 2, 48, {5, -1, -1}},  {"pool", "light", 2, 0, {4, 6, -1}},
        {"convolve", "planes", 2, 48, {6, -1, -1}}, {"blend", "light", 2, 0, {7, 8, -1}},
        {"ascend", "planes", 1, 16, {5, 8, -1}},    {"convolve", "planes", 1, 16, {10, -1, -1}},
        {"blend", "light", 1, 0, {4, 11, 9}},       {"ascend", "planes", 0, 8, {2, 11, -1}},
        {"blend", "light", 0, 0, {0, 13, 12}}};
    static const Size SIZES[] = {{49, 33}, {1, 1}, {32, 16}, {131, 5}};
    FOR_FAST_IMPLEMENTATIONS (own) {
        for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
            give_abilities(own->needs);
            const ModelFile file = random_listed_model(ENTRIES, COUNT_OF(ENTRIES));
            lobecl_filter *filter = filter_with_inputs("auto", "auto", SIZES[i], ROUGH | SPLIT);
            describe("%s, size %zu", own->name, i);
            assert_ok(lobecl_filter_set(filter, "model", saved_model(file)));
            check_filter(filter, network_of(file));
            assert_that(used_by(filter) == own);
            release_everything();
        }
    }
}

static double decibels_between(const Image *a, const Image *b)
{
    double sum = 0;
    FOR_PIXELS (*a, x, y)
        for (int channel = 0; channel < 3; channel++)
            sum += squared(sqrt(clamped(lcl_image_sample(a, x, y, channel), 0, 1)) -
                           sqrt(clamped(lcl_image_sample(b, x, y, channel), 0, 1)));
    return -10 * log10(sum / (3.0 * a->width * a->height) + 1e-20);
}

static void each_gives_the_portable_picture(void **state)
{
    (void)state;
    FOR_FAST_IMPLEMENTATIONS (own) {
        give_abilities(0);
        lobecl_filter *filter =
            filter_with_inputs("auto", "auto quality=fast", (Size){90, 50}, NOISY);
        run_filter(filter);
        assert_that(used_by(filter) == PORTABLE);
        const Image *result = &filter->denoiser.request.result;
        const Image portable =
            lcl_image_packed_like(result, test_memory(lcl_image_packed_bytes(result)));
        memcpy(portable.data, result->data, lcl_image_packed_bytes(result));
        device_in_use()->abilities = own->needs;
        run_filter(filter);
        assert_that(used_by(filter) == own);
        print_message("%s: %.1f dB\n", own->name, decibels_between(result, &portable));
        assert_between(decibels_between(result, &portable), 60, 150);
        release_everything();
    }
}

static void the_tuning_and_the_widths_rule_some_out(void **state)
{
    (void)state;
    Device device = *device_in_use();
    device.abilities = ABILITY_PLAIN_UNIT | ABILITY_HALVES;
    assert_int_equal(lcl_tuned_abilities(&device, SCHEDULE_DIRECT), 0);
    assert_int_equal(lcl_tuned_abilities(&device, SCHEDULE_AUTO), device.abilities);
    assert_ok(lcl_tuning_set(&device, "matrix=0"));
    assert_int_equal(lcl_tuned_abilities(&device, SCHEDULE_AUTO), ABILITY_HALVES);
    assert_ok(lcl_tuning_set(&device, "portable=1"));
    assert_int_equal(lcl_tuned_abilities(&device, SCHEDULE_AUTO), 0);

    Entry uneven[EVERY_OPERATION_COUNT];
    for (int i = 0; i < EVERY_OPERATION_COUNT; i++) {
        uneven[i] = EVERY_OPERATION[i];
        uneven[i].width += uneven[i].width == 16 ? 8 : 0;
    }
    Model *model;
    assert_ok(
        lcl_model_read(saved_model(random_listed_model(uneven, EVERY_OPERATION_COUNT)), &model));
    assert_int_equal(lcl_implementation_for(device.abilities, &model->topology)->needs,
                     ABILITY_HALVES);
    lcl_model_free(model);
    static const LevelShape VERSION_1[] = {{8, 0, 0}, {16, 0, 0}, {0}};
    assert_ok(lcl_model_read(saved_model(random_model(VERSION_1, 1)), &model));
    assert_that(lcl_implementation_for(device.abilities, &model->topology) == PORTABLE);
    lcl_model_free(model);
    for (int quality = 0; quality < 3; quality++) {
        assert_ok(lcl_model_built_in(quality, &model));
        for (const Implementation *own = lcl_implementations; own <= PORTABLE; own++)
            assert_that(lcl_implementation_for(own->needs, &model->topology) == own);
        lcl_model_free(model);
    }
}

typedef struct Cache {
    char folder[512], *usual;
} Cache;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void forget_cache(void *resource)
{
    Cache *cache = resource;
    nftw(cache->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    if (cache->usual)
        setenv("LOBECL_CACHE_DIR", cache->usual, 1);
    else
        unsetenv("LOBECL_CACHE_DIR");
    free(cache->usual);
}

/* Verdicts go to a folder of their own until everything is released. */
static void use_empty_cache(void)
{
    const char *usual = getenv("LOBECL_CACHE_DIR"), *temporary = getenv("TMPDIR");
    Cache *cache = test_memory(sizeof *cache);
    snprintf(cache->folder, sizeof cache->folder, "%s/lobecl-XXXXXX",
             temporary ? temporary : "/tmp");
    assert_that(mkdtemp(cache->folder));
    cache->usual = usual ? strdup(usual) : NULL;
    release_later(forget_cache, cache);
    setenv("LOBECL_CACHE_DIR", cache->folder, 1);
}

static const Implementation *choice_for_fast(bool spoils_a_weight)
{
    lobecl_filter *filter = filter_with_inputs("auto", "auto quality=fast", (Size){20, 9}, NOISY);
    unsetenv("LOBECL_TUNING");
    Model *model;
    assert_ok(lcl_model_built_in(QUALITY_FAST, &model));
    filter->denoiser.model = model;
    const Implementation *unit = lcl_implementation_for(ABILITY_PLAIN_UNIT, NULL);
    assert_ok(lcl_model_prepare(model, unit));
    /* The last weight of the last convolution, as a unit with another layout might misplace it. */
    int index = model->topology.count - 1;
    while (model->topology.operations[index].kind != OPERATION_CONVOLVE)
        index--;
    const Reordered *last = &model->reordered[unit - lcl_implementations][index];
    if (spoils_a_weight)
        ((uint16_t *)(last->weights + last->count))[-1] = lcl_float_to_half(0.25F);
    run_filter(filter);
    return used_by(filter);
}

static void a_wrong_one_is_not_used_nor_tried_again(void **state)
{
    (void)state;
    use_empty_cache();
    give_abilities(ABILITY_PLAIN_UNIT | ABILITY_HALVES);
    assert_int_equal(lcl_expected_implementation(device_in_use(), SCHEDULE_AUTO)->needs,
                     ABILITY_PLAIN_UNIT);
    assert_int_equal(choice_for_fast(true)->needs, ABILITY_HALVES);
    assert_int_equal(choice_for_fast(false)->needs, ABILITY_HALVES);
    assert_int_equal(lcl_expected_implementation(device_in_use(), SCHEDULE_AUTO)->needs,
                     ABILITY_HALVES);
}

static void a_right_one_is_not_checked_again(void **state)
{
    (void)state;
    use_empty_cache();
    give_abilities(ABILITY_PLAIN_UNIT);
    assert_int_equal(choice_for_fast(false)->needs, ABILITY_PLAIN_UNIT);
    assert_int_equal(choice_for_fast(true)->needs, ABILITY_PLAIN_UNIT);
}

static void one_that_does_not_build_gives_way_on_the_same_device(void **state)
{
    (void)state;
    use_empty_cache();
    const Device *device = device_in_use();
    give_abilities(device->abilities & ABILITY_RDNA3 ? ABILITY_AMPERE : ABILITY_RDNA3);
    assert_that(choice_for_fast(false) == PORTABLE);
    assert_that(device_in_use() == device && !was_warned("trying"));
}

int test_implementations(void)
{
    const struct CMUnitTest tests[] = {TEST(each_matches_the_twins),
                                       TEST(each_gives_the_portable_picture),
                                       TEST(the_tuning_and_the_widths_rule_some_out),
                                       TEST(a_wrong_one_is_not_used_nor_tried_again),
                                       TEST(a_right_one_is_not_checked_again),
                                       TEST(one_that_does_not_build_gives_way_on_the_same_device)};
    return cmocka_run_group_tests_name("implementations", tests, NULL, NULL);
}
