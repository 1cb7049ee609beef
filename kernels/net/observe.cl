/* Shows the network a level's light: each plane gains a linear mix of that light's features.
 * Without a source, the target is updated in place. */
#include "net/features.h"
#include "net/layer.h"

typedef ObserveParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights) IN(light) IN(diffuse_light) IN(pooled)
#include "lib/args.h"

enum { BLOCK_FLOATS = (OBSERVED_FEATURES + 1) * BLOCK };

#ifdef BAKED_WEIGHTS
#define BLOCKS(args) (BAKED_COUNT / BLOCK_FLOATS)
#else
#define BLOCKS(args) (args)->params.blocks
#endif

INLINE void put_three(vf *features, vf3 values)
{
    features[0] = values.x, features[1] = values.y, features[2] = values.z;
}

/* Where alpha is 0 the stored one is too, and the network was not taught that. */
INLINE vf3 load_modulation(const Grid *grid, global const float *light, int at)
{
    const vf3 stored = load3(grid, light, LIGHT_ALBEDO, at);
    return EACH2(greater, stored, all3(ALBEDO_OFFSET));
}

INLINE void find_features(const Args *args, int at, vf *features)
{
    const Grid *grid = &args->grid;
    const vf exposure = load(grid, args->pooled, POOLED_EXPOSURE, at);
    vf3 color = scale3(load3(grid, args->light, LIGHT_COLOR, at), exposure), diffuse = all3(0.0f);
    if (args->params.is_split) {
        diffuse = scale3(load3(grid, args->diffuse_light, LIGHT_COLOR, at), exposure);
        color = add3(color, diffuse);
        diffuse = compressed(diffuse, load_modulation(grid, args->diffuse_light, at));
    }
    const vf3 modulation =
        args->params.has_albedo ? load_modulation(grid, args->light, at) : all3(PLAIN_MODULATION);
    const vf3 normal = load3(grid, args->pooled, POOLED_NORMAL, at);
    put_three(features, compressed(color, all3(0.5f)));
    put_three(features + 3, compressed(color, modulation));
    put_three(features + 6, EACH(square_root, modulation));
    put_three(features + 9, normal);
    features[12] = 1.0f - dot3(normal, normal);
    put_three(features + 13, diffuse);
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    load_planes_ahead(grid, args->light, 0, LIGHT_PLANES, at);
    load_planes_ahead(grid, args->pooled, POOLED_NORMAL, POOLED_PLANES - POOLED_NORMAL, at);
    vf features[OBSERVED_FEATURES];
    find_features(args, at, features);
    UNROLLED_IF_BAKED
    for (int block = 0; block < BLOCKS(args); block++) {
        const Weights weights = WEIGHTS_OF(args) + block * BLOCK_FLOATS;
        load_activations_ahead(grid, SOURCE(args), block * BLOCK, BLOCK, at);
        load_activations_ahead(grid, args->target, block * BLOCK, BLOCK, at);
        vf sums[BLOCK];
        load_block(grid, SOURCE(args), block, at, sums);
        UNROLLED
        for (int i = 0; i < BLOCK; i++)
            sums[i] += as_float(weights[i]);
        OVER_WEIGHTS
        for (int i = 0; i < OBSERVED_FEATURES; i++)
            accumulate(sums, BLOCK, features[i], weights + (i + 1) * BLOCK);
        store_block(grid, args->target, block, x, at, sums);
    }
}

#include "schedules/point.h"
