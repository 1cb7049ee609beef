/* No decision about a frame depends on where its subject lies, or on which memory holds it. */
#include "api/handles.h"
#include "check/analyse.h"
#include "check/denoise.h"
#include "check/scene.h"
#include "cl/transfer.h"
#include "groups.h"

#include <string.h>

/* The survey's patches lie 20 pixels apart across, and 16 down. */
enum { WIDTH = 960, HEIGHT = 768 };

/* A dim and noisy close-up of the ball, whose normals are stored as (n + 1) / 2. */
static Frame noisy_object(int side)
{
    const Shot shot = {side, side, {-1.5, 1, 1.5}, {0, 1, 0}, .fov_x = 40};
    Frame object = render_shot(&shot);
    object.passes[ROLE_COLOR] = mapped_raster(object.passes[ROLE_COLOR], 0.01, 0);
    add_noise(object.passes[ROLE_COLOR], 0.4);
    object.passes[ROLE_NORMAL] = mapped_raster(object.passes[ROLE_NORMAL], 0.5, 0.5);
    object.passes[ROLE_POSITION] = object.passes[ROLE_ROUGHNESS] = (Raster){0};
    return object;
}

/* Every pass is 0 around the object. */
static Frame on_empty_film(const Frame *object, int width, int height, int left, int top)
{
    Frame film = {.width = width, .height = height};
    for (Role role = 0; role < STILL_ROLES; role++) {
        const Raster pass = object->passes[role];
        if (!pass.values)
            continue;
        film.passes[role] = filled_raster(width, height, pass.channels, 0);
        for (int y = 0; y < pass.height; y++)
            memcpy(pixel_of(film.passes[role], left, top + y), pixel_of(pass, 0, y),
                   (size_t)pass.width * (size_t)pass.channels * sizeof(float));
    }
    return film;
}

/* Levels may differ by the share `tolerance`. */
static void assert_same_decisions(const Analysis *found, const Analysis *expected, double tolerance)
{
    assert_that(found->is_clean == expected->is_clean);
    assert_that(found->glows == expected->glows);
    assert_that(found->variance_fit == expected->variance_fit);
    assert_that(found->normal_encoding == expected->normal_encoding);
    assert_that(found->view_source == expected->view_source);
    assert_that(found->normal_space == expected->normal_space);
    assert_near(found->exposure / expected->exposure, 1, tolerance);
    assert_near(found->depth_scale / expected->depth_scale, 1, tolerance);
    assert_near(sqrt(found->noise_variance), sqrt(expected->noise_variance),
                tolerance * sqrt(expected->noise_variance));
}

static void a_small_object_decides_alike_anywhere(void **state)
{
    (void)state;
    static const int SIDES[] = {6, 12, 40, 100};
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        const Frame object = noisy_object(SIDES[i]);
        const Analysis alone = analysed(&object, VIEW_UNWANTED);
        assert_that(alone.normal_encoding == NORMALS_OFFSET && !alone.is_clean);
        Analysis first;
        for (int shift = 0; shift < 5; shift++) {
            describe("%d pixels wide, at shift %d", SIDES[i], shift);
            const Frame film =
                on_empty_film(&object, WIDTH, HEIGHT, 500 + 5 * shift, 310 + 7 * shift);
            const Analysis found = analysed(&film, VIEW_UNWANTED);
            first = shift ? first : found;
            /* Every pixel of the smaller ones is read. */
            assert_same_decisions(&found, &first, SIDES[i] < SURVEY_SIDE ? 1e-9 : 0.1);
            assert_that(found.normal_encoding == NORMALS_OFFSET && !found.is_clean);
            assert_near(found.exposure / alone.exposure, 1, 0.3);
            assert_near(found.depth_scale / alone.depth_scale, 1, 0.05);
        }
        release_everything();
    }
}

