/* Frames that are larger than the memory allowed. */
#include "check/denoise.h"
#include "check/scene.h"
#include "graph/tiling.h"
#include "groups.h"

#include <lobecl/lobecl_subframes.h>
#include <lobecl/lobecl_upsample.h>
#include <string.h>

/* One half is a thousand times brighter, and a few pixels are NaN. */
static Frame large_frame(int width, int height)
{
    const Shot shot = usual_shot(width, height);
    const Frame frame = render_shot(&shot);
    const Raster color = frame.passes[ROLE_COLOR];
    add_noise(color, 0.5);
    FOR_PIXELS (color, x, y)
        set_vector(color, x, y,
                   scaled(vector_of(color, x, y), x % 37 == 5 && y % 41 == 7 ? NAN
                                                  : 2 * x < width            ? 1
                                                                             : 1000));
    return frame;
}

typedef struct Outputs {
    Raster color, weights, layer;
    lobecl_run_info run;
} Outputs;

/* In place. */
static Outputs run_within(const Frame *given, const char *recipe, double bytes, bool has_layer)
{
    Frame frame = *given;
    Outputs outputs = {.color = frame.passes[ROLE_COLOR] =
                           mapped_raster(given->passes[ROLE_COLOR], 1, 0),
                       .layer = mapped_raster(given->passes[ROLE_ALBEDO], 1, 0)};
    describe("%s within %.0f bytes", recipe, bytes);
    lobecl_filter *filter = make_filter(&frame, recipe);
    const lobecl_layout layout = layout_of(outputs.color), rgb = layout_of(outputs.layer);
    assert_ok(lobecl_filter_set_number(filter, "max-memory", bytes));
    assert_ok(lobecl_filter_output(filter, "color", outputs.color.values, &layout));
    outputs.weights = bind_output(filter, "weight", &frame, 1);
    for (size_t i = 0; has_layer && i < 2; i++) {
        float *values = i ? outputs.layer.values : mapped_raster(outputs.layer, 2, 0).values;
        assert_ok(lobecl_filter_layer(filter, i, values, &rgb, values, &rgb));
    }
    run_filter(filter);
    outputs.run = *lobecl_filter_last_run(filter);
    return outputs;
}

static void check(const Frame *frame, const char *recipe, double share, bool has_layer)
{
    const Outputs whole = run_within(frame, recipe, 0x1p40, has_layer);
    const double bytes = share * (double)whole.run.peak_bytes;
    const Outputs tiled = run_within(frame, recipe, bytes, has_layer);
    assert_at_most((double)tiled.run.peak_bytes, bytes);
    assert_that(!was_warned("faint seams"));
    /* A tile's rays are rounded anew, which sharp lobes feel. */
    const double rounding = uses_lobes(recipe) ? 2e-3 : 2e-5;
    assert_at_most(worst_difference(tiled.color, whole.color, 1e-3), rounding);
    assert_at_most(worst_difference(tiled.weights, whole.weights, 1), rounding);
    assert_at_most(worst_difference(tiled.layer, whole.layer, 1e-3), 2e-5);
    assert_at_least((double)whole.run.bad_pixels, 1);
    assert_int_equal(tiled.run.bad_pixels, whole.run.bad_pixels);
}

static void classic_filters_leave_no_seams(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {
        "geometry fireflies=spread", "distribution smoother=nlmeans",
        "gaussian sigma-spatial=6",  "svgf iterations=4",
        "statmc radius=5",           NULL};
    FOR_RECIPES (RECIPES, recipe) {
        Frame frame = large_frame(301, 263);
        split_light(&frame);
        check(&frame, *recipe, 0.25, false);
        release_everything();
    }
}

static void no_listed_filter_leaves_seams(void **state)
{
    (void)state;
    for (size_t i = 0; lobecl_filter_at(i); i++) {
        Frame frame = i % 2 ? large_frame(2503, 33) : large_frame(33, 2503);
        split_light(&frame);
        check(&frame, lobecl_filter_at(i)->name, 0.6, false);
        release_everything();
    }
}

