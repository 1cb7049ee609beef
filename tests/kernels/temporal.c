/* Frames that draw on their neighbours. */
#include "check/film.h"
#include "check/scene.h"
#include "groups.h"
#include <lobecl/lobecl_upsample.h>

static void neighbours_lower_the_error(void **state)
{
    (void)state;
    for (int channels = 0; channels <= 4; channels += 2) {
        const Film film = make_film(120, 0.1, channels);
        const Raster clean = film.clean[MIDDLE];
        const double alone = rms_difference(denoised(&film.frames[MIDDLE], "auto"), clean);
        assert_at_most(rms_difference(among(&film, "auto", MIDDLE), clean) / alone, 0.95);
        assert_false(was_warned("frames"));
    }
}

/* Of the middle frame over that frame filtered alone, in decibels. */
static double gain_of(const Film *film)
{
    const Raster clean = film->clean[MIDDLE];
    const double alone = rms_difference(denoised(&film->frames[MIDDLE], "auto"), clean);
    return 20 * log10(alone / rms_difference(among(film, "auto", MIDDLE), clean));
}

static void estimated_motion_gains_most_of_what_vectors_do(void **state)
{
    (void)state;
    Film film = make_film(160, 0.1, 4);
    const double by_vectors = gain_of(&film);
    assert_at_least(by_vectors, 0.5);
    drop_pass(&film, ROLE_MOTION);
    drop_pass(&film, ROLE_POSITION);
    assert_at_least(gain_of(&film), by_vectors * 2 / 3);
    assert_false(was_warned("motion"));
}

static void vectors_in_other_units_serve_as_well(void **state)
{
    (void)state;
    enum { WIDTH = 162, HEIGHT = 108 };
    /* With y up; of half a frame's shutter; and as parts of the frame's sides, around 0.5. */
    static const float UNITS[][3] = {
        {1, -1, 0}, {-0.5F, 0.5F, 0}, {-1.0F / WIDTH, 1.0F / HEIGHT, 0.5F}};
    Film film = make_film(WIDTH, 0.1, 2);
    const Raster expected = among(&film, "auto", MIDDLE);
    const double noise = rms_difference(expected, film.clean[MIDDLE]);
    for (size_t unit = 0; unit < COUNT_OF(UNITS); unit++) {
        Film other = film;
        for (int i = 0; i < FRAMES; i++) {
            const Raster motion = other.frames[i].passes[ROLE_MOTION] =
                mapped_raster(film.frames[i].passes[ROLE_MOTION], 1, 0);
            for (size_t k = 0; k < sample_count(motion); k++)
                motion.values[k] = motion.values[k] * UNITS[unit][k % 2] + UNITS[unit][2];
        }
        describe("unit %zu", unit);
        assert_at_most(rms_difference(among(&other, "auto", MIDDLE), film.clean[MIDDLE]),
                       1.02 * noise);
        assert_false(was_warned("motion"));
    }
}

static void vectors_of_another_shot_are_not_followed(void **state)
{
    (void)state;
    Film film = make_film(160, 0.1, 2);
    for (int i = 0; i < FRAMES; i++) {
        const Raster motion = film.frames[i].passes[ROLE_MOTION];
        FOR_PIXELS (motion, x, y) {
            pixel_of(motion, x, y)[0] = 4 * sinf(0.2F * (float)y);
            pixel_of(motion, x, y)[1] = 4 * cosf(0.2F * (float)x);
        }
    }
    assert_at_least(gain_of(&film), 0.3);
    assert_that(was_warned("do not match the frames"));
}

static void a_still_camera_flickers_half_as_much(void **state)
{
    (void)state;
    const Film film = make_film(96, 0, 4);
    const double alone =
        rms_difference(denoised(&film.frames[2], "auto"), denoised(&film.frames[3], "auto"));
    const Raster first = among(&film, "auto temporal-radius=2", 2);
    assert_at_most(rms_difference(first, among(&film, "auto temporal-radius=2", 3)) / alone, 0.5);
    assert_false(was_warned("motion"));
}