static void a_small_object_shows_its_normals_space_anywhere(void **state)
{
    (void)state;
    const Shot shot = {WIDTH, HEIGHT, {-1.5, 1, 1.5}, {0, 1, 0}, .fov_x = 60};
    const Frame scene = render_shot(&shot);
    const Matrix to_camera = world_to_camera(&shot);
    for (int shift = 0; shift < 4; shift++) {
        Frame film = {WIDTH, HEIGHT, .camera = scene.camera};
        film.passes[ROLE_COLOR] = filled_raster(WIDTH, HEIGHT, 3, 0);
        const Raster normal = film.passes[ROLE_NORMAL] = filled_raster(WIDTH, HEIGHT, 3, 0);
        const Raster depth = film.passes[ROLE_DEPTH] = filled_raster(WIDTH, HEIGHT, 1, 0);
        for (int i = 0; i < 10 * 10; i++) {
            const int x = 400 + 5 * shift + i % 10, y = 300 + 7 * shift + i / 10;
            const Vector world = vector_of(scene.passes[ROLE_NORMAL], x, y);
            set_vector(normal, x, y, shift % 2 ? transformed(&to_camera, world) : world);
            set_grey(depth, x, y, *pixel_of(scene.passes[ROLE_DEPTH], x, y));
        }
        assert_near(analysed(&film, VIEW_NEEDED).normal_space,
                    shift % 2 ? SPACE_CAMERA : SPACE_WORLD, 0);
    }
}

static void a_small_object_is_denoised_anywhere(void **state)
{
    (void)state;
    enum { SIDE = 12 };
    const Frame object = flat_frame(SIDE, SIDE, 0.005);
    add_noise(object.passes[ROLE_COLOR], 0.4);
    const Raster clean = filled_raster(SIDE, SIDE, 3, 0.005);
    const double noise = rms_difference(object.passes[ROLE_COLOR], clean);
    for (int shift = 0; shift < 3; shift++) {
        const int left = 500 + 7 * shift, top = 310 + 5 * shift;
        const Frame film = on_empty_film(&object, WIDTH, HEIGHT, left, top);
        const Raster result = denoised(&film, "auto quality=fast");
        const Raster part = filled_raster(SIDE, SIDE, 3, 0);
        FOR_PIXELS (part, x, y)
            set_vector(part, x, y, vector_of(result, left + x, top + y));
        assert_at_most(rms_difference(part, clean) / noise, 0.5);
        assert_false(was_warned("is empty"));
    }
}

static Frame picture(double (*grey_at)(int x, int y))
{
    Frame frame = {.width = WIDTH, .height = HEIGHT};
    const Raster color = frame.passes[ROLE_COLOR] = filled_raster(WIDTH, HEIGHT, 3, 0);
    FOR_PIXELS (frame, x, y)
        set_grey(color, x, y, grey_at(x, y));
    return frame;
}

/* 0 to 1, and independent from pixel to pixel. */
static double plain_noise(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca6bU;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return bits / 0x1p32;
}

static double sparse_noise(int x, int y)
{
    return plain_noise(x, y) < 0.15 ? plain_noise(x, y) : 0;
}

static double doubled_noise(int x, int y)
{
    return plain_noise(x / 2, y / 2);
}

static double stretched_noise(int x, int y)
{
    return plain_noise(x / 5, y / 3);
}

static double blurred_noise(int x, int y)
{
    return doubled_noise(x, y) + doubled_noise(x + 1, y) + doubled_noise(x, y + 1) +
           doubled_noise(x + 1, y + 1);
}

/* One island of a lightmap, whose border is repeated over the rest. */
static double island_with_margins(int x, int y)
{
    return plain_noise((int)fmin(fmax(x, 203), 212), (int)fmin(fmax(y, 99), 108));
}

static double noisy_spot_on_a_gradient(int x, int y)
{
    return 1 + 0.001 * x + (x / 6 == 50 && y / 6 == 21 ? plain_noise(x, y) : 0);
}

static void any_noise_is_found(void **state)
{
    (void)state;
    static double (*const PICTURES[])(int, int) = {
        plain_noise,   sparse_noise,        doubled_noise,           stretched_noise,
        blurred_noise, island_with_margins, noisy_spot_on_a_gradient};
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        describe("picture %zu", i);
        const Frame frame = picture(PICTURES[i]);
        assert_that(!analysed(&frame, VIEW_UNWANTED).is_clean);
    }
}

