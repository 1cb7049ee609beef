/* Turns the small images into planes of reflected light and of descriptors. */
#include "lib/planes.h"

typedef PackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) OUT(descriptors) OUT(bad_counts)
// clang-format on
#include "lib/args.h"

#include "lib/inputs.h"
#include "methods/upsample/descriptor.h"

typedef struct Target {
    const Args *args;
    int at;
    float fours[4 * DESCRIPTOR_FOURS]; /* gathered, so that each is one whole store */
} Target;

INLINE void put(Target *target, int plane, vf value)
{
#ifdef IN_FOURS
    target->fours[plane] = value;
#else
    store(&target->args->grid, target->args->descriptors, plane, target->at, value);
#endif
}

INLINE void put3(Target *target, int plane, vf3 value)
{
    put(target, plane, value.x);
    put(target, plane + 1, value.y);
    put(target, plane + 2, value.z);
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    Target target = {args, y * grid->pitch + x, {0.0f}};
    vi bad = 0;
    const vf3 color = read_triple(RAW(args, color), x, y, &bad);
    const vf3 emission = read_triple(RAW(args, emission), x, y, &bad);
    const vf3 light = sub3(color, EACH2(unfiltered, color, emission));
    const vf3 seen =
        make3(exposed(params, light.x), exposed(params, light.y), exposed(params, light.z));
    put3(&target, DESCRIPTOR_COLOR, seen);
    if (params->color.channels == 4)
        put(&target, DESCRIPTOR_ALPHA,
            between(read_channel(RAW(args, color), x, y, 3, &bad), -BRIGHTEST, BRIGHTEST));
    const Descriptor descriptor = read_descriptor(args, x, y, &bad);
    put3(&target, DESCRIPTOR_TINT, descriptor.tint);
    put3(&target, DESCRIPTOR_NORMAL, descriptor.normal);
    put(&target, DESCRIPTOR_NEARNESS, descriptor.nearness);
    if (params->color.channels == 4)
        put(&target, DESCRIPTOR_COVERAGE, coverage_of(&descriptor));
    if (HAS_LOBES) {
        put3(&target, DESCRIPTOR_AXIS, descriptor.axis);
        put(&target, DESCRIPTOR_VARIANCE, descriptor.variance);
    }
    if (WEIGHT == WEIGHT_CUSTOM || WEIGHT == WEIGHT_LEARNED_LOBES)
        put(&target, DESCRIPTOR_ROUGHNESS, descriptor.roughness);
    if (IS_LEARNED) {
        put(&target, DESCRIPTOR_LEVEL, level_of(seen));
        put(&target, DESCRIPTOR_SHADE, shade_of(&descriptor));
    }
#ifdef IN_FOURS
#pragma unroll
    for (int i = 0; i < DESCRIPTOR_FOURS; i++)
        if (HAS_LOBES || i != DESCRIPTOR_AXIS / 4)
            ((global float4 *)args->descriptors)[plane_start(grid, i) + target.at] =
                vload4(i, target.fours);
#endif
    count_bad(args, x, y, bad);
}

#include "schedules/point.h"