static void a_light_or_a_thing_in_other_frames_leaves_no_ghost(void **state)
{
    (void)state;
    const Region region = {10, 60, 30, 75};
    for (int is_thing = 0; is_thing < 2; is_thing++) {
        const Film film = make_film(120, 0, 4);
        for (int i = 0; i < FRAMES; i++) {
            FOR_PIXELS (film.frames[i], x, y) {
                if (i == MIDDLE || x < region.left || x >= region.right || y < region.top ||
                    y >= region.bottom)
                    continue;
                for (int channel = 0; channel < 3; channel++)
                    pixel_of(film.frames[i].passes[ROLE_COLOR], x, y)[channel] *=
                        is_thing ? 1.3F : 3;
                *pixel_of(film.frames[i].passes[ROLE_DEPTH], x, y) *= is_thing ? 0.5F : 1;
            }
        }
        const double alone = mean_in(denoised(&film.frames[MIDDLE], "auto"), region);
        assert_near(mean_in(among(&film, "auto", MIDDLE), region) / alone, 1, 0.06);
    }
}

static void a_flash_in_one_frame_keeps_its_light(void **state)
{
    (void)state;
    const struct {
        int side;
        float gain, least_kept;
    } flashes[] = {{4, 13, 0.97F}, {8, 4, 0.97F}, {32, 1.5F, 0.9F}};
    for (size_t i = 0; i < COUNT_OF(flashes); i++) {
        const Region region = {40, 40, 40 + flashes[i].side, 40 + flashes[i].side};
        const Film film = make_film(120, 0, 4);
        for (int y = region.top; y < region.bottom; y++)
            for (int x = 3 * region.left; x < 3 * region.right; x++)
                pixel_of(film.frames[MIDDLE].passes[ROLE_COLOR], 0, y)[x] *= flashes[i].gain;
        const double alone = mean_in(denoised(&film.frames[MIDDLE], "auto"), region);
        assert_at_least(mean_in(among(&film, "auto", MIDDLE), region) / alone,
                        flashes[i].least_kept);
    }
}

/* A noisy wall with a soft texture, which slides by `speed` pixels a frame within `moving`. It has
 * no motion vectors or positions. */
static Film make_wall(double speed, Region moving)
{
    enum { WIDTH = 144, HEIGHT = 96 };
    Film film = {0};
    for (int i = 0; i < FRAMES; i++) {
        Frame *frame = &film.frames[i];
        *frame = (Frame){.width = WIDTH,
                         .height = HEIGHT,
                         .camera = {.struct_size = sizeof(lobecl_camera), .fov_x = 40}};
        const Raster albedo = frame->passes[ROLE_ALBEDO] = filled_raster(WIDTH, HEIGHT, 3, 0);
        FOR_PIXELS (*frame, x, y) {
            const bool moves =
                x >= moving.left && x < moving.right && y >= moving.top && y < moving.bottom;
            const double across = x + (moves ? speed * (i - MIDDLE) : 0);
            const double grey = 0.4 + 0.1 * sin(0.7 * across + 2 * sin(0.3 * y)) +
                                0.05 * sin(0.31 * across - 0.5 * y);
            set_vector(albedo, x, y, (Vector){grey, grey, grey});
        }
        film.clean[i] = mapped_raster(albedo, 1, 0);
        add_noise(frame->passes[ROLE_COLOR] = mapped_raster(albedo, 1, 0), 0.8);
    }
    return film;
}

static const Region WHOLE_WALL = {0, 0, 144, 96};

static double error_in(Raster result, Raster clean, Region region)
{
    double sum = 0;
    for (int y = region.top; y < region.bottom; y++)
        for (int x = region.left; x < region.right; x++)
            sum += pow(*pixel_of(result, x, y) - *pixel_of(clean, x, y), 2);
    return sqrt(sum);
}

