/* The planes that a frame's pixels are matched by, at its own resolution. */
#include "lib/light.h"
#include "lib/planes.h"
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(color) IN(albedo) IN(normal) OUT(level)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    vi bad = 0;
    const vf grey = sum3(read_triple(RAW(args, color), x, y, &bad)) * (1.0f / 3);
    const vf albedo = sum3(read_triple(RAW(args, albedo), x, y, &bad)) * (1.0f / 3);
    const vf3 normal = read_triple(RAW(args, normal), x, y, &bad);
    store(grid, args->level, MATCHED_TONE, at,
          params->tone_scale * compress(lesser(grey * params->exposure, BRIGHTEST), 0.5f));
    store(grid, args->level, MATCHED_ALBEDO, at,
          MATCHED_ALBEDO_SCALE * square_root(between(albedo, 0.0f, 1.0f)));
    const vf parts[3] = {normal.x, normal.y, normal.z};
#pragma unroll
    for (int i = 0; i < 3; i++)
        store(grid, args->level, MATCHED_NORMAL + i, at,
              MATCHED_NORMAL_SCALE *
                  between(parts[i] * params->normal_scale + params->normal_offset, -1.0f, 1.0f));
}

#include "schedules/point.h"
