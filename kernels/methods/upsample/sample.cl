/* Finds one jittered frame's nearest pixel, and holds it against the large estimate at the very
 * place that it sampled. What it adds is detail only if the guides agree there. */
#include "lib/raw.h"
#include "methods/upsample/parents.h"

typedef SampleParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(light) IN(albedo) IN(normal) IN(motion) IN(estimate) IN(large_albedo) IN(large_normal) \
    OUT(samples)
// clang-format on
#include "lib/args.h"

/* The squared error that detail can explain, in variances of the estimate around the sample. Wide
 * pixels overlap the frame's own, so they can hold little that is new. */
#define NARROW_TOLERANCE 70.0f
#define WIDE_TOLERANCE 1.5f
#define EVEN_VARIANCE 0.01f    /* as a share of the squared light */
#define LARGEST_SURPRISE 30.0f /* which leaves neighbours no say */
#define PLAIN_VARIANCE 0.01f   /* of the guides, beyond which they explain an error as detail */

/* Where a sample lies along one axis, in the tile's pixels of each size. */
typedef struct Span {
    int pixel;                       /* of the other frame */
    float offset;                    /* from the own small pixel, in small pixels */
    int corner;                      /* a large pixel nearby, so that floats need only be small */
    float centre, half_width, reach; /* in large pixels, the first from that corner */
} Span;

INLINE Span span_of(const Params *params, int axis, int own, float travel)
{
    const Scaling *scaling = &params->scaling;
    const int parents = scaling->small_size[axis], children = scaling->large_size[axis];
    const float factor = (float)children / (float)parents;
    const float jitter = (float)scaling->shift[axis] / (float)children;
    const float place = jitter + travel - params->jitter[axis], steps = floor(place + 0.5f);
    const uint start = (uint)(own + scaling->small_origin[axis]) * (uint)children;
    const float edge = (float)(start % (uint)parents) / (float)parents;
    const Span span = {own + (int)steps,
                       steps - place,
                       (int)(start / (uint)parents) - scaling->large_origin[axis],
                       edge + (0.5f + jitter + steps - place) * factor,
                       0.5f * fmax(params->width * factor, 1.0f),
                       factor};
    return span;
}

/* Of a large pixel, the part that lies within `reach` of the centre. */
INLINE float part_within(const Span *span, int pixel, float reach)
{
    return clamp(reach + 0.5f - fabs((float)pixel + 0.5f - span->centre), 0.0f, 1.0f);
}

INLINE vf3 read_limited(Raw image, int x, int y, float scale, float most)
{
    vi bad = 0;
    return within_range(scale3(read_triple(image, x, y, &bad), scale), most);
}

typedef struct Comparison {
    vf3 expected, error;
    vf variance; /* of the large image around the sample, summed over its channels */
} Comparison;

INLINE Comparison compare(Raw small, Raw large, const Span *across, const Span *down, float scale,
                          float most)
{
    const vf3 found = read_limited(small, across->pixel, down->pixel, scale, most);
    vf3 inner = all3(0.0f), outer = all3(0.0f);
    vf inner_total = 0.0f, outer_total = 0.0f, squares = 0.0f;
    for (int y = (int)floor(down->centre - down->reach); (float)y < down->centre + down->reach;
         y++) {
        for (int x = (int)floor(across->centre - across->reach);
             (float)x < across->centre + across->reach; x++) {
            const vf3 error =
                sub3(found, read_limited(large, across->corner + x, down->corner + y, scale, most));
            const float near =
                part_within(across, x, across->half_width) * part_within(down, y, down->half_width);
            const float far =
                part_within(across, x, across->reach) * part_within(down, y, down->reach);
            inner = add_scaled3(inner, error, near);
            outer = add_scaled3(outer, error, far);
            squares += far * dot3(error, error);
            inner_total += near;
            outer_total += far;
        }
    }
    inner = scale3(inner, reciprocal(inner_total));
    outer = scale3(outer, reciprocal(outer_total));
    const Comparison comparison = {
        sub3(found, inner), inner,
        positive_part(squares * reciprocal(outer_total) - dot3(outer, outer))};
    return comparison;
}

#define LARGE(args, name) raw_image((args)->name, (args)->params.name, &(args)->params.large)