/* Of the middle frame, as a share of its error when it is filtered alone. */
static double error_left(const Film *film, Region region)
{
    const Raster clean = film->clean[MIDDLE];
    const double alone = error_in(denoised(&film->frames[MIDDLE], "auto"), clean, region);
    return error_in(among(film, "auto", MIDDLE), clean, region) / alone;
}

static void motion_without_vectors_does_no_harm(void **state)
{
    (void)state;
    const double speeds[] = {0.3, 0.5, 1, 2};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        const Film film = make_wall(speeds[i], WHOLE_WALL);
        assert_at_most(error_left(&film, WHOLE_WALL), 1.01);
    }
    const Region thing = {8, 8, 40, 40};
    Film film = make_wall(1, thing);
    double left_within = error_left(&film, thing);
    const Region beside = {112, 0, 144, 96};
    double left_beside = error_left(&film, beside);

    film = make_wall(0, WHOLE_WALL);
    assert_at_most(error_left(&film, WHOLE_WALL), 0.8);
    assert_false(was_warned("moves"));

    /* In so small a region the error is mostly that of the mean, which varies widely by chance. */
    enum { FILMS = 5 };
    for (int i = 1; i < FILMS; i++) {
        film = make_wall(1, thing);
        left_within += error_left(&film, thing);
        left_beside += error_left(&film, beside);
    }
    /* A plain mean of the frames has four times the error. */
    assert_at_most(left_within / FILMS, 1.1);
    assert_at_most(left_beside / FILMS, 0.9);
}

static double red_in(Raster raster, Region region)
{
    double sum = 0;
    for (int y = region.top; y < region.bottom; y++)
        for (int x = region.left; x < region.right; x++)
            sum += *pixel_of(raster, x, y);
    return sum;
}

static void a_faint_flash_keeps_as_much_as_in_a_single_frame(void **state)
{
    (void)state;
    const struct {
        Region region;
        float gains[3];
    } flashes[] = {{WHOLE_WALL, {1.1F, 1.1F, 1.1F}}, {WHOLE_WALL, {0.9F, 0.9F, 0.9F}},
                   {WHOLE_WALL, {1.15F, 1, 0.85F}},  {{60, 40, 84, 64}, {1.4F, 1.4F, 1.4F}},
                   {{60, 40, 68, 48}, {2, 2, 2}},    {{60, 40, 64, 44}, {4, 4, 4}}};
    for (size_t i = 0; i < COUNT_OF(flashes); i++) {
        const Region region = flashes[i].region;
        const Film film = make_wall(0, WHOLE_WALL);
        const Raster color = film.frames[MIDDLE].passes[ROLE_COLOR];
        double alone[2], together[2], given[2];
        for (int is_lit = 0; is_lit < 2; is_lit++) {
            for (int y = region.top; is_lit && y < region.bottom; y++)
                for (int x = 3 * region.left; x < 3 * region.right; x++)
                    pixel_of(color, 0, y)[x] *= flashes[i].gains[x % 3];
            given[is_lit] = red_in(color, region);
            alone[is_lit] = red_in(denoised(&film.frames[MIDDLE], "auto"), region);
            together[is_lit] = red_in(among(&film, "auto", MIDDLE), region);
        }
        describe("flash %zu", i);
        assert_at_least((together[1] - together[0]) / (given[1] - given[0]),
                        (alone[1] - alone[0]) / (given[1] - given[0]) - 0.1);
    }
}

static void assert_alone(const Film *film, const char *warning)
{
    const Raster alone = denoised(&film->frames[MIDDLE], "geometry");
    assert_at_most(worst_difference(among(film, "geometry", MIDDLE), alone, 0.01), 1e-6);
    assert_that(was_warned(warning));
}

