/* Corrects each large pixel by the errors of the jittered frames' samples that cover it. */
#include "lib/raw.h"
#include "methods/upsample/parents.h"

typedef RefineParams Params;
#define BUFFERS(IN, OUT) IN(estimate) IN(samples) OUT(result)
#include "lib/args.h"

/* Of a large pixel, the part that a sample covers along one axis. `offset` is in small pixels. */
INLINE vf part_covered(const Params *params, int axis, vf offset)
{
    const float factor =
        (float)params->scaling.large_size[axis] / (float)params->scaling.small_size[axis];
    return between(0.5f * fmax(params->width * factor, 1.0f) + 0.5f - factor * fabs(offset), 0.0f,
                   1.0f);
}

/* The limits keep black black, and a dark ring from forming around a highlight. */
INLINE vf refined(vf estimate, vf correction)
{
    const vf least = CORRECTION_FLOOR * estimate, most = estimate * (1.0f / CORRECTION_FLOOR);
    return estimate > 0.0f ? between(estimate + correction, least, most) : estimate;
}

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const Grid *small = &params->small;
    const Parents parents = parents_of(&params->scaling, &args->grid, x, y);
    const vf own_x = offset_from(&params->scaling, 0, parents.columns, LANE_INDEX + x);
    const vf own_y = offset_from(&params->scaling, 1, parents.row, y);
    vf3 correction = all3(0.0f);
    vf total = 0.0f;
    for (int first = 0; first < params->frames * SAMPLE_PLANES; first += SAMPLE_PLANES) {
        vf3 errors = all3(0.0f);
        vf weights = 0.0f, change = 0.0f;
#pragma unroll
        for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
            const Place place = place_of(small, &parents, tap);
            const int column = tap % 3 - 1, row = tap / 3 - 1;
            const vf3 error = gather3(small, args->samples, first + SAMPLE_ERROR, place);
            const vf dx =
                gather(small, args->samples, first + SAMPLE_X, place) + (float)column - own_x;
            const vf dy =
                gather(small, args->samples, first + SAMPLE_Y, place) + (float)row - own_y;
            const vf weight = gather(small, args->samples, first + SAMPLE_WEIGHT, place) *
                              part_covered(params, 0, dx) * part_covered(params, 1, dy);
            errors = add_scaled3(errors, error, weight);
            weights += weight;
            change += gather(small, args->samples, first + SAMPLE_CHANGE, place);
        }
        /* Detail is brighter at some samples and darker at others. Where most of the nine change
         * alike, the lighting differs, as in a flash. */
        const vf trust = between(2.0f - fabs(change) * (1.0f / 3.5f), 0.0f, 1.0f);
        correction = add_scaled3(correction, errors, trust);
        total += trust * weights;
    }
    correction = scale3(correction, reciprocal(greater(total, 1.0f)) / params->exposure);
    const vf3 estimate = read_unchecked_triple(RAW(args, estimate), x, y);
    const int width = args->grid.width;
    write_triple(args->result, params->result, width, x, y, EACH2(refined, estimate, correction));
    if (params->result.channels == 4)
        write_channel(args->result, params->result, width, x, y, 3,
                      read_unchecked(RAW(args, estimate), x, y, 3));
}

#include "schedules/point.h"
