/* Reads the user's images at another pixel in each lane. */
#pragma once
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/temporal/params.h"

/* Lanes past the right edge repeat the last pixel. */
INLINE vi own_index(const Grid *grid, int x, int y)
{
    return y * grid->width + min(LANE_INDEX + x, (vi)(grid->width - 1));
}

#if LANES > 1

/* One channel of adjacent pixels, from the vectors that hold their samples. */
INLINE vf channel_of(const vf *in, int count, int channel)
{
    if (count == 1)
        return in[0];
    if (count == 3)
        return pick_lanes(in[0], in[1], in[2], 3 * LANE_INDEX + channel);
    const vf early = channel % 2 ? (vf)(in[0].odd, in[1].odd) : (vf)(in[0].even, in[1].even);
    if (count == 2)
        return early;
    const vf late = channel % 2 ? (vf)(in[2].odd, in[3].odd) : (vf)(in[2].even, in[3].even);
    return channel / 2 ? (vf)(early.odd, late.odd) : (vf)(early.even, late.even);
}

/* The compiler must know `count`. */
INLINE void gather_adjacent(Raw raw, int count, int pixel, vf *channels)
{
    const int first = pixel * count;
    vf in[4];
#pragma unroll
    for (int i = 0; i < count; i++) {
        const int at = first + i * LANES;
        in[i] = raw.format.is_half ? load_halves((global const half *)raw.data + at)
                                   : UNALIGNED(raw.data + at);
    }
#pragma unroll
    for (int i = 0; i < count; i++)
        channels[i] = channel_of(in, count, i);
}

/* Out of line, which keeps builds short. */
RARE void gather_scattered(global const float *data, int count, int is_half, vi pixels,
                           vf *channels)
{
    const vi starts = pixels * count;
    const int *start = (const int *)&starts;
    for (int i = 0; i < count; i++) {
        if (is_half) {
            ushort bits[LANES];
#pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                bits[lane] = ((global const ushort *)data + i)[start[lane]];
            channels[i] = load_halves((const half *)bits);
        } else {
            float values[LANES];
#pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                values[lane] = (data + i)[start[lane]];
            channels[i] = load_lanes(values);
        }
    }
}

#endif

/* Fills four channels. Those that the image lacks are 0. */
INLINE void gather(Raw raw, vi pixels, vf *channels)
{
    const int count = raw.format.channels;
    channels[0] = channels[1] = channels[2] = channels[3] = 0.0f;
#if LANES == 1
    /* A GPU would wait for each sample in turn if each had a branch on its type. */
    if (raw.format.is_half) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            channels[i] = i < count ? read_sample(raw.data, 1, pixels * count + i) : 0.0f;
    } else {
#pragma unroll
        for (int i = 0; i < 4; i++)
            channels[i] = i < count ? read_sample(raw.data, 0, pixels * count + i) : 0.0f;
    }
#else
    const int ahead = (pixels.s0 + 3 * LANES) * count;
    for (int i = 0; i < count; i++)
        load_ahead(raw.data + ((ahead + i * LANES) >> raw.format.is_half));
    /* Motion is mostly smooth, and then the pixels lie side by side. */
    if (count && any_lane(pixels != pixels.s0 + LANE_INDEX)) {
        vf scattered[4];
        gather_scattered(raw.data, count, raw.format.is_half, pixels, scattered);
#pragma unroll
        for (int i = 0; i < 4; i++)
            channels[i] = i < count ? scattered[i] : (vf)0.0f;
    } else if (count == 4) {
        gather_adjacent(raw, 4, pixels.s0, channels);
    } else if (count == 3) {
        gather_adjacent(raw, 3, pixels.s0, channels);
    } else if (count == 2) {
        gather_adjacent(raw, 2, pixels.s0, channels);
    } else if (count == 1) {
        gather_adjacent(raw, 1, pixels.s0, channels);
    }
#endif
}

typedef struct Sample {
    vf3 value;
    vf alpha;
} Sample;

/* Grey is repeated, and what is absent is 0. */
INLINE Sample gather_sample(Raw raw, vi pixels)
{
    vf channels[4];
    gather(raw, pixels, channels);
    const Sample sample = {raw.format.channels >= 3 ? make3(channels[0], channels[1], channels[2])
                                                    : all3(channels[0]),
                           channels[3]};
    return sample;
}

/* What is not finite becomes 0. */
INLINE vf limited(vf value, float least, float most)
{
    return IS_BAD(as_vi(value)) ? (vf)0.0f : between(value, least, most);
}

INLINE vf3 limited3(vf3 value, float least, float most)
{
    return make3(limited(value.x, least, most), limited(value.y, least, most),
                 limited(value.z, least, most));
}

INLINE vf3 limited_light(vf3 color, float exposure)
{
    return limited3(scale3(color, exposure), 0.0f, BRIGHTEST_TRACKED);
}
