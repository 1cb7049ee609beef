/* lobecl from inside a renderer, here our own path tracer: jitter and accumulate subframes at half
 * the size, upsample them to full-size guides, and shade the pixels that are asked for again.
 *     lobecl-example OUTPUT.png */
#include "compose/scenes.h"

#include <lobecl/lobecl_io.h>
#include <lobecl/lobecl_subframes.h>
#include <lobecl/lobecl_upsample.h>
#include <stdio.h>

enum { WIDTH = 256, HEIGHT = 144, PIXELS = WIDTH * HEIGHT, STRATA = 4 };

static const struct {
    const char *role;
    size_t first_plane;
    uint32_t channels;
} PASSES[] = {{"color", PASS_COLOR, 3},         {"albedo", PASS_ALBEDO, 3},
              {"normal", PASS_NORMAL, 3},       {"depth", PASS_DEPTH, 1},
              {"roughness", PASS_ROUGHNESS, 1}, {"emission", PASS_EMISSION, 3}};

static Scene scene;
static float small[PASS_PLANES * PIXELS / 4], large[PASS_PLANES * PIXELS];
static float picture[3 * PIXELS], mask[PIXELS];

static Renderer *renderer;
static lobecl_context *context;
static lobecl_recording *recording;
static lobecl_accumulator *accumulator;
static lobecl_upsampler *upsampler;

/* The tracer keeps each channel in a plane of its own. */
static lobecl_layout planar(uint32_t width, uint32_t height, uint32_t channels)
{
    lobecl_layout layout = lobecl_packed_layout(width, height, channels);
    layout.pixel_stride = sizeof(float);
    layout.channel_stride = layout.pixel_stride * width * height;
    return layout;
}

static lobecl_status accumulate(void)
{
    const lobecl_sampling sampling = lobecl_usual_sampling(STRATA);
    TRY(lobecl_recording_begin(&sampling, &recording));
    TRY(lobecl_accumulator_create(context, &sampling, &accumulator));
    for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
        const lobecl_layout layout = planar(WIDTH / 2, HEIGHT / 2, PASSES[i].channels);
        TRY(lobecl_accumulator_input(accumulator, PASSES[i].role,
                                     small + PASSES[i].first_plane * PIXELS / 4, &layout));
    }
    const lobecl_subframe *subframe;
    while ((subframe = lobecl_recording_next_subframe(recording))->frame == 0) {
        /* A rasteriser would call lobecl_jitter_projection here. */
        Stage stage = scene.stage;
        stage.integrator.filter = FILTER_POINT;
        stage.integrator.offset_x = (float)subframe->offset_x;
        stage.integrator.offset_y = (float)subframe->offset_y;
        TRY(renderer_set_stage(renderer, &stage));
        TRY(render_passes(renderer, (Shot){WIDTH / 2, HEIGHT / 2, 1, subframe->index}, small));
        TRY(lobecl_accumulator_add(accumulator, subframe->index));
    }
    return LOBECL_OK;
}

static lobecl_status upsample(void)
{
    /* Guides need only the first surface that a ray meets. */
    Stage stage = scene.stage;
    stage.integrator.max_diffuse_bounces = 0;
    TRY(renderer_set_stage(renderer, &stage));
    TRY(render_passes(renderer, (Shot){WIDTH, HEIGHT, 16, 100}, large));

    TRY(lobecl_upsampler_create(context, NULL, &upsampler));
    for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
        const char *role = PASSES[i].role;
        float *mean = small + PASSES[i].first_plane * PIXELS / 4;
        lobecl_layout layout = planar(WIDTH / 2, HEIGHT / 2, PASSES[i].channels);
        TRY(lobecl_accumulator_read(accumulator, role, mean, &layout));
        TRY(lobecl_upsampler_input(upsampler, role, mean, &layout));
        layout = planar(WIDTH, HEIGHT, PASSES[i].channels);
        if (i > 0)
            TRY(lobecl_upsampler_guide(upsampler, role, large + PASSES[i].first_plane * PIXELS,
                                       &layout));
    }
    const lobecl_camera camera = {.struct_size = sizeof camera,
                                  .fov_x = atanf(stage.camera.tan_half_fov) * 360 / 3.14159265};
    const lobecl_layout rgb = lobecl_packed_layout(WIDTH, HEIGHT, 3),
                        grey = lobecl_packed_layout(WIDTH, HEIGHT, 1);
    TRY(lobecl_upsampler_set_camera(upsampler, &camera));
    TRY(lobecl_upsampler_output(upsampler, "color", picture, &rgb));
    TRY(lobecl_upsampler_output(upsampler, "reshade-mask", mask, &grey));
    return lobecl_upsampler_run(upsampler);
}

/* This tracer can only render whole pictures, of which the masked pixels are taken. A renderer that
 * can choose shades just those where `mask` is 1, and leaves the others 0. */
static lobecl_status reshade(void)
{
    TRY(renderer_set_stage(renderer, &scene.stage));
    TRY(render_reference(renderer, (Shot){WIDTH, HEIGHT, 64, 200}, large));
    const lobecl_layout layout = planar(WIDTH, HEIGHT, 3);
    uint64_t merged;
    TRY(lobecl_upsampler_take_answers(upsampler, large, &layout, &merged));
    printf("%s filter; %llu of %d pixels shaded again\n",
           lobecl_upsampler_last_run(upsampler)->filter, (unsigned long long)merged, PIXELS);
    return LOBECL_OK;
}

int main(int count, char **words)
{
    if (count != 2) {
        fputs("usage: lobecl-example OUTPUT.png\n", stderr);
        return 2;
    }
    compose_studio(&scene);
    const lobecl_layout rgb = lobecl_packed_layout(WIDTH, HEIGHT, 3);
    const int failed = renderer_create(DEVICE_BEST, &renderer) || renderer_load(renderer, &scene) ||
                       lobecl_context_create(NULL, NULL, NULL, &context) || accumulate() ||
                       upsample() || reshade() ||
                       lobecl_image_write(words[1], picture, &rgb, NULL, 1);
    if (failed)
        fprintf(stderr, "%s\n", lobecl_last_error());
    lobecl_upsampler_destroy(upsampler);
    lobecl_accumulator_destroy(accumulator);
    lobecl_recording_end(recording);
    lobecl_context_destroy(context);
    renderer_destroy(renderer);
    return failed;
}
