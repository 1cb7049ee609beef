/* Seeded random choices (SplitMix64). C leaves the order of arguments open, so a seed stands for
 * one scene only among builds by one compiler. */
#ifndef TRACE_RANDOM_H
#define TRACE_RANDOM_H

#include "render/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint32_t random_bits(Random *random)
{
    uint64_t x = random->state += 0x9e3779b97f4a7c15u;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return (uint32_t)((x ^ (x >> 31)) >> 32);
}

/* The streams of one seed are independent. */
static inline Random random_stream(uint32_t seed, uint32_t stream)
{
    return (Random){(uint64_t)stream << 32 | seed};
}

static inline float uniform(Random *random, float low, float high)
{
    return low + (high - low) * (float)(random_bits(random) >> 8) * 0x1p-24f;
}

static inline float log_uniform(Random *random, float low, float high)
{
    return expf(uniform(random, logf(low), logf(high)));
}

static inline float within(Random *random, float reach)
{
    return uniform(random, -reach, reach);
}

static inline bool chance(Random *random, float probability)
{
    return uniform(random, 0, 1) < probability;
}

/* Both ends included. */
static inline int integer(Random *random, int low, int high)
{
    return low + (int)(random_bits(random) % (uint32_t)(high - low + 1));
}

static inline Vec3 random_direction(Random *random)
{
    const float azimuth = within(random, PI);
    return heading(azimuth, asinf(within(random, 1)));
}

static inline Vec3 random_in_box(Random *random, Vec3 half_size)
{
    const float x = within(random, 1), y = within(random, 1), z = within(random, 1);
    return product(vec(x, y, z), half_size);
}

#endif
