#include "check/film.h"

#include "check/scene.h"

static Shot shot_at(int width, int height, double step, int number)
{
    Shot shot = usual_shot(width, height);
    shot.eye.x += step * number;
    return shot;
}

static void add_motion(Frame *frame, double step, int number, int channels)
{
    frame->passes[ROLE_MOTION] = filled_raster(frame->width, frame->height, channels, 0);
    for (int channel = 0; channel < channels; channel += 2) {
        const Shot other = shot_at(frame->width, frame->height, step, number + channel - 1);
        put_motion(frame, &other, channel);
    }
}

Film make_sized_film(int width, int height, double step, int motion_channels)
{
    Film film;
    for (int i = 0; i < FRAMES; i++) {
        const Shot shot = shot_at(width, height, step, i);
        Frame *frame = &film.frames[i];
        *frame = render_shot(&shot);
        film.clean[i] = mapped_raster(frame->passes[ROLE_COLOR], 1, 0);
        add_noise(frame->passes[ROLE_COLOR], 0.8);
        if (motion_channels)
            add_motion(frame, step, i, motion_channels);
    }
    return film;
}

Film make_film(int width, double step, int motion_channels)
{
    return make_sized_film(width, 2 * width / 3, step, motion_channels);
}

void bind_frame(lobecl_filter *filter, const Frame *frame)
{
    assert_ok(lobecl_filter_set_camera(filter, &frame->camera));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const lobecl_layout layout = layout_of(frame->passes[role]);
        assert_ok(
            lobecl_filter_input(filter, lcl_role_name(role), frame->passes[role].values, &layout));
    }
}

Raster remember_all(lobecl_filter *filter, const Film *film, int number)
{
    for (int i = 0; i < FRAMES; i++) {
        bind_frame(filter, &film->frames[i]);
        assert_ok(lobecl_filter_remember(filter, i));
    }
    bind_frame(filter, &film->frames[number]);
    return bind_output(filter, "color", &film->frames[number], 3);
}

Raster run_among(lobecl_filter *filter, const Film *film, int number)
{
    const Raster result = remember_all(filter, film, number);
    assert_ok(lobecl_filter_run_frame(filter, number));
    return result;
}

Raster among(const Film *film, const char *recipe, int number)
{
    return run_among(make_filter(&film->frames[0], recipe), film, number);
}

void drop_pass(Film *film, Role role)
{
    for (int i = 0; i < FRAMES; i++)
        film->frames[i].passes[role] = (Raster){0};
}
