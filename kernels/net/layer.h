/* What the network's layers share. A level's planes have a border of zeros one pixel wide. The
 * host lays out each block of a layer's weights as its biases, then a row for each input and tap.
 */
#pragma once
#include "net/activations.h"

/* Begins a layer's loop over its inputs. Few rows are taken only where a GPU has too little work to
 * hide the wait for each load. */
#if defined(LOCAL_WEIGHTS) && ROWS <= 2
#define OVER_INPUTS _Pragma("unroll 4")
#else
#define OVER_INPUTS
#endif

/* Begins a loop whose every turn reads other weights. Unrolled, a CPU's compiler would load them
 * all first, and spill them. */
#if LANES > 1
#define OVER_WEIGHTS _Pragma("unroll 1")
#else
#define OVER_WEIGHTS UNROLLED
#endif

/* Of a layer that can work in place. */
#define SOURCE(args) ((args)->source ? (args)->source : (args)->target)

/* Of so many sums, those that the registers hold. CPUs with short vectors have 16 registers. */
#define SUMS_AT_ONCE(all) (LANES == 1 ? (all) : LANES == 16 ? 16 : 8)

/* A GPU has no cheap way to read a weight that it uses once. So small layers get theirs in the
 * source, as bit patterns, and there they become part of the instructions. */
#ifdef BAKED_WEIGHTS
constant uint BAKED[] = {BAKED_WEIGHTS};
typedef constant uint *Weights;
#define WEIGHTS_OF(args) ((void)(args), BAKED)
#define BAKED_COUNT ((int)(sizeof BAKED / sizeof BAKED[0]))
#define UNROLLED_IF_BAKED UNROLLED
#elif defined(LOCAL_WEIGHTS)
typedef local const float *Weights;
#define FOURS local const float4 *
#else
typedef global const float *Weights;
#define FOURS global const float4 *
#define WEIGHTS_OF(args) (args)->weights
#define UNROLLED_IF_BAKED _Pragma("unroll 1")
#endif

/* sums += value * weights, for `count` of them: a multiple of 4. */
INLINE void accumulate(vf *sums, int count, vf value, Weights weights)
{
    UNROLLED
    for (int i = 0; i < count; i += 4) {
#if LANES == 1 && defined(FOURS)
        /* A GPU loads four as fast as one. A CPU would have to take them apart. */
        const float4 four = *(FOURS)(weights + i);
        const float factors[4] = {four.x, four.y, four.z, four.w};
#else
        const Weights factors = weights + i;
#endif
        UNROLLED
        for (int k = 0; k < 4; k++)
            sums[i + k] = value * as_float(factors[k]) + sums[i + k];
    }
}

INLINE void start_sums(vf *sums, int count, Weights biases)
{
    UNROLLED
    for (int i = 0; i < count; i++)
        sums[i] = as_float(biases[i]);
}

INLINE vf rectified(vf x)
{
    return greater(x, LEAK * x);
}

/* Adds one block of a pixel's activations to the sums. Its weights lie `pitch` apart. */
INLINE void accumulate_block(vf *sums, int count, const Grid *grid, global const float *buffer,
                             int block, int at, Weights weights, int pitch)
{
    vf values[BLOCK];
    load_block(grid, buffer, block, at, values);
    UNROLLED
    for (int i = 0; i < BLOCK; i++)
        accumulate(sums, count, values[i], weights + (block * BLOCK + i) * pitch);
}
