/* Choosing a network, and what is made of a damaged one. */
#include "check/models.h"
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"
#include "net/model.h"

#include <stdio.h>
#include <string.h>

static const LevelShape SMALL[] = {{8, 1, 0}, {8, 0, 0}, {0}};
enum { SMALL_HEADER = LIST_OFFSET + 2 * BYTES_A_LEVEL };

/* One filter that is kept from run to run. */
typedef struct Kept {
    Frame frame;
    lobecl_filter *filter;
    Raster output;
} Kept;

static Kept kept_filter(void)
{
    const Shot shot = usual_shot(37, 21);
    Kept kept = {.frame = render_shot(&shot)};
    add_noise(kept.frame.passes[ROLE_COLOR], 0.4);
    kept.filter = make_filter(&kept.frame, "auto");
    kept.output = bind_output(kept.filter, "color", &kept.frame, 3);
    return kept;
}

static Raster result_after(const Kept *kept, const char *key, const char *value)
{
    assert_ok(lobecl_filter_set(kept->filter, key, value));
    run_filter(kept->filter);
    return mapped_raster(kept->output, 1, 0);
}

#define assert_same(a, b) assert_near(rms_difference(a, b), 0, 0)
#define assert_different(a, b) assert_at_least(rms_difference(a, b), 1e-4)

static void the_shipped_weights_are_under_three_megabytes(void **state)
{
    (void)state;
    size_t bytes = shipped_model("temporal").size + shipped_model("upsampler").size;
    FOR_RECIPES (QUALITIES, quality)
        bytes += shipped_model(*quality).size;
    assert_between(bytes, 1, 3e6 - 1);
}

static void a_copy_of_a_shipped_file_equals_its_quality(void **state)
{
    (void)state;
    const Kept kept = kept_filter();
    FOR_RECIPES (QUALITIES, quality)
        assert_same(result_after(&kept, "model", saved_model(shipped_model(*quality))),
                    denoised(&kept.frame, "auto quality=%s", *quality));
}

static void a_change_of_quality_takes_effect(void **state)
{
    (void)state;
    const Kept kept = kept_filter();
    Raster previous = result_after(&kept, "fireflies", "off");
    assert_same(previous, denoised(&kept.frame, "auto quality=balanced"));
    FOR_RECIPES (QUALITIES, quality) {
        const Raster result = result_after(&kept, "quality", *quality);
        assert_same(result, denoised(&kept.frame, "auto quality=%s", *quality));
        assert_different(result, previous);
        previous = result;
    }
}

/* Models of one shape have buffers of the same sizes, which must not be taken for the same. */
static void a_change_of_model_takes_effect(void **state)
{
    (void)state;
    const Kept kept = kept_filter();
    const char *first = saved_model(random_model(SMALL, 1)),
               *second = saved_model(random_model(SMALL, 1));
    const Raster result = result_after(&kept, "model", first);
    assert_different(result_after(&kept, "model", second), result);
    assert_same(result_after(&kept, "model", first), result);

    assert_that(rename(second, first) == 0);
    assert_same(result_after(&kept, "quality", "fast"), result);
    assert_different(result_after(&kept, "model", first), result);
    assert_same(result_after(&kept, "model", "auto"), denoised(&kept.frame, "auto quality=fast"));
}

static void assert_one_line_about(const char *path)
{
    const char *message = lobecl_last_error();
    assert_that(strncmp(message, path, strlen(path)) == 0);
    assert_that(strlen(message) > strlen(path) + strlen(": ") && !strchr(message, '\n'));
}

static void assert_refused(const Kept *kept, const char *path, const char *cause)
{
    const lobecl_status status = lobecl_filter_set(kept->filter, "model", path);
    describe("expected '%s'; the last error is '%s'", cause, lobecl_last_error());
    assert_that(status == LOBECL_ERROR_FILE && strstr(lobecl_last_error(), cause));
    assert_one_line_about(path);
}