static double stars(int x, int y)
{
    return plain_noise(x, y) < 0.002 ? 1e3 * plain_noise(x, y) : 0;
}

static double stars_at_dusk(int x, int y)
{
    return stars(x, y) + 1e-4 * y;
}

static double slanted_stripes(int x, int y)
{
    return (x + 2 * y) / 9 % 2 ? 0.8 : 0.1;
}

static double chessboard(int x, int y)
{
    return (x / 4 + y / 4) % 2 ? 0.8 : 0.1;
}

static void pictures_without_noise_are_clean(void **state)
{
    (void)state;
    static double (*const PICTURES[])(int, int) = {stars, stars_at_dusk, slanted_stripes,
                                                   chessboard};
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        describe("picture %zu", i);
        const Frame frame = picture(PICTURES[i]);
        assert_that(analysed(&frame, VIEW_UNWANTED).is_clean);
    }
}

static void stars_keep_their_light(void **state)
{
    (void)state;
    const Frame frame = picture(stars);
    const Raster result = denoised(&frame, "auto quality=fast");
    assert_at_most(worst_difference(result, frame.passes[ROLE_COLOR], 0.01), 2e-3);
}

static void check_on_device(const Frame *frame, bool needs_download)
{
    lobecl_filter *filter = make_filter(frame, "auto");
    assert_ok(lcl_executor_open(&filter->executor, false));
    const Queue *queue = &filter->executor.queue;
    Sampler *sampler = &filter->denoiser.sampler;
    Request request = filter->denoiser.request;
    Analysis expected, found;
    assert_ok(
        lcl_sampler_analyse(sampler, queue, &request, lcl_view_need(&request, true), &expected));
    Buffer buffers[ROLE_COUNT] = {{0}};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Image *image = &request.inputs[role];
        if (!image->data)
            continue;
        assert_ok(lcl_buffer_create(queue, lcl_image_packed_bytes(image), &buffers[role]));
        assert_ok(lcl_transfer_in(queue, image, &buffers[role]));
        *image = lcl_buffer_image(&buffers[role], image);
    }
    assert_ok(lcl_sampler_analyse(sampler, queue, &request, lcl_view_need(&request, true), &found));
    assert_same_decisions(&found, &expected, 0);

    Image mosaics[ROLE_COUNT];
    assert_ok(lcl_sampler_take(sampler, queue, request.inputs, mosaics));
    assert_ok(lcl_analyse(mosaics, NULL, VIEW_UNWANTED, &found));
    assert_that(found.lacks_pixels == needs_download);
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_buffer_release(queue->runtime->cl, &buffers[role]);
}

static void device_memory_decides_as_host_memory_does(void **state)
{
    (void)state;
    static const struct {
        double (*grey_at)(int, int);
        bool needs_download;
    } PICTURES[] = {{plain_noise, false},
                    {sparse_noise, false},
                    {doubled_noise, true},
                    {slanted_stripes, true},
                    {stars, true}};
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        const Frame frame = picture(PICTURES[i].grey_at);
        check_on_device(&frame, PICTURES[i].needs_download);
    }
    Frame object = noisy_object(20);
    object.passes[ROLE_VARIANCE] = variance_of_noise(object.passes[ROLE_COLOR], 0.4);
    check_on_device(&object, false);
    /* A download comes in bands, and this lies in the last. */
    const Frame film = on_empty_film(&object, WIDTH, HEIGHT, 500, HEIGHT - 25);
    check_on_device(&film, true);
}

int test_subjects(void)
{
    const struct CMUnitTest tests[] = {TEST(a_small_object_decides_alike_anywhere),
                                       TEST(a_small_object_shows_its_normals_space_anywhere),
                                       TEST(a_small_object_is_denoised_anywhere),
                                       TEST(any_noise_is_found),
                                       TEST(pictures_without_noise_are_clean),
                                       TEST(stars_keep_their_light),
                                       TEST(device_memory_decides_as_host_memory_does)};
    return cmocka_run_group_tests_name("subjects", tests, NULL, NULL);
}
