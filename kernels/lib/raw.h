/* The user's images: interleaved floats or halves, which may hold NaN and infinity. */
#pragma once
#include "lib/math.h"
#include "params.h"

typedef struct Raw {
    global const float *data;
    Format format;
    int width, height;
} Raw;

/* The buffer and the format that share `name` in a job. */
#define RAW(job, name) raw_image((job)->name, (job)->params.name, &(job)->grid)

INLINE Raw raw_image(global const float *data, Format format, const Grid *grid)
{
    const Raw raw = {data, format, grid->width, grid->height};
    return raw;
}

/* By bit pattern, which no compiler option can optimise away. */
#define IS_BAD(bits) (((bits)&0x7f800000) == 0x7f800000)

INLINE float read_one(Raw raw, int index)
{
    return raw.format.is_half ? vload_half(index, (global const half *)raw.data) : raw.data[index];
}

/* Coordinates are clamped to the image. */
INLINE vf read_unchecked(Raw raw, int x, int y, int channel)
{
    const int row = clamp(y, 0, raw.height - 1) * raw.width;
    const int channels = raw.format.channels;
    float values[LANES];
    if (!raw.format.is_half && x >= 0 && x + LANES <= raw.width) {
        global const float *first = raw.data + (row + x) * channels + channel;
#pragma unroll
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = first[lane * channels];
        return load_lanes(values);
    }
#pragma unroll 1
    for (int lane = 0; lane < LANES; lane++)
        values[lane] =
            read_one(raw, (row + clamp(x + lane, 0, raw.width - 1)) * channels + channel);
    return load_lanes(values);
}

/* The mean of the finite values among a pixel's neighbours, or 0. */
static __attribute__((noinline)) vf neighbours_mean(global const float *data, int channels,
                                                    int is_half, int width, int height, int x,
                                                    int y, int channel)
{
    const Raw raw = {data, {channels, is_half}, width, height};
    vf sum = 0.0f, count = 0.0f;
#pragma unroll 1
    for (int tap = 0; tap < 9; tap++) {
        const vf value = read_unchecked(raw, x + tap % 3 - 1, y + tap / 3 - 1, channel);
        const vi bad = IS_BAD(as_vi(value));
        sum += bad ? (vf)0.0f : value * 0.125f; /* eighths cannot overflow */
        count += bad ? (vf)0.0f : (vf)0.125f;
    }
    return sum / greater(count, 0.125f);
}

INLINE vf mended(Raw raw, int x, int y, int channel, vf value)
{
    const vf mean = neighbours_mean(raw.data, raw.format.channels, raw.format.is_half, raw.width,
                                    raw.height, x, y, channel);
    return IS_BAD(as_vi(value)) ? mean : value;
}

/* A finite value. Lanes that had to be mended become true in `bad`. */
INLINE vf read_channel(Raw raw, int x, int y, int channel, vi *bad)
{
    const vf value = read_unchecked(raw, x, y, channel);
    const vi is_bad = IS_BAD(as_vi(value));
    if (!any_lane(is_bad))
        return value;
    *bad |= is_bad;
    return mended(raw, x, y, channel, value);
}

/* The same for three channels. Grey is repeated, and an absent image is 0. */
INLINE vf3 read_triple(Raw raw, int x, int y, vi *bad)
{
    if (!raw.format.channels)
        return all3(0.0f);
    const int next = raw.format.channels >= 3;
    const vf3 value = make3(read_unchecked(raw, x, y, 0), read_unchecked(raw, x, y, next),
                            read_unchecked(raw, x, y, 2 * next));
    const vi is_bad = IS_BAD(as_vi(value.x)) | IS_BAD(as_vi(value.y)) | IS_BAD(as_vi(value.z));
    if (!any_lane(is_bad))
        return value;
    *bad |= is_bad;
    return make3(mended(raw, x, y, 0, value.x), mended(raw, x, y, next, value.y),
                 mended(raw, x, y, 2 * next, value.z));
}

/* Lanes past the right edge are not written, and values stop at the type's largest. */
INLINE void write_channel(global float *data, Format format, int width, int x, int y, int channel,
                          vf value)
{
    const float largest = format.is_half ? 65504.0f : FLT_MAX;
    float values[LANES];
    store_lanes(between(value, -largest, largest), values);
    const int first = (y * width + x) * format.channels + channel;
    const int count = LANES == 1 ? 1 : min(LANES, width - x);
    for (int lane = 0; lane < count; lane++) {
        if (format.is_half)
            vstore_half(values[lane], first + lane * format.channels, (global half *)data);
        else
            data[first + lane * format.channels] = values[lane];
    }
}
