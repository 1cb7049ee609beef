/* Whole-frame decisions, on frames whose levels, encodings and views are known. No device is used.
 */
#include "check/analyse.h"
#include "check/scene.h"
#include "groups.h"

static void exposure_brings_the_typical_level_to_mid_grey(void **state)
{
    (void)state;
    const Frame frame = flat_frame(192, 96, 0);
    const Raster color = frame.passes[ROLE_COLOR];
    assert_near(analysed(&frame, VIEW_UNWANTED).exposure, 1, 0);
    /* Black counts for nothing, and the rest by its geometric mean. */
    FOR_PIXELS (frame, x, y)
        set_grey(color, x, y, x < 68 ? 0 : y < 48 ? 2 : 8);
    assert_near(analysed(&frame, VIEW_UNWANTED).exposure * 4 / 0.18, 1, 0.15);
    FOR_PIXELS (frame, x, y)
        set_grey(color, x, y, x < 12 && y < 6 ? 1e30 : (x + 7 * y) % 97 ? 3 : NAN);
    assert_near(analysed(&frame, VIEW_UNWANTED).exposure * 3 / 0.18, 1, 0.1);
}

static void noise_is_measured_and_texture_is_not(void **state)
{
    (void)state;
    const Frame frame = flat_frame(192, 96, 1);
    const Raster color = frame.passes[ROLE_COLOR];
    const double light = 0.18 / (0.6 + 0.04), slope = 4 / (1 + 4 * light);
    FOR_PIXELS (frame, x, y)
        set_grey(color, x, y, 1 + 0.2 * random_gaussian());
    assert_near(analysed(&frame, VIEW_UNWANTED).noise_variance / pow(0.2 * light * slope, 2), 1,
                0.2);
    FOR_PIXELS (frame, x, y) {
        const double albedo = random_between(0.1, 0.9);
        set_grey(frame.passes[ROLE_ALBEDO], x, y, albedo);
        set_grey(color, x, y, albedo + 0.04);
    }
    assert_at_most(analysed(&frame, VIEW_UNWANTED).noise_variance, 1e-10);
}

static void depth_is_scaled_by_its_median(void **state)
{
    (void)state;
    static const double DEPTHS[] = {1e10, 0, 65504, INFINITY, 2, 7, 7, 900};
    for (int sign = -1; sign <= 1; sign += 2) {
        const Frame frame = flat_frame(160, 60, 1);
        FOR_PIXELS (frame, x, y)
            set_grey(frame.passes[ROLE_DEPTH], x, y, sign * DEPTHS[x / 20]);
        assert_near(analysed(&frame, VIEW_UNWANTED).depth_scale, sign / 7.0, 1e-9);
    }
}

static void check_encoding(Frame frame, double scale, double offset, NormalEncoding expected)
{
    describe("%g n + %g", scale, offset);
    frame.passes[ROLE_NORMAL] = mapped_raster(frame.passes[ROLE_NORMAL], scale, offset);
    const Analysis analysis = analysed(&frame, VIEW_UNWANTED);
    assert_that(analysis.normal_encoding == expected);
    if (expected != NORMALS_EMPTY) {
        assert_near(analysis.normal_scale * scale, 1, 1e-5);
        assert_near(analysis.normal_scale * offset + analysis.normal_offset, 0, 1e-5);
    }
}

static void normal_encodings_are_recognised(void **state)
{
    (void)state;
    const Shot usual = usual_shot(90, 60);
    const Shot close_up = {90, 60, {-1.5, 1, 1.5}, {0, 1, 0}, .fov_x = 60};
    const Frame frames[] = {render_shot(&usual), flat_frame(9, 9, 1), render_shot(&close_up)};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        check_encoding(frames[i], 1, 0, NORMALS_SIGNED);
        check_encoding(frames[i], 0.3, 0, NORMALS_SIGNED);
        check_encoding(frames[i], 127, 0, NORMALS_SIGNED);
        check_encoding(frames[i], 0.5, 0.5, NORMALS_OFFSET);
        check_encoding(frames[i], 0, 0, NORMALS_EMPTY);
    }
    const Raster normal = frames[2].passes[ROLE_NORMAL];
    for (size_t i = 0; i < sample_count(normal); i++)
        normal.values[i] = fmaxf(normal.values[i], 0);
    check_encoding(frames[2], 1, 0, NORMALS_CLIPPED);
}