static void networks_leave_no_seams(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"auto quality=fast", "auto fireflies=spread",
                                          "auto quality=high", NULL};
    FOR_RECIPES (RECIPES, recipe) {
        const Frame wide = large_frame(2503, 45), tall = large_frame(33, 2503);
        check(&wide, *recipe, 0.6, false);
        check(&tall, *recipe, 0.6, false);
        release_everything();
    }
}

static void layers_and_alpha_go_in_tiles_too(void **state)
{
    (void)state;
    Frame frame = large_frame(2503, 40);
    frame.passes[ROLE_COLOR] = with_channels(frame.passes[ROLE_COLOR], 4);
    FOR_PIXELS (frame, x, y)
        pixel_of(frame.passes[ROLE_COLOR], x, y)[3] = (float)random_between(0, 1);
    check(&frame, "distribution alpha=filter", 0.3, true);
    check(&frame, "auto alpha=filter", 0.6, true);
}

static void clumps_of_nan_are_mended_alike(void **state)
{
    (void)state;
    const Frame frame = large_frame(900, 70);
    FOR_PIXELS (frame, x, y)
        if (x % 70 > 10)
            set_grey(frame.passes[ROLE_COLOR], x, y, NAN);
    check(&frame, "geometry", 0.25, false);
}

static void destroy_upsampler(void *upsampler)
{
    lobecl_upsampler_destroy(upsampler);
}

/* The small frame has only its own albedo, so the other guides are shrunk. */
static Outputs upsample_within(const Frame *small, const Frame *large, const char *filter,
                               const char *denoise, double bytes)
{
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(shared_context(), filter, &upsampler));
    release_later(destroy_upsampler, upsampler);
    describe("%dx%d to %dx%d within %.0f bytes", small->width, small->height, large->width,
             large->height, bytes);
    assert_ok(lobecl_upsampler_set(upsampler, "denoise", denoise));
    assert_ok(lobecl_upsampler_set_number(upsampler, "max-memory", bytes));
    for (Role role = ROLE_COLOR; role <= ROLE_DEPTH; role++) {
        const lobecl_layout low = layout_of(small->passes[role]),
                            high = layout_of(large->passes[role]);
        if (role <= ROLE_ALBEDO)
            assert_ok(lobecl_upsampler_input(upsampler, lcl_role_name(role),
                                             small->passes[role].values, &low));
        if (role >= ROLE_ALBEDO)
            assert_ok(lobecl_upsampler_guide(upsampler, lcl_role_name(role),
                                             large->passes[role].values, &high));
    }
    Outputs outputs = {.color = filled_raster(large->width, large->height, 3, NAN),
                       .weights = filled_raster(large->width, large->height, 1, NAN)};
    const lobecl_layout rgb = layout_of(outputs.color), grey = layout_of(outputs.weights);
    const lobecl_layout low = layout_of(small->passes[ROLE_COLOR]);
    assert_ok(
        lobecl_upsampler_input(upsampler, "emission", small->passes[ROLE_EMISSION].values, &low));
    assert_ok(
        lobecl_upsampler_guide(upsampler, "emission", large->passes[ROLE_EMISSION].values, &rgb));
    assert_ok(lobecl_upsampler_output(upsampler, "color", outputs.color.values, &rgb));
    assert_ok(lobecl_upsampler_output(upsampler, "reshade-mask", outputs.weights.values, &grey));
    assert_ok(bytes > 1e9 ? lobecl_upsampler_run(upsampler) : lobecl_upsampler_start(upsampler));
    if (bytes <= 1e9)
        assert_ok(lobecl_upsampler_finish(upsampler));
    outputs.run = *lobecl_upsampler_last_run(upsampler)->enlarging;
    return outputs;
}