static void frames_that_cannot_help_are_left_out_and_the_cause_is_named(void **state)
{
    (void)state;
    Film film = make_film(96, 0, 4);
    for (int i = 0; i < FRAMES; i++)
        film.frames[i].passes[ROLE_COLOR] = film.frames[0].passes[ROLE_COLOR];
    assert_alone(&film, "share their noise");

    film = make_film(96, 0.3, 4);
    for (int i = 0; i < FRAMES; i++)
        film.frames[i].passes[ROLE_MOTION] =
            mapped_raster(film.frames[i].passes[ROLE_MOTION], 0, 0);
    among(&film, "geometry", MIDDLE);
    assert_that(was_warned("positions are followed"));
    for (int i = 0; i < FRAMES; i++)
        film.frames[i].passes[ROLE_POSITION] = (Raster){0};
    among(&film, "geometry", MIDDLE);
    assert_that(was_warned("motion vectors are empty"));

    film = make_film(96, 0, 4);
    film.frames[MIDDLE].passes[ROLE_ROUGHNESS] = (Raster){0};
    assert_alone(&film, "other passes");
}

static void detail_is_not_taken_for_shared_noise(void **state)
{
    (void)state;
    Film film = make_film(96, 0, 4);
    for (int i = 0; i < FRAMES; i++)
        add_noise(film.frames[i].passes[ROLE_COLOR] = mapped_raster(film.clean[i], 1, 0), 0.01);
    for (int has_guides = 1; has_guides >= 0; has_guides--) {
        among(&film, "geometry", MIDDLE);
        assert_false(was_warned("share their noise"));
        drop_pass(&film, ROLE_ALBEDO);
        drop_pass(&film, ROLE_NORMAL);
    }
}

static void nothing_crosses_a_cut(void **state)
{
    (void)state;
    const Film film = make_film(96, 0, 4);
    const Raster color = film.frames[MIDDLE].passes[ROLE_COLOR],
                 upright = mapped_raster(color, 1, 0);
    FOR_PIXELS (color, x, y)
        set_vector(color, x, y, vector_of(upright, x, color.height - 1 - y));
    assert_alone(&film, "");
}

static void layers_still_add_up(void **state)
{
    (void)state;
    const Film film = make_film(64, 0.1, 4);
    lobecl_filter *filter = make_filter(&film.frames[0], "distribution");
    const Raster result = bind_output(filter, "color", &film.frames[0], 3);
    Raster half = {0};
    for (int i = 0; i < FRAMES; i++) {
        half = mapped_raster(film.frames[i].passes[ROLE_COLOR], 0.5, 0);
        const lobecl_layout layout = layout_of(half);
        bind_frame(filter, &film.frames[i]);
        assert_ok(lobecl_filter_layer(filter, 0, half.values, &layout, half.values, &layout));
        assert_ok(lobecl_filter_run_frame(filter, i));
    }
    assert_at_most(worst_difference(mapped_raster(half, 2, 0), result, 0.01), 1e-5);
    assert_at_least(
        worst_difference(result, denoised(&film.frames[FRAMES - 1], "distribution"), 0.01), 0.01);
}

static void destroy_upsampler(void *upsampler)
{
    lobecl_upsampler_destroy(upsampler);
}

static void upsampled_frames_gain_too(void **state)
{
    (void)state;
    const Film small = make_film(60, 0, 4), large = make_film(120, 0, 0);
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(shared_context(), "geometry", &upsampler));
    release_later(destroy_upsampler, upsampler);
    const Raster result = mapped_raster(large.clean[0], 0, 0);
    const lobecl_layout layout = layout_of(result), low = layout_of(small.clean[0]);
    assert_ok(lobecl_upsampler_output(upsampler, "color", result.values, &layout));
    assert_ok(lobecl_upsampler_guide(upsampler, "albedo",
                                     large.frames[0].passes[ROLE_ALBEDO].values, &layout));
    assert_ok(lobecl_upsampler_guide(upsampler, "normal",
                                     large.frames[0].passes[ROLE_NORMAL].values, &layout));
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(lobecl_upsampler_input(upsampler, "color",
                                         small.frames[i].passes[ROLE_COLOR].values, &low));
        assert_ok(i < FRAMES - 1 ? lobecl_upsampler_remember(upsampler, i)
                                 : lobecl_upsampler_run_frame(upsampler, i));
    }
    const double together = rms_difference(result, large.clean[0]);
    lobecl_upsampler_forget(upsampler);
    assert_ok(lobecl_upsampler_run_frame(upsampler, FRAMES - 1));
    assert_at_most(together / rms_difference(result, large.clean[0]), 0.9);
}

