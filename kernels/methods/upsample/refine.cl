/* Corrects each large pixel by the errors of the jittered frames' samples that cover it. Where
 * none does, nearby samples of like light stand in, or edges would come out dotted. */
#include "lib/raw.h"
#include "methods/upsample/parents.h"

typedef RefineParams Params;
#define BUFFERS(IN, OUT) IN(estimate) IN(samples) IN(emission) OUT(result)
#include "lib/args.h"

#define DOUBTED_CHANGE 0.3f /* a frame whose light differs by this share counts half */
#define LARGEST_CHANGE 100.0f
#define LIKE_LIGHT 0.02f /* a squared distance, as a share of the squared light */
/* Added to sums of weights, so that a few weak samples count for little. */
#define CHANGE_PRIOR 0.05f
#define NEARBY_PRIOR 0.1f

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

INLINE vf share_of_light(vf error, vf expected)
{
    return between(error * reciprocal(fabs(expected) + 1e-3f), -1.0f, LARGEST_CHANGE);
}

/* By what share a frame's lighting differs around the pixel, as in a flash. Even places show that
 * best, since elsewhere the errors are detail. */
INLINE vf3 change_of(const Args *args, const Parents *parents, int first)
{
    const Grid *small = &args->params.small;
    vf3 sum = all3(0.0f);
    vf total = CHANGE_PRIOR;
    UNROLLED_IF_SCALAR
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, parents, tap);
        const vf3 error = gather3(small, args->samples, first + SAMPLE_ERROR, place);
        const vf3 expected = gather3(small, args->samples, first + SAMPLE_EXPECTED, place);
        const vf evenness = gather(small, args->samples, first + SAMPLE_EVENNESS, place);
        sum = add_scaled3(sum, EACH2(share_of_light, error, expected), evenness);
        total += evenness;
    }
    return scale3(sum, reciprocal(total));
}

/* From 0 to 1. Each sample at the edge of a sliding shadow could pass for detail, but beside it
 * some frame finds light that nothing in the estimate explains. */
INLINE vf steadiness_of(const Args *args, const Parents *parents)
{
    const Grid *small = &args->params.small;
    vf most = 0.0f;
    for (int frame = 1; frame < args->params.frames; frame++) {
        UNROLLED_IF_SCALAR
        for (int tap = 0; tap < UPSAMPLE_TAPS; tap++)
            most =
                greater(most, gather(small, args->samples, frame * SAMPLE_PLANES + SAMPLE_SURPRISE,
                                     place_of(small, parents, tap)));
    }
    return reciprocal(1.0f + square(most));
}

typedef struct Errors {
    vf3 sum;
    vf weight;
} Errors;

INLINE void add_error(Errors *errors, vf3 error, vf weight)
{
    errors->sum = add_scaled3(errors->sum, error, weight);
    errors->weight += weight;
}

/* `light` and the result are exposed. */
INLINE vf3 correction_of(const Args *args, int x, int y, vf3 light)
{
    const Params *params = &args->params;
    const Grid *small = &params->small;
    const Parents parents = parents_of(&params->scaling, &args->grid, x, y);
    const vf own_x = offset_from(&params->scaling, 0, parents.columns, LANE_INDEX + x);
    const vf own_y = offset_from(&params->scaling, 1, parents.row, y);
    const vf sharpness = reciprocal(LIKE_LIGHT * dot3(light, light) + 1e-5f);
    const vf steadiness = steadiness_of(args, &parents);
    Errors covering = {all3(0.0f), 0.0f}, nearby = covering;
    for (int first = 0; first < params->frames * SAMPLE_PLANES; first += SAMPLE_PLANES) {
        /* The first frame is the one in hand. */
        vf3 change = all3(0.0f);
        vf trust = 1.0f;
        if (first) {
            change = change_of(args, &parents, first);
            const vf doubt = dot3(change, change) * (1.0f / (3 * DOUBTED_CHANGE * DOUBTED_CHANGE));
            trust = steadiness * reciprocal(1.0f + square(doubt));
        }
        UNROLLED_IF_SCALAR
        for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
            const Place place = place_of(small, &parents, tap);
            const int column = tap % 3 - 1, row = tap / 3 - 1;
            const vf3 expected = gather3(small, args->samples, first + SAMPLE_EXPECTED, place);
            const vf3 error = sub3(gather3(small, args->samples, first + SAMPLE_ERROR, place),
                                   mul3(change, expected));
            const vf dx =
                gather(small, args->samples, first + SAMPLE_X, place) + (float)column - own_x;
            const vf dy =
                gather(small, args->samples, first + SAMPLE_Y, place) + (float)row - own_y;
            const vf weight = trust * gather(small, args->samples, first + SAMPLE_WEIGHT, place);
            const vf likeness =
                reciprocal(1.0f + square(sharpness * squared_distance3(expected, light)));
            add_error(&covering, error,
                      weight * part_covered(params, 0, dx) * part_covered(params, 1, dy));
            add_error(&nearby, error, weight * likeness * positive_part(1.0f - dx * dx - dy * dy));
        }
    }
    return add_scaled3(scale3(covering.sum, reciprocal(greater(covering.weight, 1.0f))), nearby.sum,
                       positive_part(1.0f - covering.weight) *
                           reciprocal(nearby.weight + NEARBY_PRIOR));
}

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const vf3 estimate = read_unchecked_triple(RAW(args, estimate), x, y);
    const vf3 light = within_range(scale3(estimate, params->exposure), BRIGHTEST_SAMPLE);
    const vf3 correction = scale3(correction_of(args, x, y, light), 1.0f / params->exposure);
    const int width = args->grid.width;
    vi bad = 0;
    write_triple(
        args->result, params->result, width, x, y,
        add3(EACH2(refined, estimate, correction), read_triple(RAW(args, emission), x, y, &bad)));
    if (params->result.channels == 4)
        write_channel(args->result, params->result, width, x, y, 3,
                      read_unchecked(RAW(args, estimate), x, y, 3));
}

#include "schedules/point.h"