static void upsampling_leaves_no_seams(void **state)
{
    (void)state;
    static const struct {
        int small[2], large[2];
        const char *denoise;
        double share;
    } CASES[] = {{{250, 200}, {500, 400}, "off", 0.3},
                 {{301, 233}, {509, 431}, "off", 0.3},
                 {{400, 330}, {400, 330}, "off", 0.3},
                 {{300, 9}, {2311, 70}, "off", 0.5},
                 {{4000, 20}, {7999, 41}, "auto", 0.45}};
    for (size_t run = 0; run < 2 * COUNT_OF(CASES); run++) {
        const size_t i = run / 2;
        const char *filter = run % 2 ? "auto" : "distribution";
        const Frame small = large_frame(CASES[i].small[0], CASES[i].small[1]);
        const Frame large = large_frame(CASES[i].large[0], CASES[i].large[1]);
        const Outputs whole = upsample_within(&small, &large, filter, CASES[i].denoise, 0x1p40);
        const double bytes = CASES[i].share * (double)whole.run.peak_bytes;
        const Outputs tiled = upsample_within(&small, &large, filter, CASES[i].denoise, bytes);
        assert_at_most((double)tiled.run.peak_bytes, bytes);
        assert_at_most(worst_difference(tiled.color, whole.color, 1e-3), 2e-5);
        assert_at_most(rms_difference(tiled.weights, whole.weights), 0);
        assert_int_equal(tiled.run.bad_pixels, whole.run.bad_pixels);
        release_everything();
    }
}

/* A run that does not wait keeps the colours on the device. */
static void emission_is_subtracted_alike_on_the_device(void **state)
{
    (void)state;
    Frame frames[2] = {large_frame(150, 100), large_frame(300, 200)};
    for (Frame *frame = frames; frame < frames + 2; frame++) {
        frame->passes[ROLE_EMISSION] = filled_raster(frame->width, frame->height, 3, 0.5);
        frame->passes[ROLE_COLOR] = mapped_raster(frame->passes[ROLE_COLOR], 1, 0.5);
    }
    const Outputs waited = upsample_within(&frames[0], &frames[1], "geometry", "auto", 0x1p40);
    const Outputs started = upsample_within(&frames[0], &frames[1], "geometry", "auto", 1e9);
    assert_at_most(worst_difference(started.color, waited.color, 1e-3), 2e-5);
}

/* Each small frame takes another of each 2x2 large pixels. The last frame is first
 * remembered too if `remembers_all`. Its light is then taken away, to show that it is not read
 * again. */
static Outputs refine_within(const Frame *large, double bytes, bool remembers_all)
{
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(shared_context(), "auto", &upsampler));
    release_later(destroy_upsampler, upsampler);
    assert_ok(lobecl_upsampler_set(upsampler, "quality", "fast"));
    assert_ok(lobecl_upsampler_set_number(upsampler, "max-memory", bytes));
    Outputs outputs = {.color = filled_raster(large->width, large->height, 3, NAN)};
    const Raster motion = filled_raster(large->width / 2, large->height / 2, 2, 0.1F);
    const lobecl_layout rgb = layout_of(outputs.color), vectors = layout_of(motion);
    assert_ok(lobecl_upsampler_output(upsampler, "color", outputs.color.values, &rgb));
    assert_ok(lobecl_upsampler_input(upsampler, "motion", motion.values, &vectors));
    for (int number = 0; number < 3; number++) {
        for (Role role = ROLE_COLOR; role <= ROLE_ALBEDO; role++) {
            const Raster small = filled_raster(motion.width, motion.height, 3, 0);
            FOR_PIXELS (small, x, y)
                set_vector(small, x, y,
                           vector_of(large->passes[role], 2 * x + number % 2, 2 * y + number / 2));
            const lobecl_layout layout = layout_of(small);
            assert_ok(
                lobecl_upsampler_input(upsampler, lcl_role_name(role), small.values, &layout));
        }
        assert_ok(
            lobecl_upsampler_guide(upsampler, "albedo", large->passes[ROLE_ALBEDO].values, &rgb));
        if (number < 2 || remembers_all)
            assert_ok(lobecl_upsampler_remember(upsampler, number));
    }
    if (remembers_all) {
        const Raster black = filled_raster(motion.width, motion.height, 3, 0);
        const lobecl_layout layout = layout_of(black);
        assert_ok(lobecl_upsampler_input(upsampler, "color", black.values, &layout));
    }
    assert_ok(lobecl_upsampler_run_frame(upsampler, 2));
    outputs.run = *lobecl_upsampler_last_run(upsampler)->enlarging;
    const lobecl_step_info *step, *last = NULL;
    for (size_t i = 0; (step = lobecl_upsampler_step_at(upsampler, i)); i++)
        last = step;
    assert_that(last && strcmp(last->name, "refine") == 0);
    if (remembers_all) {
        /* A second run must read the inputs afresh. */
        const Raster again = filled_raster(large->width, large->height, 3, NAN);
        assert_ok(lobecl_upsampler_output(upsampler, "color", again.values, &rgb));
        assert_ok(lobecl_upsampler_run_frame(upsampler, 2));
        assert_at_most(worst_difference(again, filled_raster(large->width, large->height, 3, 0), 1),
                       1e-6);
    }
    return outputs;
}