static void refuse_bad_headers(const Kept *kept, ModelFile sound)
{
    static const struct {
        size_t offset;
        uint32_t number;
        const char *cause;
    } FAULTS[] = {{0, 0, "not a lobecl model"},
                  {VERSION_OFFSET, 0, "version 0"},
                  {VERSION_OFFSET, 4, "version 4"},
                  {COUNT_OFFSET, 0, "0 levels"},
                  {COUNT_OFFSET, 7, "7 levels"},
                  {COUNT_OFFSET, UINT32_MAX, "4294967295 levels"},
                  {LIST_OFFSET, 0, "level 0 is 0 wide"},
                  {LIST_OFFSET, 12, "level 0 is 12 wide"},
                  {LIST_OFFSET, 72, "level 0 is 72 wide"},
                  {LIST_OFFSET + BYTES_A_LEVEL, 264, "level 1 is 264 wide"},
                  {LIST_OFFSET + BYTES_A_LEVEL, 0x80000000, "level 1 is 2147483648 wide"},
                  {LIST_OFFSET + BYTES_A_LEVEL, 256, "truncated"},
                  {LIST_OFFSET + 4, 9, "more than 8 blocks"},
                  {LIST_OFFSET + 8, 8, "more than 8 blocks"},
                  {LIST_OFFSET + 8, UINT32_MAX, "more than 8 blocks"}};
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const ModelFile file = resized_model(sound, sound.size);
        put_number(file, FAULTS[i].offset, FAULTS[i].number);
        assert_refused(kept, saved_model(file), FAULTS[i].cause);
    }
}

static void refuse_bad_operations(const Kept *kept)
{
    enum { NAME = 0, TYPE = 12, LEVEL = 24, WIDTH = 28, FIRST = 32, SECOND = 36, THIRD = 40 };
    static const struct {
        size_t operation, field;
        int32_t number;
        const char *cause;
    } FAULTS[] = {{3, NAME, 'x', "operation 3 is one that this lobecl does not have"},
                  {3, TYPE, 0, "3 (convolve): its type is not planes"},
                  {3, LEVEL, 6, "3 (convolve): its level is out of range"},
                  {3, LEVEL, -1, "3 (convolve): its level is out of range"},
                  {0, LEVEL, 1, "0 (meter): it is out of place"},
                  {8, LEVEL, 0, "8 (blend): its operands"},
                  {11, LEVEL, 1, "11 (blend): its level has too many"},
                  {13, LEVEL, 1, "13 (blend): it is out of place"},
                  {13, FIRST, 1, "13 (blend): its operands"},
                  {2, WIDTH, 72, "2 (embed): its width is not allowed"},
                  {4, WIDTH, 12, "4 (descend): its width is not allowed"},
                  {5, WIDTH, 8, "5 (pool): its width is not allowed"},
                  {3, WIDTH, 16, "3 (convolve): its operands"},
                  {3, FIRST, 3, "3 (convolve): its operands"},
                  {3, FIRST, -2, "3 (convolve): its operands"},
                  {3, FIRST, 1, "3 (convolve): its operands"},
                  {3, SECOND, 2, "3 (convolve): its operands"},
                  {5, SECOND, -1, "5 (pool): its operands"},
                  {10, SECOND, 2, "10 (ascend): its operands"},
                  {11, THIRD, 5, "11 (blend): its operands"}};
    const ModelFile sound = random_listed_model(EVERY_OPERATION, EVERY_OPERATION_COUNT);
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const ModelFile file = resized_model(sound, sound.size);
        put_number(file, LIST_OFFSET + FAULTS[i].operation * sizeof(Entry) + FAULTS[i].field,
                   (uint32_t)FAULTS[i].number);
        assert_refused(kept, saved_model(file), FAULTS[i].cause);
    }
    assert_refused(kept, saved_model(resized_model(sound, LIST_OFFSET + 50)), "truncated");
    assert_refused(kept, saved_model(resized_model(sound, sound.size + 1)), "too long");
    put_number(sound, COUNT_OFFSET, 97);
    assert_refused(kept, saved_model(sound), "97 operations");
}

