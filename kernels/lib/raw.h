/* The user's images: interleaved floats or halves, which may hold NaN and infinity. */
#pragma once
#include "lib/math.h"
#include "lib/params.h"

typedef struct Raw {
    global const float *data;
    Format format;
    int width, height;
} Raw;

/* The buffer and the format that share `name` in the arguments. A step whose formats lie deeper in
 * its params first defines IMAGES. */
#define RAW(args, name) raw_image((args)->name, IMAGES(args).name, &(args)->grid)

INLINE Raw raw_image(global const float *data, Format format, const Grid *grid)
{
    const Raw raw = {data, format, grid->width, grid->height};
    return raw;
}

/* By bit pattern, which no compiler option can optimise away. */
#define IS_BAD(bits) (((bits)&0x7f800000) == 0x7f800000)

#define LARGEST_HALF 65504.0f

/* Of a depth or a coordinate. Renderers mark the background with 0, 1e10, infinity or the largest
 * half. */
INLINE vi is_surface(vf value)
{
    return (value != 0.0f) & (fabs(value) < 1e10f) & (fabs(value) != LARGEST_HALF);
}

/* Rare paths stay out of line, which keeps builds short. Their arguments are scalars: some
 * compilers mishandle structs passed by value. */
#define RARE static __attribute__((noinline))
#if LANES == 1
#define BY_LANE INLINE
#else
#define BY_LANE RARE
#endif
#define RAW_PARAMETERS global const float *data, int channels, int is_half, int width, int height
#define RAW_VALUES(raw)                                                                            \
    (raw).data, (raw).format.channels, (raw).format.is_half, (raw).width, (raw).height

INLINE float read_sample(global const float *data, int is_half, int index)
{
    return is_half ? vload_half(index, (global const half *)data) : data[index];
}

BY_LANE vf read_by_lane(RAW_PARAMETERS, int x, int y, int channel)
{
    float values[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const int pixel = clamp(y, 0, height - 1) * width + clamp(x + lane, 0, width - 1);
        values[lane] = read_sample(data, is_half, pixel * channels + channel);
    }
    return load_lanes(values);
}

/* Whole vectors of floats, which a compiler that knows `channels` reads by shuffles. */
INLINE bool is_plain(Raw raw, int channels, int x, int y)
{
    return LANES > 1 && raw.format.channels == channels && !raw.format.is_half && x >= 0 &&
           x + LANES <= raw.width && y >= 0 && y < raw.height;
}

INLINE vf read_plain(Raw raw, int channels, int x, int y, int channel)
{
    global const float *first = raw.data + (y * raw.width + x) * channels;
    if (channels == 1)
        return UNALIGNED(first);
    return pick_lanes(UNALIGNED(first), UNALIGNED(first + LANES), UNALIGNED(first + 2 * LANES),
                      3 * LANE_INDEX + channel);
}

/* Coordinates are clamped to the image. */
INLINE vf read_unchecked(Raw raw, int x, int y, int channel)
{
    return is_plain(raw, 1, x, y) ? read_plain(raw, 1, x, y, 0)
                                  : read_by_lane(RAW_VALUES(raw), x, y, channel);
}

INLINE vf3 read_triple_by_lane(Raw raw, int is_half, int x, int y)
{
    const int next = raw.format.channels >= 3;
    raw.format.is_half = is_half;
    return make3(read_by_lane(RAW_VALUES(raw), x, y, 0), read_by_lane(RAW_VALUES(raw), x, y, next),
                 read_by_lane(RAW_VALUES(raw), x, y, 2 * next));
}

/* Grey is repeated. */
INLINE vf3 read_unchecked_triple(Raw raw, int x, int y)
{
    if (is_plain(raw, 3, x, y))
        return make3(read_plain(raw, 3, x, y, 0), read_plain(raw, 3, x, y, 1),
                     read_plain(raw, 3, x, y, 2));
    /* A GPU would wait for each sample in turn if each had a branch on its type. */
    if (LANES == 1 && !raw.format.is_half)
        return read_triple_by_lane(raw, 0, x, y);
    return read_triple_by_lane(raw, raw.format.is_half, x, y);
}

/* NVIDIA's driver ignores OpenCL's own prefetch. */
INLINE void ask_for(global const void *place)
{
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("prefetch.global.L1 [%0];" : : "l"(place));
#else
    (void)place;
#endif
}

/* Asks for a pixel that is read later. Each read is checked for NaN before the next begins, so a
 * GPU would wait for one image after another. */
INLINE void read_ahead(Raw raw, int x, int y)
{
    const size_t halves = (size_t)((y * raw.width + x) * raw.format.channels)
                          << !raw.format.is_half;
    if (raw.format.channels)
        ask_for((global const ushort *)raw.data + halves);
}

/* Plus infinity with two more beside it is light that overflowed, and no fault of one sample. It
 * becomes the largest half, or its brightest neighbour if that is more. */