static const Matrix WORLD = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static Shot random_shot(bool floor_only)
{
    Shot shot = {(int)random_between(80, 200), (int)random_between(60, 120),
                 .floor_only = floor_only};
    shot.eye.x = random_between(-3, 3);
    shot.eye.y = random_between(2, 4);
    shot.eye.z = random_between(3, 5);
    shot.target.y = random_between(0.3, 1);
    shot.roll = random_between(-0.5, 0.5);
    shot.fov_x = random_between(35, 90);
    describe("%dx%d from (%g, %g, %g), %g degrees", shot.width, shot.height, shot.eye.x, shot.eye.y,
             shot.eye.z, shot.fov_x);
    return shot;
}

static Frame render_in_space(const Shot *shot, const Matrix *space)
{
    const Frame frame = render_shot(shot);
    const Raster normal = frame.passes[ROLE_NORMAL];
    FOR_PIXELS (frame, x, y)
        set_vector(normal, x, y, transformed(space, vector_of(normal, x, y)));
    return frame;
}

/* Degrees, at the worst corner. A ray and its opposite give the same lobes' overlaps. */
static double view_error(const Analysis *analysis, const Shot *shot, const Matrix *space)
{
    const View *view = &analysis->view;
    double worst = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int x = corner % 2 * (shot->width - 1), y = corner / 2 * (shot->height - 1);
        const Vector found = moved(moved(view->origin, view->right, x), view->down, y);
        const Vector expected = transformed(space, ray_through(shot, x, y));
        assert_at_least(length_of(found), 1e-9);
        worst = fmax(worst, atan2(length_of(cross(found, expected)), fabs(dot(found, expected))));
    }
    return worst * 180 / PI;
}

static void check_view(const Frame *frame, const Shot *shot, const Matrix *space, ViewSource source,
                       NormalSpace normal_space, double degrees)
{
    const Analysis analysis = analysed(frame, VIEW_NEEDED);
    assert_near(analysis.view_source, source, 0);
    assert_near(analysis.normal_space, normal_space, 0);
    assert_at_most(view_error(&analysis, shot, space), degrees);
}

enum { SHOTS = 12 };

static void the_view_comes_from_a_camera(void **state)
{
    (void)state;
    for (int i = 0; i < SHOTS; i++) {
        Shot shot = random_shot(false);
        shot.fov_y = i % 2 ? 50 : 0;
        Frame frame = render_shot(&shot);
        if (i % 3 == 0)
            frame.passes[ROLE_DEPTH] = frame.passes[ROLE_POSITION] = (Raster){0};
        check_view(&frame, &shot, &WORLD, VIEW_CAMERA, SPACE_WORLD, 1e-6);
    }
}

static void a_shifted_camera_sees_what_its_crop_did(void **state)
{
    (void)state;
    Frame frame = flat_frame(40, 20, 0.5);
    frame.passes[ROLE_DEPTH] = (Raster){0};
    const View centred = analysed(&frame, VIEW_NEEDED).view;
    frame.camera.shift_x = 0.25;
    frame.camera.shift_y = 0.1;
    const Vector expected = moved(moved(centred.origin, centred.right, 10), centred.down, -2);
    assert_at_most(length_of(moved(analysed(&frame, VIEW_NEEDED).view.origin, expected, -1)), 1e-9);
}

static void the_view_comes_from_a_field_of_view(void **state)
{
    (void)state;
    for (int i = 0; i < SHOTS; i++) {
        const Shot shot = random_shot(false);
        const lobecl_camera lens = {.struct_size = sizeof lens, .fov_x = shot.fov_x};
        Matrix space = world_to_camera(&shot);
        space.rows[1] = scaled(space.rows[1], i % 2 ? -1 : 1);
        space.rows[2] = scaled(space.rows[2], i / 2 % 2 ? -1 : 1);
        Frame frame = render_in_space(&shot, &space);
        frame.camera = lens;
        check_view(&frame, &shot, &space, VIEW_CAMERA, SPACE_CAMERA, 1e-6);

        /* World-space normals are turned to match the shape that depth, or the position, shows. */
        frame = render_shot(&shot);
        frame.camera = lens;
        frame.passes[i % 2 ? ROLE_DEPTH : ROLE_POSITION] = (Raster){0};
        check_view(&frame, &shot, &WORLD, VIEW_CAMERA, SPACE_FITTED, 3);
    }
}

