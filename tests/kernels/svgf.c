/* SVGF's temporal half, and its fading. */
#include "check/denoise.h"
#include "check/scene.h"
#include "check/steps.h"
#include "groups.h"

#include <string.h>

enum { FRAMES = 5, LAST = FRAMES - 1 };

typedef enum Way { BY_VECTORS, BY_POSITIONS, STANDING_STILL, WAY_COUNT } Way;

typedef struct Sequence {
    Frame frames[FRAMES];
    Raster clean; /* the last frame without noise */
} Sequence;

static const double STEP = 0.07; /* of the eye, from frame to frame */

static Sequence make_sequence(int width, int height, Way way)
{
    Sequence sequence;
    Shot shot = usual_shot(width, height);
    for (Frame *frame = sequence.frames; frame < sequence.frames + FRAMES; frame++) {
        const Shot earlier = shot;
        shot.eye.x += way == STANDING_STILL ? 0 : STEP;
        *frame = render_shot(&shot);
        sequence.clean = mapped_raster(frame->passes[ROLE_COLOR], 1, 0);
        add_noise(frame->passes[ROLE_COLOR], 0.8);
        if (way == BY_VECTORS) {
            frame->passes[ROLE_MOTION] = filled_raster(width, height, 2, 0);
            put_motion(frame, &earlier, 0);
        }
    }
    return sequence;
}

/* Runs the frames from `first` on. `layer` gets half of the colour, unless it is NULL. */
static Raster run_from(lobecl_filter *filter, const Sequence *sequence, int first, Raster *layer)
{
    const Raster result = bind_output(filter, "color", &sequence->frames[0], 3);
    for (int number = first; number < FRAMES; number++) {
        const Frame *frame = &sequence->frames[number];
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const lobecl_layout layout = layout_of(frame->passes[role]);
            assert_ok(lobecl_filter_input(filter, lcl_role_name(role), frame->passes[role].values,
                                          &layout));
        }
        if (layer) {
            *layer = mapped_raster(frame->passes[ROLE_COLOR], 0.5, 0);
            const lobecl_layout layout = layout_of(*layer);
            assert_ok(
                lobecl_filter_layer(filter, 0, layer->values, &layout, layer->values, &layout));
        }
        assert_ok(number < LAST ? lobecl_filter_remember(filter, number)
                                : lobecl_filter_run_frame(filter, number));
    }
    return result;
}

static Raster last_frame(const Sequence *sequence, const char *recipe, int first)
{
    return run_from(make_filter(&sequence->frames[0], recipe), sequence, first, NULL);
}

static void kernels_match_their_twins(void **state)
{
    (void)state;
    for (Way way = 0; way < WAY_COUNT; way++) {
        const Sequence sequence = make_sequence(45, 30, way);
        describe("way %d", way);
        lobecl_filter *filter =
            make_filter(&sequence.frames[0], "svgf iterations=1 temporal-radius=4");
        const int *checked = watch_steps(&filter->executor, NULL);
        Raster layer;
        run_from(filter, &sequence, 0, way == BY_VECTORS ? &layer : NULL);
        assert_at_least(*checked, FRAMES * 6);
    }
}

static void a_history_lowers_the_error(void **state)
{
    (void)state;
    for (Way way = 0; way < WAY_COUNT; way++) {
        const Sequence sequence = make_sequence(120, 80, way);
        const double alone =
            rms_difference(denoised(&sequence.frames[LAST], "svgf"), sequence.clean);
        describe("way %d", way);
        assert_at_most(rms_difference(last_frame(&sequence, "svgf", 0), sequence.clean) / alone,
                       0.9);
        assert_false(was_warned("motion"));
    }
}

static void only_the_frames_within_the_radius_count(void **state)
{
    (void)state;
    const Sequence sequence = make_sequence(60, 40, BY_VECTORS);
    const Raster whole_run = last_frame(&sequence, "svgf temporal-radius=2", 0);
    assert_near(rms_difference(last_frame(&sequence, "svgf temporal-radius=2", 2), whole_run), 0,
                0);
    assert_at_least(rms_difference(last_frame(&sequence, "svgf temporal-radius=2", 3), whole_run),
                    1e-4);
    assert_near(rms_difference(last_frame(&sequence, "svgf", LAST),
                               denoised(&sequence.frames[LAST], "svgf")),
                0, 0);
}

