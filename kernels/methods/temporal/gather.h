/* Reads the user's images at another pixel in each lane. */
#pragma once
#include "lib/planes.h"
#include "lib/raw.h"

/* The index of the tile's pixel that is nearest to a place in the frame. The sum's last place is 1,
 * which rounds as rint does; a CPU runtime would call that for each lane. */
INLINE vi nearest_index(const Grid *grid, const int origin[2], vf x, vf y)
{
    const float rounder = 0x1.8p23f;
    return (as_vi(y + rounder) - (as_int(rounder) + origin[1])) * grid->width +
           (as_vi(x + rounder) - (as_int(rounder) + origin[0]));
}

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

/* The compiler must know `count`. Motion is mostly smooth, and then the pixels lie side by side. */
INLINE void gather_counted(Raw raw, int count, vi pixels, vf *channels)
{
    const int first = pixels.s0 * count, *pixel = (const int *)&pixels;
    global const half *halves = (global const half *)raw.data;
    load_ahead(raw.data + (first >> raw.format.is_half) + 8 * LANES);
    load_ahead(raw.data + (first >> raw.format.is_half) + 10 * LANES);
    vf in[4];
    if (!any_lane(pixels != pixels.s0 + LANE_INDEX)) {
#pragma unroll
        for (int i = 0; i < count; i++)
            in[i] = raw.format.is_half ? load_halves(halves + first + i * LANES)
                                       : UNALIGNED(raw.data + first + i * LANES);
#pragma unroll
        for (int i = 0; i < count; i++)
            channels[i] = channel_of(in, count, i);
    } else if (raw.format.is_half) {
#pragma unroll
        for (int i = 0; i < count; i++) {
            ushort bits[LANES];
#pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                bits[lane] = ((global const ushort *)halves + pixel[lane] * count)[i];
            channels[i] = load_halves((const half *)bits);
        }
    } else {
#pragma unroll
        for (int i = 0; i < count; i++) {
            float values[LANES];
#pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                values[lane] = (raw.data + pixel[lane] * count)[i];
            channels[i] = load_lanes(values);
        }
    }
}

/* Out of line, which keeps builds short. */
RARE void gather_lanes(global const float *data, int count, int is_half, const vi *pixels,
                       vf *channels)
{
    const Raw raw = {data, {count, is_half}, 0, 0};
    if (count == 3)
        gather_counted(raw, 3, *pixels, channels);
    else if (count == 4)
        gather_counted(raw, 4, *pixels, channels);
    else if (count == 2)
        gather_counted(raw, 2, *pixels, channels);
    else if (count == 1)
        gather_counted(raw, 1, *pixels, channels);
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
    gather_lanes(raw.data, count, raw.format.is_half, &pixels, channels);
#endif
}

/* Grey is repeated, and an absent image is 0. */
INLINE vf3 gather_triple(Raw raw, vi pixels)
{
    vf channels[4];
    gather(raw, pixels, channels);
    return raw.format.channels >= 3 ? make3(channels[0], channels[1], channels[2])
                                    : all3(channels[0]);
}