static void the_view_and_depth_come_from_positions(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * SHOTS; i++) {
        const Shot shot = random_shot(i % 2);
        const Matrix space = i % 4 == 2 ? world_to_camera(&shot) : WORLD;
        Frame frame = render_in_space(&shot, &space);
        const Raster depth = frame.passes[ROLE_DEPTH];
        frame.passes[ROLE_DEPTH] = (Raster){0};
        frame.camera = (lobecl_camera){0};
        check_view(&frame, &shot, &space, VIEW_POSITION, i % 4 == 2 ? SPACE_CAMERA : SPACE_WORLD,
                   0.01);

        const Analysis analysis = analysed(&frame, VIEW_UNWANTED);
        assert_that(analysis.has_depth_plane);
        double unit_depth = 0;
        FOR_PIXELS (frame, x, y) {
            if (*pixel_of(depth, x, y) == 0)
                continue;
            const Vector point = vector_of(frame.passes[ROLE_POSITION], x, y);
            const double ratio =
                (dot(vector_from(analysis.depth_plane), point) + analysis.depth_plane[3]) *
                analysis.depth_scale / *pixel_of(depth, x, y);
            unit_depth = unit_depth ? unit_depth : ratio;
            assert_between(ratio, 0.999 * unit_depth, 1.001 * unit_depth);
        }
    }
}

static void a_plane_is_seen_from_its_own_side_in_either_handedness(void **state)
{
    (void)state;
    const Matrix mirror = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}};
    for (int i = 0; i < SHOTS; i++) {
        const Shot shot = random_shot(true);
        Frame frame = render_in_space(&shot, &mirror);
        frame.camera = (lobecl_camera){0};
        const Raster position = frame.passes[ROLE_POSITION];
        FOR_PIXELS (frame, x, y)
            set_vector(position, x, y, transformed(&mirror, vector_of(position, x, y)));
        check_view(&frame, &shot, &mirror, VIEW_POSITION, SPACE_WORLD, 0.01);
    }
}

static void rounded_and_stray_positions_still_give_the_view(void **state)
{
    (void)state;
    for (int i = 0; i < SHOTS; i++) {
        const Shot shot = random_shot(i % 2);
        Frame frame = render_shot(&shot);
        frame.camera = (lobecl_camera){0};
        const Raster position = frame.passes[ROLE_POSITION];
        FOR_PIXELS (frame, x, y)
            if (random_between(0, 1) < 0.03)
                set_vector(position, x, y, scaled(vector_of(position, x, y), random_between(0, 1)));
        for (size_t k = 0; k < sample_count(position); k++)
            position.values[k] = lcl_half_to_float(half_from_float(position.values[k]));
        check_view(&frame, &shot, &WORLD, VIEW_POSITION, SPACE_WORLD, 1);
    }
}

static void a_plane_seen_square_on_needs_depth_to_show_the_lens(void **state)
{
    (void)state;
    const Shot shot = {120, 80, {1, 5, 2}, {1, 0, 2}, .roll = 0.3, .fov_x = 70, .floor_only = true};
    Frame frame = render_shot(&shot);
    frame.camera = (lobecl_camera){0};
    check_view(&frame, &shot, &WORLD, VIEW_POSITION, SPACE_WORLD, 0.01);
    frame.passes[ROLE_DEPTH] = (Raster){0};
    Shot fifty_millimetres = shot;
    fifty_millimetres.fov_x = atan(18.0 / 50) * 360 / PI;
    check_view(&frame, &fifty_millimetres, &WORLD, VIEW_POSITION_GUESSED, SPACE_WORLD, 0.01);
}

static void positions_that_fit_no_camera_are_refused(void **state)
{
    (void)state;
    Frame frame = flat_frame(60, 40, 1);
    frame.camera = (lobecl_camera){0};
    Analysis analysis;
    for (int level = 0; level < 2; level++) {
        frame.passes[ROLE_POSITION] = filled_raster(60, 40, 3, level);
        add_noise(frame.passes[ROLE_POSITION], 1);
        assert_that(analyse(&frame, VIEW_NEEDED, &analysis) == LOBECL_ERROR_MISSING_INPUT);
        assert_that(analysed(&frame, VIEW_WELCOME).view_source == VIEW_NONE);
        assert_that(!analysed(&frame, VIEW_UNWANTED).has_depth_plane);
    }
}

int test_analysis(void)
{
    const struct CMUnitTest tests[] = {TEST(exposure_brings_the_typical_level_to_mid_grey),
                                       TEST(noise_is_measured_and_texture_is_not),
                                       TEST(depth_is_scaled_by_its_median),
                                       TEST(normal_encodings_are_recognised),
                                       TEST(the_view_comes_from_a_camera),
                                       TEST(a_shifted_camera_sees_what_its_crop_did),
                                       TEST(the_view_comes_from_a_field_of_view),
                                       TEST(the_view_and_depth_come_from_positions),
                                       TEST(a_plane_is_seen_from_its_own_side_in_either_handedness),
                                       TEST(rounded_and_stray_positions_still_give_the_view),
                                       TEST(a_plane_seen_square_on_needs_depth_to_show_the_lens),
                                       TEST(positions_that_fit_no_camera_are_refused)};
    return cmocka_run_group_tests_name("analysis", tests, NULL, NULL);
}