INLINE vf with_overflow_capped(RAW_PARAMETERS, int x, int y, int channel, vf own)
{
    const int infinity = 0x7f800000;
    vf brightest = LARGEST_HALF, count = 0.0f;
#pragma unroll 1
    for (int tap = 0; tap < 9; tap++) {
        const int dx = tap % 3 - 1;
        const vi column = LANE_INDEX + (x + dx), row = y + tap / 3 - 1;
        const vi is_inside = (column >= 0) & (column < width) & (row >= 0) & (row < height);
        const vf value =
            read_by_lane(data, channels, is_half, width, height, x + dx, y + tap / 3 - 1, channel);
        count += (is_inside & (as_vi(value) == infinity)) ? (vf)1.0f : (vf)0.0f;
        brightest = IS_BAD(as_vi(value)) ? brightest : greater(brightest, value);
    }
    return ((as_vi(own) == infinity) & (count >= 3.0f)) ? brightest : own;
}

/* Where any other value is not finite, the mean of its finite neighbours. Within a clump they are
 * sought 2, 4 and up to 32 pixels away; failing that it is 0. Alpha cannot overflow. */
RARE vf read_repaired(RAW_PARAMETERS, int x, int y, int channel)
{
    vf own = read_by_lane(data, channels, is_half, width, height, x, y, channel);
    if (channel < 3)
        own = with_overflow_capped(data, channels, is_half, width, height, x, y, channel, own);
#pragma unroll 1
    for (int spacing = 1; spacing <= 32 && any_lane(IS_BAD(as_vi(own))); spacing *= 2) {
        vf sum = 0.0f, count = 0.0f;
#pragma unroll 1
        for (int tap = 0; tap < 9; tap++) {
            const vf value =
                read_by_lane(data, channels, is_half, width, height, x + (tap % 3 - 1) * spacing,
                             y + (tap / 3 - 1) * spacing, channel);
            const vi bad = IS_BAD(as_vi(value));
            sum += bad ? (vf)0.0f : value * 0.125f; /* eighths cannot overflow */
            count += bad ? (vf)0.0f : (vf)0.125f;
        }
        own = (IS_BAD(as_vi(own)) & (count > 0.0f)) ? sum / count : own;
    }
    return IS_BAD(as_vi(own)) ? (vf)0.0f : own;
}

/* A finite value. Lanes that had to be repaired become true in `bad`. */
INLINE vf read_channel(Raw raw, int x, int y, int channel, vi *bad)
{
    const vf value = read_unchecked(raw, x, y, channel);
    const vi is_bad = IS_BAD(as_vi(value));
    if (!any_lane(is_bad))
        return value;
    *bad |= is_bad;
    return read_repaired(RAW_VALUES(raw), x, y, channel);
}

/* The same for three channels. Grey is repeated, and an absent image is 0. */
INLINE vf3 read_triple(Raw raw, int x, int y, vi *bad)
{
    if (!raw.format.channels)
        return all3(0.0f);
    const vf3 value = read_unchecked_triple(raw, x, y);
    const vi is_bad = IS_BAD(as_vi(value.x)) | IS_BAD(as_vi(value.y)) | IS_BAD(as_vi(value.z));
    if (!any_lane(is_bad))
        return value;
    *bad |= is_bad;
    const int next = raw.format.channels >= 3;
    return make3(read_repaired(RAW_VALUES(raw), x, y, 0),
                 read_repaired(RAW_VALUES(raw), x, y, next),
                 read_repaired(RAW_VALUES(raw), x, y, 2 * next));
}

BY_LANE void write_by_lane(global float *data, int channels, int is_half, int first, int count,
                           vf value)
{
    float values[LANES];
    store_lanes(value, values);
    for (int lane = 0; lane < count; lane++) {
        if (is_half)
            vstore_half(values[lane], first + lane * channels, (global half *)data);
        else
            data[first + lane * channels] = values[lane];
    }
}

/* Lanes past the right edge are not written, and values stop at the type's largest. */
INLINE void write_channel(global float *data, Format format, int width, int x, int y, int channel,
                          vf value)
{
    const float largest = format.is_half ? LARGEST_HALF : FLT_MAX;
    write_by_lane(data, format.channels, format.is_half,
                  (y * width + x) * format.channels + channel,
                  LANES == 1 ? 1 : min(LANES, width - x), between(value, -largest, largest));
}

/* The first three channels, or the first of a grey image. */
INLINE void write_triple(global float *data, Format format, int width, int x, int y, vf3 value)
{
    if (LANES == 1 || format.channels != 3 || format.is_half || x + LANES > width) {
        write_channel(data, format, width, x, y, 0, value.x);
        if (format.channels >= 3) {
            write_channel(data, format, width, x, y, 1, value.y);
            write_channel(data, format, width, x, y, 2, value.z);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < 3; i++) {
        const vi place = LANE_INDEX + i * LANES;
        const vf mixed = pick_lanes(value.x, value.y, value.z, place % 3 * LANES + place / 3);
        UNALIGNED(data + (y * width + x) * 3 + i * LANES) = between(mixed, -FLT_MAX, FLT_MAX);
    }
}