typedef struct GuideMatch {
    vf mismatch; /* about 1 where they differ as much as a shift by a third of a pixel makes them */
    vf variance;
} GuideMatch;

INLINE void add_guide(Raw small, Raw large, const Span *across, const Span *down, GuideMatch *match)
{
    if (!small.format.channels)
        return;
    const Comparison guide = compare(small, large, across, down, 1.0f, 1.0f);
    match->mismatch += dot3(guide.error, guide.error) * reciprocal(0.3f * guide.variance + 0.002f);
    match->variance += guide.variance;
}

/* From 0 to 1, for a sample of another frame. One that is two or more away also sets `surprise`. */
INLINE vf weigh_neighbour(const Args *args, const Span *across, const Span *down,
                          const Comparison *light, vf *surprise)
{
    const Params *params = &args->params;
    const vf error = dot3(light->error, light->error);
    const vf noise = 0.02f * dot3(light->expected, light->expected) + 1e-4f;
    const vf tolerance =
        (params->width > 0.0f ? WIDE_TOLERANCE : NARROW_TOLERANCE) * light->variance + noise;
    GuideMatch guides = {0.0f, 0.0f};
    add_guide(RAW(args, albedo), LARGE(args, large_albedo), across, down, &guides);
    add_guide(RAW(args, normal), LARGE(args, large_normal), across, down, &guides);
    /* A slow shadow has hardly moved in the nearest frames. */
    if (abs(params->time) > 1)
        *surprise =
            error * reciprocal(light->variance + 0.25f * noise) *
            reciprocal(1.0f + square(guides.mismatch) + guides.variance * (1.0f / PLAIN_VARIANCE));
    return reciprocal(1.0f + square(error * reciprocal(tolerance) + guides.mismatch));
}

/* With vectors both ways the path is a parabola, and otherwise a line. */
INLINE vf travel_of(const Args *args, int x, int y, int axis)
{
    const Params *params = &args->params;
    if (!params->motion.channels)
        return 0.0f;
    vi bad = 0;
    const vf back = between(read_channel(RAW(args, motion), x, y, axis, &bad), -1e3f, 1e3f);
    const vf forward =
        params->motion.channels == 4
            ? between(read_channel(RAW(args, motion), x, y, 2 + axis, &bad), -1e3f, 1e3f)
            : -back;
    const float time = (float)params->time;
    return 0.5f * time * ((time + 1.0f) * forward + (time - 1.0f) * back);
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const vf travel_x = travel_of(args, x, y, 0), travel_y = travel_of(args, x, y, 1);
    const Span across = span_of(params, 0, x, travel_x), down = span_of(params, 1, y, travel_y);
    const bool is_found = fmax(fabs(travel_x), fabs(travel_y)) < FARTHEST_SAMPLE - 2 &&
                          (uint)across.pixel < (uint)grid->width &&
                          (uint)down.pixel < (uint)grid->height;
    Comparison light = {all3(0.0f), all3(0.0f), 0.0f};
    vf weight = 0.0f, evenness = 0.0f, surprise = 0.0f;
    if (is_found) {
        light = compare(RAW(args, light), LARGE(args, estimate), &across, &down, params->exposure,
                        BRIGHTEST_SAMPLE);
        const vf squared = dot3(light.expected, light.expected);
        weight = params->time ? weigh_neighbour(args, &across, &down, &light, &surprise) : 1.0f;
        evenness = reciprocal(1.0f + light.variance * reciprocal(EVEN_VARIANCE * squared + 1e-6f));
    }
    const int at = y * grid->pitch + x, first = params->first_plane;
    store3(grid, args->samples, first + SAMPLE_ERROR, at, light.error);
    store(grid, args->samples, first + SAMPLE_X, at, across.offset);
    store(grid, args->samples, first + SAMPLE_Y, at, down.offset);
    store(grid, args->samples, first + SAMPLE_WEIGHT, at, weight);
    store(grid, args->samples, first + SAMPLE_EVENNESS, at, weight * evenness);
    store(grid, args->samples, first + SAMPLE_SURPRISE, at, lesser(surprise, LARGEST_SURPRISE));
    store3(grid, args->samples, first + SAMPLE_EXPECTED, at, light.expected);
}

#include "schedules/point.h"