static int cancel_late(void *user, double share)
{
    (void)user;
    return share > 0.5;
}

static void a_cancelled_frame_is_read_afresh(void **state)
{
    (void)state;
    const Film film = make_film(60, 0, 4);
    const Frame *first = &film.frames[0], *second = &film.frames[1];
    lobecl_filter *filter = make_filter(first, "geometry");
    bind_frame(filter, first);
    const Raster result = bind_output(filter, "color", first, 3);
    assert_ok(lobecl_filter_set_progress(filter, cancel_late, NULL));
    assert_that(lobecl_filter_run_frame(filter, 0) != LOBECL_OK);
    assert_ok(lobecl_filter_set_progress(filter, NULL, NULL));
    bind_frame(filter, second);
    assert_ok(lobecl_filter_run_frame(filter, 0));
    assert_at_most(rms_difference(result, denoised(second, "geometry")), 1e-4);
}

static void a_moving_cut_out_leaves_the_empty_film_black(void **state)
{
    (void)state;
    Film film = make_wall(0, WHOLE_WALL);
    for (int number = 0; number < FRAMES; number++) {
        Frame *frame = &film.frames[number];
        const Raster opaque = frame->passes[ROLE_COLOR];
        frame->passes[ROLE_COLOR] = filled_raster(frame->width, frame->height, 4, 0);
        FOR_PIXELS (opaque, x, y) {
            if (hypot(x - 40 - number, y - 40) < 24) {
                set_vector(frame->passes[ROLE_COLOR], x, y, vector_of(opaque, x, y));
                pixel_of(frame->passes[ROLE_COLOR], x, y)[3] = 1;
            } else {
                set_grey(frame->passes[ROLE_ALBEDO], x, y, 0);
            }
        }
    }
    const Raster result = among(&film, "auto", MIDDLE);
    const Raster alone = denoised(&film.frames[MIDDLE], "auto");
    FOR_PIXELS (result, x, y)
        if (pixel_of(film.frames[MIDDLE].passes[ROLE_COLOR], x, y)[3] == 0)
            assert_at_most(pixel_of(result, x, y)[0], pixel_of(alone, x, y)[0] + 1e-3);
}

int test_temporal(void)
{
    const struct CMUnitTest tests[] = {
        TEST(neighbours_lower_the_error),
        TEST(a_still_camera_flickers_half_as_much),
        TEST(a_light_or_a_thing_in_other_frames_leaves_no_ghost),
        TEST(frames_that_cannot_help_are_left_out_and_the_cause_is_named),
        TEST(a_flash_in_one_frame_keeps_its_light),
        TEST(motion_without_vectors_does_no_harm),
        TEST(estimated_motion_gains_most_of_what_vectors_do),
        TEST(vectors_in_other_units_serve_as_well),
        TEST(vectors_of_another_shot_are_not_followed),
        TEST(a_faint_flash_keeps_as_much_as_in_a_single_frame),
        TEST(detail_is_not_taken_for_shared_noise),
        TEST(nothing_crosses_a_cut),
        TEST(a_moving_cut_out_leaves_the_empty_film_black),
        TEST(a_cancelled_frame_is_read_afresh),
        TEST(layers_still_add_up),
        TEST(upsampled_frames_gain_too)};
    return cmocka_run_group_tests_name("temporal", tests, NULL, NULL);
}