static void jittered_frames_leave_no_seams(void **state)
{
    (void)state;
    const Frame large = large_frame(3000, 60);
    const Outputs whole = refine_within(&large, 0x1p40, false);
    const double bytes = 0.6 * (double)whole.run.peak_bytes;
    const Outputs tiled = refine_within(&large, bytes, false);
    assert_at_most((double)tiled.run.peak_bytes, bytes);
    assert_at_most(worst_difference(tiled.color, whole.color, 1e-3), 2e-5);
}

static void a_remembered_jittered_frame_is_denoised_once(void **state)
{
    (void)state;
    const Frame large = large_frame(200, 60);
    const Outputs direct = refine_within(&large, 0x1p40, false);
    assert_at_most(worst_difference(refine_within(&large, 0x1p40, true).color, direct.color, 1e-3),
                   0);
}

static void destroy_accumulator(void *accumulator)
{
    lobecl_accumulator_destroy(accumulator);
}

static int cancel_late(void *user, double share)
{
    (void)user;
    return share > 0.9;
}

/* Its outputs are the mean colour, its variance and the mean depth. */
static Outputs accumulate_within(const Frame frames[3], const char *max_memory, bool is_tiled)
{
    lobecl_sampling sampling = lobecl_usual_sampling(2);
    sampling.pixel_filter = "mitchell";
    lobecl_accumulator *sum;
    assert_ok(lobecl_accumulator_create(shared_context(), &sampling, &sum));
    release_later(destroy_accumulator, sum);
    assert_ok(lobecl_accumulator_set(sum, "max-memory", max_memory));
    for (uint32_t i = 0; i < 3; i++) {
        for (Role role = ROLE_COLOR; role <= ROLE_DEPTH; role++) {
            const lobecl_layout layout = layout_of(frames[i].passes[role]);
            assert_ok(lobecl_accumulator_input(sum, lcl_role_name(role),
                                               frames[i].passes[role].values, &layout));
        }
        if (is_tiled) {
            assert_ok(lobecl_accumulator_set_progress(sum, cancel_late, NULL));
            assert_int_equal(lobecl_accumulator_add(sum, i), LOBECL_ERROR_CANCELLED);
            assert_ok(lobecl_accumulator_set_progress(sum, NULL, NULL));
        }
        assert_ok(lobecl_accumulator_start(sum, i));
        assert_ok(lobecl_accumulator_finish(sum));
    }
    const Outputs outputs = {mapped_raster(frames->passes[ROLE_ALBEDO], 0, 0),
                             mapped_raster(frames->passes[ROLE_ALBEDO], 0, 0),
                             mapped_raster(frames->passes[ROLE_DEPTH], 0, 0),
                             *lobecl_accumulator_describe(sum)->last_run};
    const lobecl_layout rgb = layout_of(outputs.color), grey = layout_of(outputs.layer);
    assert_ok(lobecl_accumulator_read(sum, "color", outputs.color.values, &rgb));
    assert_ok(lobecl_accumulator_read(sum, "variance", outputs.weights.values, &rgb));
    assert_ok(lobecl_accumulator_read(sum, "depth", outputs.layer.values, &grey));
    return outputs;
}

static void accumulation_leaves_no_seams(void **state)
{
    (void)state;
    const Frame frames[3] = {large_frame(401, 303), large_frame(401, 303), large_frame(401, 303)};
    const Outputs whole = accumulate_within(frames, "auto", false),
                  tiled = accumulate_within(frames, "2M", true);
    assert_at_least((double)whole.run.peak_bytes, 8 << 20);
    assert_at_most((double)tiled.run.peak_bytes, 2 << 20);
    assert_at_most(worst_difference(tiled.color, whole.color, 1e-3), 0);
    assert_at_most(worst_difference(tiled.weights, whole.weights, 1e-3), 0);
    assert_at_most(worst_difference(tiled.layer, whole.layer, 1e-3), 0);
    assert_at_least((double)whole.run.bad_pixels, 1);
    assert_int_equal(tiled.run.bad_pixels, whole.run.bad_pixels);
}

