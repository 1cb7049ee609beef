/* The steps that merge neighbouring frames: against their twins, on odd inputs, and in tiles. */
#include "check/film.h"
#include "check/models.h"
#include "check/steps.h"
#include "groups.h"
#include <string.h>

static void check_merging(lobecl_filter *filter, const Film *film)
{
    remember_all(filter, film, MIDDLE);
    const int *checked = watch_steps(&filter->executor, network_of(shipped_model("temporal")));
    assert_ok(lobecl_filter_run_frame(filter, MIDDLE));
    assert_at_least(*checked - filter->denoiser.stats.step_count, 3 * 2 + 6);
}

static void check_twins(const char *recipe, int width)
{
    for (int channels = 0; channels <= 4; channels += 2) {
        Film film = make_film(width, 0.11, channels);
        for (int i = 0; i < FRAMES && channels == 2; i++) {
            film.frames[i].passes[ROLE_VARIANCE] = mapped_raster(film.clean[i], 0.1, 0);
            add_noise(film.frames[i].passes[ROLE_NORMAL], 0.05);
        }
        describe("%s, %d channels of motion", recipe, channels);
        lobecl_filter *filter = make_filter(&film.frames[0], recipe);
        check_merging(filter, &film);
    }
    Film film = make_film(width, 0.01, 0);
    for (int i = 0; i < FRAMES; i++)
        film.frames[i].passes[ROLE_POSITION] = (Raster){0};
    describe("%s, with motion that is not followed", recipe);
    check_merging(make_filter(&film.frames[0], recipe), &film);

    film = make_film(2 * width, 0.11, 2);
    for (int i = 0; i < FRAMES; i++)
        film.frames[i].passes[ROLE_MOTION] =
            mapped_raster(film.frames[i].passes[ROLE_MOTION], -0.5, 0);
    describe("%s, with motion that is estimated, and vectors in another unit", recipe);
    check_merging(make_filter(&film.frames[0], recipe), &film);
}

static void kernels_match_their_twins(void **state)
{
    (void)state;
    check_twins("lobe", 53);
    check_twins("geometry radius=2 schedule=tiled", 53);
}

/* The first frame has four later ones and the last four earlier ones, which fills every slot. */
static void each_layout_of_activations_matches_the_twins(void **state)
{
    (void)state;
    static const unsigned ABILITIES[] = {ABILITY_PLAIN_UNIT, 0};
    for (size_t i = 0; i < COUNT_OF(ABILITIES); i++) {
        give_abilities(ABILITIES[i]);
        const Film film = make_sized_film(37, 23, 0.07, 4);
        lobecl_filter *filter = make_filter(&film.frames[0], "gaussian temporal-radius=4");
        remember_all(filter, &film, 0);
        watch_steps(&filter->executor, network_of(shipped_model("temporal")));
        assert_ok(lobecl_filter_run_frame(filter, 0));
        bind_frame(filter, &film.frames[FRAMES - 1]);
        assert_ok(lobecl_filter_run_frame(filter, FRAMES - 1));
        assert_int_equal(filter->denoiser.temporal_choice.implementation->needs, ABILITIES[i]);
        release_everything();
    }
}

static void halves_with_alpha_match_the_twins(void **state)
{
    (void)state;
    const Film film = make_film(53, 0.11, 4);
    lobecl_filter *filter = make_filter(&film.frames[0], "geometry");
    bind_output(filter, "color", &film.frames[0], 4);
    for (int i = 0; i < FRAMES; i++) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Raster given = film.frames[i].passes[role];
            if (!given.values)
                continue;
            const Raster pass = role == ROLE_COLOR ? with_channels(given, 4) : given;
            lobecl_layout layout = layout_of(pass);
            layout.sample_type = LOBECL_FLOAT16;
            assert_ok(lobecl_filter_input(filter, lcl_role_name(role), halves_of(pass), &layout));
        }
        assert_ok(lobecl_filter_remember(filter, i));
    }
    const int *checked = watch_steps(&filter->executor, network_of(shipped_model("temporal")));
    assert_ok(lobecl_filter_run_frame(filter, FRAMES - 1));
    assert_at_least(*checked - filter->denoiser.stats.step_count, 20);
}

/* Alpha differs from frame to frame, so that some pixels are lost on the way to a frame that would
 * have them. The watch begins early enough to see the prefilter. */
static void check_passes(const char *recipe, int color_channels, bool has_guides)
{
    Film film = make_sized_film(37, 23, 0.07, 4);
    for (Role role = ROLE_ALBEDO; role <= ROLE_DEPTH && !has_guides; role++)
        drop_pass(&film, role);
    for (int i = 0; i < FRAMES; i++) {
        Raster *color = &film.frames[i].passes[ROLE_COLOR];
        *color = with_channels(*color, color_channels);
        FOR_PIXELS (*color, x, y)
            if (color_channels == 4 && random_between(0, 1) < 0.3)
                pixel_of(*color, x, y)[3] = random_between(0, 1) < 0.5 ? 0.5F : 0.9F;
    }
    describe("%s, %d channels of colour", recipe, color_channels);
    lobecl_filter *filter = make_filter(&film.frames[0], recipe);
    watch_steps(&filter->executor, network_of(shipped_model("temporal")));
    remember_all(filter, &film, MIDDLE);
    bind_output(filter, "color", &film.frames[MIDDLE], color_channels);
    assert_ok(lobecl_filter_run_frame(filter, MIDDLE));
}