static void refuse_bad_files(const Kept *kept)
{
    const ModelFile sound = random_model(SMALL, 1);
    const char *gone = saved_model(sound);
    assert_that(remove(gone) == 0);
    assert_refused(kept, gone, "No such file");
    assert_refused(kept, ".", "directory");
    assert_refused(kept, saved_model(resized_model(sound, 0)), "not a lobecl model");
    assert_refused(kept, saved_model(resized_model(sound, SMALL_HEADER - 1)), "truncated");
    assert_refused(kept, saved_model(resized_model(sound, sound.size - 1)), "truncated");
    assert_refused(kept, saved_model(resized_model(sound, sound.size + 1)), "too long");
    refuse_bad_headers(kept, sound);
    refuse_bad_operations(kept);

    /* NaN as the first weight, and minus infinity as the last. */
    for (int is_last = 0; is_last < 2; is_last++) {
        const ModelFile file = resized_model(sound, sound.size);
        put_number(file, is_last ? file.size - 4 : SMALL_HEADER, is_last ? 0xfc000000 : 0x7e00);
        assert_refused(kept, saved_model(file), "NaN or infinity");
    }
}

static void a_bad_file_is_named_and_changes_nothing(void **state)
{
    (void)state;
    const Kept kept = kept_filter();
    refuse_bad_files(&kept);
    assert_same(result_after(&kept, "split", "auto"), denoised(&kept.frame, "auto"));
    assert_same(result_after(&kept, "quality", "fast"), denoised(&kept.frame, "auto quality=fast"));
    const Raster own = result_after(&kept, "model", saved_model(random_model(SMALL, 1)));
    refuse_bad_files(&kept);
    assert_same(result_after(&kept, "quality", "high"), own);
}

static size_t random_below(size_t limit)
{
    return (size_t)random_between(0, (double)limit);
}

static ModelFile mutated(ModelFile file, size_t header)
{
    static const uint32_t NUMBERS[] = {0, 1, 2, 6, 7, 8, 9, 16, 64, 256, INT32_MAX, UINT32_MAX - 7};
    for (size_t left = 1 + random_below(3); left && file.size >= header; left--) {
        const size_t kind = random_below(5);
        if (kind == 0)
            put_number(file, 4 * random_below(header / 4),
                       NUMBERS[random_below(COUNT_OF(NUMBERS))]);
        else if (kind < 3)
            file.bytes[random_below(kind == 1 ? header : file.size)] ^= 1 + random_below(255);
        else
            file = resized_model(file, random_below(kind == 3 ? 128 : 2 * file.size));
    }
    return file;
}

/* Most of its worth is under the sanitizers. */
static void mutated_files_are_refused_or_sound(void **state)
{
    (void)state;
    enum { TRIALS = 1000 };
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        describe("trial %d", trial);
        const ModelFile file =
            trial % 2 ? mutated(random_model(SMALL, 1), SMALL_HEADER)
                      : mutated(random_listed_model(EVERY_OPERATION, EVERY_OPERATION_COUNT),
                                LIST_OFFSET + sizeof EVERY_OPERATION);
        const char *path = saved_model(file);
        Model *model = NULL;
        const lobecl_status status = lcl_model_read(path, &model);
        release_later(free, model);
        if (status == LOBECL_OK) {
            const Network *network = network_of(file);
            for (size_t i = 0; i < network->weight_count; i++)
                assert_that(isfinite(network->layers[0].rows[i]));
            accepted++;
        } else {
            assert_that(status == LOBECL_ERROR_FILE && !model);
            assert_one_line_about(path);
        }
        release_everything();
    }
    assert_between(accepted, 0.02 * TRIALS, 0.5 * TRIALS);
}

int test_models(void)
{
    const struct CMUnitTest tests[] = {TEST(the_shipped_weights_are_under_three_megabytes),
                                       TEST(a_copy_of_a_shipped_file_equals_its_quality),
                                       TEST(a_change_of_quality_takes_effect),
                                       TEST(a_change_of_model_takes_effect),
                                       TEST(a_bad_file_is_named_and_changes_nothing),
                                       TEST(mutated_files_are_refused_or_sound)};
    return cmocka_run_group_tests_name("models", tests, NULL, NULL);
}
