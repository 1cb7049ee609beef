/* SVGF's temporal accumulation. Each pixel finds its history in the frame before, from the pixels
 * there that show its surface, and blends its own light and moments in. The oldest frame has no
 * `earlier_light`. A light layer takes the colour's weights, and has no `next_moments`. */
#include "lib/raw.h"
#include "methods/classic/svgf.h"

typedef ReprojectParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(light) IN(guides) IN(vectors) IN(position) IN(earlier_light) IN(earlier_guides)             \
    IN(earlier_moments) OUT(next_light) OUT(next_moments)
// clang-format on
#include "lib/args.h"

#include "lib/charts.h"

#if LANES == 1

#define LEAST_SHARE 0.2f     /* of the new frame: the paper's alpha */
#define LEAST_WEIGHT 0.01f   /* of the consistent taps, for them to count as a history */
#define DEPTH_TOLERANCE 0.1f /* as a share of the nearness */
#define LEAST_COSINE 0.9f    /* between the normals */
#define FAR_OUTSIDE (-1e6f)

/* Weighted sums. The moments are about the pixel's own illumination. */
typedef struct History {
    vf3 color, albedo;
    float first, second, length, weight;
} History;

typedef struct Centre {
    int at;
    Geometry geometry;
    float level, depth_tolerance;
} Centre;

INLINE float2 pixel_showing(const float rows[12], vf3 point)
{
    float3 parts;
    parts.x = dot3(point, make3(rows[0], rows[1], rows[2])) + rows[3];
    parts.y = dot3(point, make3(rows[4], rows[5], rows[6])) + rows[7];
    parts.z = dot3(point, make3(rows[8], rows[9], rows[10])) + rows[11];
    return parts.z > 0.0f ? parts.xy / parts.z : (float2)FAR_OUTSIDE;
}

INLINE float2 motion_of(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    if (params->position.channels) {
        const vf3 point = read_unchecked_triple(RAW(args, position), x, y);
        return dot3(point, point) == 0.0f ? (float2)0.0f
                                          : pixel_showing(params->motion.to, point) -
                                                pixel_showing(params->motion.from, point);
    }
    if (!params->vectors.channels)
        return (float2)0.0f;
    const float2 stored = (float2)(read_unchecked(RAW(args, vectors), x, y, 0),
                                   read_unchecked(RAW(args, vectors), x, y, 1));
    const MotionUnits *units = &params->motion.units;
    return (stored - units->centre) * (float2)(units->scale[0], units->scale[1]);
}

/* Adds a pixel of the frame before, if it is consistent with the centre. */
INLINE void add_tap(const Args *args, const Centre *centre, int x, int y, float weight,
                    History *history)
{
    const Grid *grid = &args->grid;
    if ((uint)x >= (uint)grid->width || (uint)y >= (uint)grid->height)
        return;
    const int at = y * grid->pitch + x;
    const Geometry tap = load_geometry(grid, args->earlier_guides, at);
    if (fabs(tap.nearness - centre->geometry.nearness) > centre->depth_tolerance ||
        normal_cosine(tap.normal, centre->geometry.normal) < LEAST_COSINE)
        return;
    weight *= within_chart(args, centre->at, at);
    const float step = load(grid, args->earlier_moments, MOMENT_MEAN, at) - centre->level;
    history->color =
        add_scaled3(history->color, load3(grid, args->earlier_light, LIGHT_COLOR, at), weight);
    history->albedo =
        add_scaled3(history->albedo, load3(grid, args->earlier_light, LIGHT_ALBEDO, at), weight);
    history->first += weight * step;
    history->second +=
        weight * (load(grid, args->earlier_moments, MOMENT_VARIANCE, at) + step * step);
    history->length += weight * load(grid, args->earlier_moments, MOMENT_LENGTH, at);
    history->weight += weight;
}

/* From the four pixels around its place, or else from the nine, which finds thin geometry. */
INLINE History find_history(const Args *args, const Centre *centre, int x, int y)
{
    const History none = {all3(0.0f), all3(0.0f), 0.0f, 0.0f, 0.0f, 0.0f};
    if (!args->earlier_light)
        return none;
    const float2 motion = motion_of(args, x, y);
    if (!(fabs(motion.x) + fabs(motion.y) < -0.5f * FAR_OUTSIDE))
        return none;
    /* Apart from the pixel's own place, so that tiles round alike. */
    const float2 whole = floor(motion), rest = motion - whole;
    x += (int)whole.x, y += (int)whole.y;
    History history = none;
    for (int tap = 0; tap < 4; tap++)
        add_tap(args, centre, x + tap % 2, y + tap / 2,
                (tap % 2 ? rest.x : 1.0f - rest.x) * (tap / 2 ? rest.y : 1.0f - rest.y), &history);
    if (history.weight >= LEAST_WEIGHT)
        return history;
    x += rest.x > 0.5f, y += rest.y > 0.5f;
    history = none;
    for (int tap = 0; tap < 9; tap++)
        add_tap(args, centre, x + tap % 3 - 1, y + tap / 3 - 1, 1.0f, &history);
    return history;
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const vf3 color = load3(grid, args->light, LIGHT_COLOR, at),
              albedo = load3(grid, args->light, LIGHT_ALBEDO, at);
    const Geometry geometry = load_geometry(grid, args->guides, at);
    const Centre centre = {at, geometry, illumination(color, albedo),
                           DEPTH_TOLERANCE * depth_unit(geometry.nearness) +
                               fabs(load(grid, args->guides, GUIDE_SLOPE_X, at)) +
                               fabs(load(grid, args->guides, GUIDE_SLOPE_Y, at))};
    const History history = find_history(args, &centre, x, y);
    const float mean = history.weight > 0.0f ? 1.0f / history.weight : 0.0f;
    const float length = 1.0f + history.length * mean;
    /* A short history is a plain mean, or its first frame would weigh the most. */
    const float share = greater(1.0f / length, LEAST_SHARE), kept = (1.0f - share) * mean;
    store3(grid, args->next_light, LIGHT_COLOR, at,
           add_scaled3(scale3(color, share), history.color, kept));
    store3(grid, args->next_light, LIGHT_ALBEDO, at,
           add_scaled3(scale3(albedo, share), history.albedo, kept));
    if (!args->next_moments)
        return;
    store(grid, args->next_moments, MOMENT_MEAN, at, centre.level + kept * history.first);
    store(grid, args->next_moments, MOMENT_VARIANCE, at,
          positive_part(kept * history.second - square(kept * history.first)));
    store(grid, args->next_moments, MOMENT_LENGTH, at, length);
}

#include "schedules/point.h"

#endif
