#include "check/inputs.h"

#include "check/denoise.h"
#include "check/scene.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* Puts one of the values into about this share of the samples. */
static void sprinkle(Raster raster, double share, const float *values, size_t count)
{
    for (size_t i = 0; i < sample_count(raster); i++)
        if (random_between(0, 1) < share)
            raster.values[i] = values[(size_t)random_between(0, (double)count)];
}

static void add_render_noise(const Frame *frame)
{
    add_noise(frame->passes[ROLE_COLOR], 0.5);
    add_noise(frame->passes[ROLE_DEPTH], 0.003);
    FOR_PIXELS (*frame, x, y) {
        if ((x / 8 + y / 8) % 2)
            continue;
        const Raster normal = {pixel_of(frame->passes[ROLE_NORMAL], x, y), 1, 1, 3};
        const Raster albedo = {pixel_of(frame->passes[ROLE_ALBEDO], x, y), 1, 1, 3};
        add_noise(normal, 0.1);
        add_noise(albedo, 0.3);
    }
}

static void add_fireflies(Raster color)
{
    FOR_PIXELS (color, x, y) {
        const double draw = random_between(0, 1);
        const double gain = draw < 0.03 ? exp2(random_between(0, 10)) : draw < 0.04 ? -0.5 : 1;
        set_vector(color, x, y, scaled(vector_of(color, x, y), gain));
    }
}

static void vary_sky_depth(Raster depth)
{
    static const float MARKS[] = {0, 1e10F, 65504, INFINITY};
    for (size_t i = 0; i < sample_count(depth); i++)
        if (depth.values[i] == 0)
            depth.values[i] = MARKS[i / 3 % COUNT_OF(MARKS)];
}

static void add_alpha(Frame *frame)
{
    const Raster color = frame->passes[ROLE_COLOR] = with_channels(frame->passes[ROLE_COLOR], 4);
    FOR_PIXELS (color, x, y) {
        const double alpha = fmin(fmax(1.2 * sin(x / 4.0) + random_between(0, 1), 0), 1.1);
        const bool glows = random_between(0, 1) < 0.05;
        set_vector(color, x, y, scaled(vector_of(color, x, y), glows ? 1 : alpha));
        pixel_of(color, x, y)[3] = (float)alpha;
    }
    frame->passes[ROLE_NORMAL] = with_channels(frame->passes[ROLE_NORMAL], 4);
    frame->passes[ROLE_DEPTH] = with_channels(frame->passes[ROLE_DEPTH], 3);
    frame->passes[ROLE_ROUGHNESS] = with_channels(frame->passes[ROLE_ROUGHNESS], 2);
}

/* From the step to a neighbour, so that the pass matches the grain of any picture and is read. */
static void add_variance(Frame *frame)
{
    const Raster color = frame->passes[ROLE_COLOR];
    const Raster variance = with_channels(color, color.channels < 3 ? 1 : 3);
    FOR_PIXELS (color, x, y) {
        const float *own = pixel_of(color, x, y), *next = pixel_of(color, (x + 1) % color.width, y);
        for (int channel = 0; channel < variance.channels; channel++) {
            const double draw = random_between(0, 1);
            const double gain = draw < 0.02 ? -0.1 : 0.3 + 0.5 * draw;
            pixel_of(variance, x, y)[channel] =
                (float)(gain * pow(own[channel] - next[channel], 2));
        }
        if (x % 16 == 3 && y % 8 == 2) /* unknown */
            set_grey(variance, x, y, 0);
    }
    frame->passes[ROLE_VARIANCE] = variance;
}

static void add_glass(Frame *frame)
{
    frame->passes[ROLE_TRANSMISSION_ALBEDO] = filled_raster(frame->width, frame->height, 3, 0);
    FOR_PIXELS (*frame, x, y)
        if ((x / 5 + y / 5) % 2)
            set_grey(frame->passes[ROLE_TRANSMISSION_ALBEDO], x, y, random_between(0, 1));
}

/* Some are ones that no samples can have. */
static void add_moments(Frame *frame)
{
    Raster *passes = frame->passes;
    const Raster color = passes[ROLE_COLOR];
    for (Role role = ROLE_MOMENT1; lcl_is_moment(role); role++)
        passes[role] =
            with_channels(color, role == ROLE_SAMPLE_COUNT || color.channels < 3 ? 1 : 3);
    for (size_t i = 0; i < sample_count(passes[ROLE_MOMENT1]); i++) {
        const double root = sqrtf(fabsf(passes[ROLE_MOMENT1].values[i]));
        const double deviation = root * fmax(random_between(-0.1, 0.8), 0);
        passes[ROLE_MOMENT1].values[i] = (float)root;
        passes[ROLE_MOMENT2].values[i] = (float)pow(deviation, 2);
        passes[ROLE_MOMENT3].values[i] = (float)(pow(deviation, 3) * random_between(-2, 4));
    }
    FOR_PIXELS (color, x, y)
        set_grey(passes[ROLE_SAMPLE_COUNT], x, y, round(exp2(random_between(-2, x % 4 ? 5 : 12))));
}

