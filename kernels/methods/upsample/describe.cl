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

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    vi bad = 0;
    const vf3 color = read_triple(RAW(args, color), x, y, &bad);
    const vf3 emission = read_triple(RAW(args, emission), x, y, &bad);
    const vf3 light = sub3(color, EACH2(unfiltered, color, emission));
    const vf3 seen =
        make3(exposed(params, light.x), exposed(params, light.y), exposed(params, light.z));
    store3(grid, args->descriptors, DESCRIPTOR_COLOR, at, seen);
    if (params->color.channels == 4)
        store(grid, args->descriptors, DESCRIPTOR_ALPHA, at,
              between(read_channel(RAW(args, color), x, y, 3, &bad), -BRIGHTEST, BRIGHTEST));
    const Descriptor descriptor = read_descriptor(args, x, y, &bad);
    store3(grid, args->descriptors, DESCRIPTOR_TINT, at, descriptor.tint);
    store3(grid, args->descriptors, DESCRIPTOR_NORMAL, at, descriptor.normal);
    store(grid, args->descriptors, DESCRIPTOR_NEARNESS, at, descriptor.nearness);
    if (params->color.channels == 4)
        store(grid, args->descriptors, DESCRIPTOR_COVERAGE, at, coverage_of(&descriptor));
    if (HAS_LOBES) {
        store3(grid, args->descriptors, DESCRIPTOR_AXIS, at, descriptor.axis);
        store(grid, args->descriptors, DESCRIPTOR_VARIANCE, at, descriptor.variance);
    }
    if (WEIGHT == WEIGHT_CUSTOM || WEIGHT == WEIGHT_LEARNED_LOBES)
        store(grid, args->descriptors, DESCRIPTOR_ROUGHNESS, at, descriptor.roughness);
    if (IS_LEARNED) {
        store(grid, args->descriptors, DESCRIPTOR_LEVEL, at, level_of(seen));
        store(grid, args->descriptors, DESCRIPTOR_SHADE, at, shade_of(&descriptor));
    }
    count_bad(args, x, y, bad);
}

#include "schedules/point.h"