static void each_kind_of_pass_matches_the_twins(void **state)
{
    (void)state;
    check_passes("gaussian", 4, true);
    check_passes("gaussian schedule=tiled", 4, true);
    check_passes("gaussian", 1, false);
}

static void bad_values_in_a_neighbour_stay_out(void **state)
{
    (void)state;
    const Film film = make_film(96, 0.1, 4);
    const Raster expected = among(&film, "geometry", MIDDLE);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Raster pass = film.frames[MIDDLE + 1].passes[role];
        for (size_t i = role; pass.values && i < sample_count(pass); i += 997)
            pass.values[i] = i % 2 ? NAN : INFINITY;
    }
    lobecl_filter *filter = make_filter(&film.frames[0], "geometry");
    const double change = rms_difference(run_among(filter, &film, MIDDLE), expected);
    assert_int_equal(lobecl_filter_last_run(filter)->bad_pixels, 0);
    assert_at_most(change / rms_difference(expected, film.clean[MIDDLE]), 0.3);
}

static void its_network_is_refused_as_a_denoiser(void **state)
{
    (void)state;
    const Film film = make_film(24, 0, 0);
    const char *path = saved_model(shipped_model("temporal"));
    assert_that(lobecl_filter_set(make_filter(&film.frames[0], "auto"), "model", path) !=
                LOBECL_OK);
    assert_that(strstr(lobecl_last_error(), "not for denoising"));
}

static void count_merged_tiles(void *count, Executor *executor, int step, bool is_launched)
{
    *(int *)count += is_launched && strcmp(executor->graph.steps[step].name, "weigh") == 0;
}

/* The frames then stay on the host. Each way of following pixels has a halo of its own. */
static void tiles_give_what_the_whole_frames_do(void **state)
{
    (void)state;
    enum { WIDTH = 1400, HEIGHT = 24 };
    for (int way = 0; way < 4; way++) {
        Film film = make_sized_film(WIDTH, HEIGHT, 0.05, 2 * (way % 3));
        if (way == 3)
            drop_pass(&film, ROLE_POSITION);
        lobecl_filter *whole = make_filter(&film.frames[0], "geometry temporal-radius=2");
        const Raster expected = run_among(whole, &film, MIDDLE);
        assert_at_least(
            worst_difference(expected, denoised(&film.frames[MIDDLE], "geometry"), 0.01), 0.01);
        lobecl_filter *tiled = make_filter(&film.frames[0], "geometry temporal-radius=2");
        const double bytes = 0.25 * (double)lobecl_filter_last_run(whole)->peak_bytes;
        assert_ok(lobecl_filter_set_number(tiled, "max-memory", bytes));
        const Raster result = remember_all(tiled, &film, MIDDLE);
        int tiles = 0;
        tiled->executor.observer = count_merged_tiles;
        tiled->executor.observer_user = &tiles;
        assert_ok(lobecl_filter_start_frame(tiled, MIDDLE));
        assert_ok(lobecl_filter_finish(tiled));
        assert_at_least(tiles, 2);
        assert_false(was_warned("halo"));
        assert_at_most((double)lobecl_filter_last_run(tiled)->peak_bytes, bytes);
        assert_at_most(worst_difference(result, expected, 0.01), 2e-5);
    }
}

static void frames_move_to_the_host_when_the_limit_falls(void **state)
{
    (void)state;
    const Film film = make_film(96, 0.1, 4);
    const Raster expected = among(&film, "geometry", MIDDLE);
    lobecl_filter *filter = make_filter(&film.frames[0], "geometry");
    const Raster result = remember_all(filter, &film, MIDDLE);
    assert_ok(lobecl_filter_set(filter, "max-memory", "4M"));
    assert_ok(lobecl_filter_run_frame(filter, MIDDLE));
    assert_at_most((double)lobecl_filter_last_run(filter)->peak_bytes, 4 << 20);
    assert_at_most(worst_difference(result, expected, 0.01), 2e-5);
}

static void few_enough_pixels_for_a_simulator(void **state)
{
    (void)state;
    const Film film = make_sized_film(11, 7, 0.3, 4);
    check_merging(
        make_filter(&film.frames[0], "gaussian radius=1 temporal-radius=1 schedule=direct"), &film);
}

int test_small_merging(void)
{
    const struct CMUnitTest tests[] = {TEST(few_enough_pixels_for_a_simulator)};
    return cmocka_run_group_tests_name("small_merging", tests, NULL, NULL);
}

int test_merging(void)
{
    const struct CMUnitTest tests[] = {TEST(kernels_match_their_twins),
                                       TEST(each_layout_of_activations_matches_the_twins),
                                       TEST(halves_with_alpha_match_the_twins),
                                       TEST(each_kind_of_pass_matches_the_twins),
                                       TEST(bad_values_in_a_neighbour_stay_out),
                                       TEST(its_network_is_refused_as_a_denoiser),
                                       TEST(tiles_give_what_the_whole_frames_do),
                                       TEST(frames_move_to_the_host_when_the_limit_falls)};
    return cmocka_run_group_tests_name("merging", tests, NULL, NULL);
}
