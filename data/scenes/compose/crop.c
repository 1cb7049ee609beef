/* A small image as a part of a large frame. */
#include "compose/random.h"
#include "compose/scenes.h"

enum { PROBE_WIDTH = 12, PROBE_PIXELS = PROBE_WIDTH * PROBE_WIDTH, PROBE_SAMPLES = 16, DRAWS = 32 };

/* The camera that sees only `crop`, with its top left corner at that pixel of the frame. */
static Camera cropped(Camera camera, Crop crop, int left, int top)
{
    const float step = 2 * camera.tan_half_fov / crop.frame_width;
    camera.shift_x = step * (left + 0.5f * (crop.width - crop.frame_width));
    camera.shift_y = step * (top + 0.5f * (crop.height - crop.frame_height));
    camera.tan_half_fov = 0.5f * step * crop.width;
    return camera;
}

/* How many pixels of a probe show a surface that is not black. */
static int count_lit(const float *probe, float exposure)
{
    int lit = 0;
    for (int i = 0; i < PROBE_PIXELS; i++) {
        float sum = 0;
        for (int channel = 0; channel < 3; channel++)
            sum += probe[(PASS_COLOR + channel) * PROBE_PIXELS + i];
        lit += probe[PASS_DEPTH * PROBE_PIXELS + i] > 0 && exposure * sum / 3 > 0.005f;
    }
    return lit;
}

lobecl_status load_random_crop(Renderer *renderer, uint32_t seed, Crop crop, float exposure,
                               Stage *stage)
{
    Random random = random_stream(seed, 2);
    const Camera whole = stage->camera;
    float probe[PASS_PLANES * PROBE_PIXELS];
    int most_lit = -1;
    for (int draw = 0; draw < DRAWS && most_lit < PROBE_PIXELS / 5; draw++) {
        const int left = integer(&random, 0, crop.frame_width - crop.width);
        const int top = integer(&random, 0, crop.frame_height - crop.height);
        const Camera camera = cropped(whole, crop, left, top);
        /* The probe is the largest square in the crop. */
        Stage square = *stage;
        square.camera = camera;
        square.camera.tan_half_fov *= fminf(1, (float)crop.height / crop.width);
        TRY(renderer_set_stage(renderer, &square));
        TRY(render_passes(renderer, (Shot){PROBE_WIDTH, PROBE_WIDTH, PROBE_SAMPLES, 0}, probe));
        const int lit = count_lit(probe, exposure);
        if (lit > most_lit) {
            most_lit = lit;
            stage->camera = camera;
        }
    }
    return renderer_set_stage(renderer, stage);
}
