/* One level of a frame's pyramid, from the level below it, or at the FIRST from the images. The
 * weights 1, 3, 3, 1 keep fine patterns from turning into coarse ones that move another way. */
#include "lib/light.h"
#include "lib/raw.h"
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(color) IN(albedo) IN(normal) IN(finer) OUT(level)
#include "lib/args.h"

#if LANES == 1
#include "methods/flow/sample.h"

INLINE vf3 read_image(const Args *args, global const float *data, Format format, int x, int y)
{
    const Grid *frame = &args->params.source;
    vi bad = 0;
    return read_triple(raw_image(data, format, frame), clamp(x, 0, frame->width - 1),
                       clamp(y, 0, frame->height - 1), &bad);
}

INLINE void read_features(const Args *args, int x, int y, float *features)
{
    const Params *params = &args->params;
    const float grey = sum3(read_image(args, args->color, params->color, x, y)) * (1.0f / 3);
    const float albedo = sum3(read_image(args, args->albedo, params->albedo, x, y)) * (1.0f / 3);
    const vf3 normal = read_image(args, args->normal, params->normal, x, y);
    features[MATCHED_TONE] = compress(lesser(grey * params->exposure, BRIGHTEST), 0.5f);
    features[MATCHED_ALBEDO] = MATCHED_ALBEDO_SCALE * square_root(between(albedo, 0.0f, 1.0f));
    const float parts[3] = {normal.x, normal.y, normal.z};
#pragma unroll
    for (int i = 0; i < 3; i++)
        features[MATCHED_NORMAL + i] =
            MATCHED_NORMAL_SCALE *
            between(parts[i] * params->normal_scale + params->normal_offset, -1.0f, 1.0f);
}

INLINE void process(const Args *args, int x, int y)
{
    float sums[MATCHED_PLANES] = {0};
    for (int dy = -1; dy <= 2; dy++) {
        for (int dx = -1; dx <= 2; dx++) {
            const float weight =
                (dx == 0 || dx == 1 ? 0.375f : 0.125f) * (dy == 0 || dy == 1 ? 0.375f : 0.125f);
            float features[MATCHED_PLANES];
            if (FIRST)
                read_features(args, 2 * x + dx, 2 * y + dy, features);
#pragma unroll
            for (int plane = 0; plane < MATCHED_PLANES; plane++)
                sums[plane] += weight * (FIRST ? features[plane]
                                               : clamped_load(&args->params.source, args->finer,
                                                              plane, 2 * x + dx, 2 * y + dy));
        }
    }
#pragma unroll
    for (int plane = 0; plane < MATCHED_PLANES; plane++)
        store(&args->grid, args->level, plane, y * args->grid.pitch + x, sums[plane]);
}

#include "schedules/point.h"

#endif
