/* Puts textures back into one part of the filtered light, and writes the user's image. The
 * specular part comes last, and is added to what the diffuse part wrote. */
#include "lib/light.h"
#include "lib/planes.h"

typedef UnpackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(emission) IN(albedo) IN(light) IN(noise) IN(total) OUT(result) OUT(weight)
// clang-format on
#include "lib/job.h"

/* The ratio form: F(c) (1 - t + t m / F(m)). */
INLINE vf textured(vf color, vf albedo, vf own_albedo, vf t)
{
    return color * (1.0f - t + t * own_albedo * reciprocal(albedo));
}

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid;
    const Params *params = &job->params;
    const int at = y * grid->pitch + x;
    const vf3 light = load3(grid, job->light, LIGHT_COLOR, at);
    const vf3 albedo = load3(grid, job->light, LIGHT_ALBEDO, at);
    vf t = load(grid, job->noise, NOISE_TEXTURE, at);

    vi bad = 0;
    vf3 color = all3(0.0f);
    vf alpha = 1.0f;
    if (params->color.channels == 4 || params->emission.channels)
        color = read_triple(RAW(job, color), x, y, &bad);
    if (params->color.channels == 4)
        alpha = read_channel(RAW(job, color), x, y, 3, &bad);
    const vf covered = coverage(color, alpha);
    const vf3 own = read_modulation(RAW(job, albedo), x, y, covered, &bad);
    t = greater(t, 1.0f - covered);
    const vf3 part =
        make3(textured(light.x, albedo.x, own.x, t), textured(light.y, albedo.y, own.y, t),
              textured(light.z, albedo.z, own.z, t));

    vf3 rest;
    if (params->part == PART_SPECULAR) {
        rest = read_triple(RAW(job, result), x, y, &bad);
    } else {
        const vf3 emission = read_triple(RAW(job, emission), x, y, &bad);
        rest = EACH2(unfiltered, color, emission);
    }
    const vf3 sum = add_scaled3(rest, part, 1.0f / params->exposure);
    write_channel(job->result, params->result, grid->width, x, y, 0, sum.x);
    if (params->result.channels >= 3) {
        write_channel(job->result, params->result, grid->width, x, y, 1, sum.y);
        write_channel(job->result, params->result, grid->width, x, y, 2, sum.z);
    }
    if (params->result.channels == 4)
        write_channel(job->result, params->result, grid->width, x, y, 3, alpha);

    if (params->weight_scale > 0.0f) {
        const Format format = {1, params->weight_is_half};
        write_channel(job->weight, format, grid->width, x, y, 0,
                      1.0f + params->weight_scale * load(grid, job->total, 0, at));
    }
}

#include "schedules/point.h"