static void a_halo_that_does_not_fit_is_shortened(void **state)
{
    (void)state;
    const Frame frame = large_frame(400, 400);
    const Outputs whole = run_within(&frame, "auto", 0x1p40, false);
    /* The network's weights take half of this. */
    const double bytes = 0.33 * (double)whole.run.peak_bytes;
    const Outputs tiled = run_within(&frame, "auto", bytes, false);
    assert_at_most((double)tiled.run.peak_bytes, bytes);
    assert_true(was_warned("halo of only"));
    const double level = mean_in(whole.color, (Region){0, 0, 400, 400});
    assert_between(rms_difference(tiled.color, whole.color) / level, 1e-6, 5e-3);
}

static void small_tiles_do_not_multiply_the_work(void **state)
{
    (void)state;
    const Halo halo = {.full = 384, .seamless = 352, .ample = 128, .least = 32, .alignment = 32};
    int previous = halo.least;
    for (int side = 160; side < 2900; side += 7) {
        Tiling tiling = lcl_tiling_none(3840, 2160);
        assert_true(lcl_tiling_choose(&halo, side * side, &tiling));
        double pixels = 0;
        for (int i = 0; i < lcl_tile_count(&tiling); i++)
            pixels += lcl_tile_at(&tiling, i).read.width * lcl_tile_at(&tiling, i).read.height;
        assert_at_most(pixels / (3840 * 2160), tiling.halo > halo.ample ? 2 : 4);
        assert_at_least(tiling.halo, side < 600 ? previous : fmax(previous, halo.ample));
        previous = tiling.halo;
    }
    assert_int_equal(previous, halo.full);
}

static void an_ample_halo_shows_no_seams(void **state)
{
    (void)state;
    const Frame frame = large_frame(2503, 45);
    const Outputs whole = run_within(&frame, "auto quality=high", 0x1p40, false);
    /* The weights take up to a quarter, however small the tiles are. */
    const double bytes = 0.4 * (double)whole.run.peak_bytes;
    const Outputs tiled = run_within(&frame, "auto quality=high", bytes, false);
    assert_that(!was_warned("faint seams"));
    assert_between(worst_difference(tiled.color, whole.color, 1e-3), 1e-9, 1.0 / 255);
}

static void slow_tiles_are_named(void **state)
{
    (void)state;
    const Frame frame = large_frame(400, 400);
    (void)run_within(&frame, "gaussian sigma-spatial=9", 3 << 20, false);
    assert_true(was_warned("times the work"));
}

static void too_little_memory_is_named(void **state)
{
    (void)state;
    const Frame frame = large_frame(400, 400);
    lobecl_filter *filter = make_filter(&frame, "auto max-memory=2M");
    bind_output(filter, "color", &frame, 3);
    assert_int_equal(lobecl_filter_run(filter), LOBECL_ERROR_LIMIT);
}

int test_tiles(void)
{
    const struct CMUnitTest tests[] = {TEST(classic_filters_leave_no_seams),
                                       TEST(networks_leave_no_seams),
                                       TEST(no_listed_filter_leaves_seams),
                                       TEST(upsampling_leaves_no_seams),
                                       TEST(emission_is_subtracted_alike_on_the_device),
                                       TEST(jittered_frames_leave_no_seams),
                                       TEST(a_remembered_jittered_frame_is_denoised_once),
                                       TEST(accumulation_leaves_no_seams),
                                       TEST(layers_and_alpha_go_in_tiles_too),
                                       TEST(a_halo_that_does_not_fit_is_shortened),
                                       TEST(small_tiles_do_not_multiply_the_work),
                                       TEST(an_ample_halo_shows_no_seams),
                                       TEST(slow_tiles_are_named),
                                       TEST(clumps_of_nan_are_mended_alike),
                                       TEST(too_little_memory_is_named)};
    return cmocka_run_group_tests_name("tiles", tests, NULL, NULL);
}