/* Light lingers where the surface stays, as in the paper, and not where another comes into view. */
static void only_the_same_surface_keeps_its_history(void **state)
{
    (void)state;
    const Region region = {10, 60, 30, 75};
    for (int change = 0; change < 3; change++) {
        const Sequence sequence = make_sequence(120, 80, STANDING_STILL);
        for (const Frame *frame = sequence.frames; frame < sequence.frames + LAST; frame++) {
            for (int y = region.top; y < region.bottom; y++) {
                for (int x = region.left; x < region.right; x++) {
                    const Raster color = frame->passes[ROLE_COLOR];
                    set_vector(color, x, y, scaled(vector_of(color, x, y), 2));
                    *pixel_of(frame->passes[ROLE_DEPTH], x, y) *= change == 1 ? 0.5F : 1;
                    if (change == 2)
                        set_vector(frame->passes[ROLE_NORMAL], x, y, (Vector){1, 0, 0});
                }
            }
        }
        const double gain = mean_in(last_frame(&sequence, "svgf", 0), region) /
                            mean_in(denoised(&sequence.frames[LAST], "svgf"), region);
        describe("change %d", change);
        assert_near(gain, change ? 1 : 1.6, change ? 0.08 : 0.2);
    }
}

static void a_layer_takes_the_colours_history(void **state)
{
    (void)state;
    const Sequence sequence = make_sequence(60, 40, BY_VECTORS);
    Raster half;
    const Raster result =
        run_from(make_filter(&sequence.frames[0], "svgf fireflies=spread"), &sequence, 0, &half);
    assert_at_most(worst_difference(mapped_raster(half, 2, 0), result, 0.01), 1e-5);
}

static void count_reprojections(void *count, Executor *executor, int step, bool is_launched)
{
    *(int *)count += is_launched && strcmp(executor->graph.steps[step].name, "reproject") == 0;
}

static void tiles_give_what_the_whole_frames_do(void **state)
{
    (void)state;
    const Sequence sequence = make_sequence(1400, 24, BY_VECTORS);
    const char *recipe = "svgf iterations=2 temporal-radius=2";
    lobecl_filter *whole = make_filter(&sequence.frames[0], recipe);
    const Raster expected = run_from(whole, &sequence, 2, NULL);
    lobecl_filter *tiled = make_filter(&sequence.frames[0], recipe);
    assert_ok(lobecl_filter_set_number(tiled, "max-memory",
                                       0.3 * (double)lobecl_filter_last_run(whole)->peak_bytes));
    int launches = 0;
    tiled->executor.observer = count_reprojections;
    tiled->executor.observer_user = &launches;
    assert_at_most(worst_difference(run_from(tiled, &sequence, 2, NULL), expected, 0.01), 2e-5);
    assert_at_least(launches, 2 * 3); /* tiles times frames */
}

static void it_fades_out_as_noise_falls(void **state)
{
    (void)state;
    const Shot shot = usual_shot(120, 80);
    const Frame frame = render_shot(&shot);
    /* Shadows, which no guide shows. */
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (color, x, y)
        set_vector(color, x, y, scaled(vector_of(color, x, y), x > 60 && x % 6 < 2 ? 0.4 : 1));
    const Raster clean = mapped_raster(color, 1, 0);
    add_noise(color, 0.02);
    const double noise = rms_difference(color, clean);
    assert_at_least(rms_difference(denoised(&frame, "svgf fade=off"), clean), noise);
    assert_at_most(rms_difference(denoised(&frame, "svgf"), clean), noise);
}

int test_svgf(void)
{
    const struct CMUnitTest tests[] = {TEST(kernels_match_their_twins),
                                       TEST(a_history_lowers_the_error),
                                       TEST(only_the_frames_within_the_radius_count),
                                       TEST(only_the_same_surface_keeps_its_history),
                                       TEST(it_fades_out_as_noise_falls),
                                       TEST(a_layer_takes_the_colours_history),
                                       TEST(tiles_give_what_the_whole_frames_do)};
    return cmocka_run_group_tests_name("svgf", tests, NULL, NULL);
}
