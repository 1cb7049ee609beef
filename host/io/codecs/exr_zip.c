/* A chunk is its even bytes followed by its odd ones, each stored as its step from the one before
 * plus 128, and then deflated. A chunk that would not shrink is stored as it is. Samples have two
 * or four bytes, so every size here is even. */
#include "io/codecs/exr_zip.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BIAS = 128, WORKSPACE_BYTES = ISAL_DEF_LVL1_DEFAULT, WORKSPACE_ALIGNMENT = 64 };

#ifdef __SSE2__
/* The running sums of 16 steps. `last` holds the sum so far in every byte, before and after. */
static __m128i running_sums(const unsigned char *steps, __m128i *last)
{
    __m128i sums = _mm_xor_si128(_mm_loadu_si128((const void *)steps), _mm_set1_epi8(-BIAS));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 1));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 2));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 4));
    sums = _mm_add_epi8(_mm_add_epi8(sums, _mm_slli_si128(sums, 8)), *last);
    *last = _mm_shuffle_epi32(_mm_shufflehi_epi16(_mm_unpackhi_epi8(sums, sums), 0xff), 0xff);
    return sums;
}
#endif

static void undo_steps(const unsigned char *restrict steps, size_t half,
                       unsigned char *restrict raw)
{
    /* With the last even byte known first, both halves are summed in one loop. */
    unsigned char even = BIAS, odd = BIAS;
    for (size_t i = 0; i < half; i++)
        odd += steps[i] - BIAS;
    size_t i = 0;
#ifdef __SSE2__
    __m128i last_even = _mm_set1_epi8((char)even), last_odd = _mm_set1_epi8((char)odd);
    for (; i + 16 <= half; i += 16) {
        const __m128i evens = running_sums(steps + i, &last_even);
        const __m128i odds = running_sums(steps + half + i, &last_odd);
        _mm_storeu_si128((void *)(raw + 2 * i), _mm_unpacklo_epi8(evens, odds));
        _mm_storeu_si128((void *)(raw + 2 * i + 16), _mm_unpackhi_epi8(evens, odds));
    }
    even = (unsigned char)_mm_cvtsi128_si32(last_even);
    odd = (unsigned char)_mm_cvtsi128_si32(last_odd);
#endif
    for (; i < half; i++) {
        raw[2 * i] = even += steps[i] - BIAS;
        raw[2 * i + 1] = odd += steps[half + i] - BIAS;
    }
}

bool lcl_zip_unpack(const unsigned char *packed, size_t packed_size, unsigned char *scratch,
                    unsigned char *raw, size_t size)
{
    if (packed_size >= size) {
        memcpy(raw, packed, size);
        return true;
    }
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool is_whole = inflater && libdeflate_zlib_decompress(inflater, packed, packed_size,
                                                                 scratch, size, NULL) == 0;
    libdeflate_free_decompressor(inflater);
    if (is_whole)
        undo_steps(scratch, size / 2, raw);
    return is_whole;
}

static void take_steps(const unsigned char *restrict raw, size_t half,
                       unsigned char *restrict steps)
{
    steps[0] = raw[0];
    steps[half] = raw[1] - raw[2 * half - 2] + BIAS;
    for (size_t i = 1; i < half; i++) {
        steps[i] = raw[2 * i] - raw[2 * i - 2] + BIAS;
        steps[half + i] = raw[2 * i + 1] - raw[2 * i - 1] + BIAS;
    }
}

/* Deflate adds five bytes to each 64 KiB that it cannot shrink, and a header. */
static size_t deflated_room(size_t size)
{
    return (size + size / 1024 + 1024) / WORKSPACE_ALIGNMENT * WORKSPACE_ALIGNMENT;
}

size_t lcl_zip_room(size_t size)
{
    return deflated_room(size) + WORKSPACE_BYTES;
}

size_t lcl_zip_pack(const unsigned char *raw, size_t size, unsigned char *scratch,
                    unsigned char *packed)
{
    take_steps(raw, size / 2, scratch);
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 1; /* noise barely compresses, so higher levels only take longer */
    stream.level_buf = packed + deflated_room(size);
    stream.level_buf_size = WORKSPACE_BYTES;
    stream.gzip_flag = IGZIP_ZLIB;
    stream.end_of_stream = 1;
    stream.next_in = scratch;
    stream.avail_in = (uint32_t)size;
    stream.next_out = packed;
    stream.avail_out = (uint32_t)deflated_room(size);
    if (isal_deflate_stateless(&stream) == COMP_OK && stream.total_out < size)
        return stream.total_out;
    memcpy(packed, raw, size);
    return size;
}