static void spoil(const Frame *frame, unsigned traits)
{
    static const float BAD[] = {NAN, INFINITY, -INFINITY};
    static const float EXTREME[] = {FLT_MAX, -FLT_MAX, 1e20F, 1e-10F, 0};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Raster pass = frame->passes[role];
        if (traits & EXTREMES && role != ROLE_POSITION)
            sprinkle(pass, 0.003, EXTREME, COUNT_OF(EXTREME));
        if (traits & BAD_VALUES)
            sprinkle(pass, 0.01, BAD, COUNT_OF(BAD));
    }
    /* A corner too large to be repaired from its neighbours. */
    for (int i = 0; i < 9 && traits & BAD_VALUES && frame->width > 4 && frame->height > 4; i++)
        set_grey(frame->passes[ROLE_COLOR], i % 3, i / 3, NAN);
    /* And one that overflowed. */
    for (int i = 0; i < 5 && traits & BAD_VALUES && frame->width > 8 && frame->height > 4; i++)
        set_grey(frame->passes[ROLE_COLOR], frame->width - 1 - i % 3, i / 3, INFINITY);
}

static void drop_passes(Frame *frame, unsigned traits)
{
    for (Role role = ROLE_COLOR + 1; role < STILL_ROLES; role++) {
        const bool is_albedo =
            role == ROLE_ALBEDO || role == ROLE_DIFFUSE_ALBEDO || role == ROLE_SPECULAR_ALBEDO;
        if (traits & COLOR_ONLY || (traits & NO_ALBEDO && is_albedo) ||
            (traits & NO_DEPTH && role == ROLE_DEPTH))
            frame->passes[role] = (Raster){0};
    }
}

static Frame make_frame(int width, int height, unsigned traits)
{
    const Shot shot = usual_shot(width, height);
    Frame frame = traits & FLAT ? flat_frame(width, height, 0.5) : render_shot(&shot);
    Raster *passes = frame.passes;
    if (traits & NOISY)
        add_render_noise(&frame);
    if (traits & FIREFLIES)
        add_fireflies(passes[ROLE_COLOR]);
    if (traits & FAR_SKY)
        vary_sky_depth(passes[ROLE_DEPTH]);
    if (traits & FOLLOWED) {
        passes[ROLE_FOLLOWED_NORMAL] = mapped_raster(passes[ROLE_NORMAL], -0.9, 0);
        add_noise(passes[ROLE_FOLLOWED_NORMAL], 0.3);
    }
    if (traits & ENCODED) {
        passes[ROLE_DEPTH] = mapped_raster(passes[ROLE_DEPTH], -1, 0);
        FOR_PIXELS (frame, x, y) {
            const Vector normal = vector_of(passes[ROLE_NORMAL], x, y);
            if (length_of(normal) > 0)
                set_vector(passes[ROLE_NORMAL], x, y, moved((Vector){0.5, 0.5, 0.5}, normal, 0.5));
        }
    }
    if (traits & RGBA)
        add_alpha(&frame);
    if (traits & GREY) {
        passes[ROLE_COLOR] = with_channels(passes[ROLE_COLOR], 1);
        passes[ROLE_ALBEDO] = with_channels(passes[ROLE_ALBEDO], 1);
    }
    if (traits & SPLIT)
        split_light(&frame);
    if (traits & VARIANCE)
        add_variance(&frame);
    if (traits & GLASS)
        add_glass(&frame);
    if (traits & MOMENTS)
        add_moments(&frame);
    spoil(&frame, traits);
    drop_passes(&frame, traits);
    return frame;
}

/* After any words that the whole run was given. */
static void set_tuning(const char *words)
{
    static char outer[256];
    if (!outer[0])
        snprintf(outer, sizeof outer, "%s ",
                 getenv("LOBECL_TUNING") ? getenv("LOBECL_TUNING") : "");
    char both[512];
    snprintf(both, sizeof both, "%s%s", outer, words);
    setenv("LOBECL_TUNING", both, 1);
}

static void forget_tuning(void *unused)
{
    (void)unused;
    set_tuning("");
}

lobecl_filter *filter_with_inputs(const char *schedule, const char *options, Size size,
                                  unsigned traits)
{
    const int name_length = (int)strcspn(schedule, " ");
    char recipe[256];
    snprintf(recipe, sizeof recipe, "%s schedule=%.*s", options, name_length, schedule);
    describe("%s%s, %dx%d, traits %#x", recipe, schedule + name_length, size.width, size.height,
             traits);
    set_tuning(schedule + name_length);
    release_later(forget_tuning, NULL);

    const Frame frame = make_frame(size.width, size.height, traits);
    lobecl_filter *filter = make_filter(&frame, recipe);
    for (Role role = 0; role < ROLE_COUNT && traits & HALVES; role++) {
        lobecl_layout layout = layout_of(frame.passes[role]);
        layout.sample_type = LOBECL_FLOAT16;
        if (frame.passes[role].values)
            assert_ok(lobecl_filter_input(filter, lcl_role_name(role),
                                          halves_of(frame.passes[role]), &layout));
    }
    for (int is_map = 0; is_map <= !!(traits & WEIGHT_MAP); is_map++) {
        const Raster output = filled_raster(size.width, size.height,
                                            is_map ? 1 : frame.passes[ROLE_COLOR].channels, 0);
        lobecl_layout layout = layout_of(output);
        layout.sample_type = traits & HALVES ? LOBECL_FLOAT16 : LOBECL_FLOAT32;
        assert_ok(
            lobecl_filter_output(filter, is_map ? "weight" : "color", output.values, &layout));
    }
    if (traits & LAYER) {
        const Raster output = filled_raster(size.width, size.height, 3, 0);
        const lobecl_layout layout = layout_of(output),
                            given = layout_of(frame.passes[ROLE_ALBEDO]);
        assert_ok(lobecl_filter_layer(filter, 0, frame.passes[ROLE_ALBEDO].values, &given,
                                      output.values, &layout));
    }
    return filter;
}
