/* From a TIFF page's strips or tiles to upright planes of floats. */
#include "io/codecs/orientation.h"
#include "io/codecs/tiff_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A tile may be larger than its image, but one far larger comes from a damaged header. */
enum { ROOMY_TILE_PIXELS = 4096 * 4096 };

typedef struct Decoding {
    TiffFile *file;
    const TiffPage *page;
    float *const *planes;
    int channels;
    Orientation orientation;
    const uint16_t *palette[3]; /* NULL without one */
    float palette_white;
} Decoding;

/* A strip or a tile, cropped to the image. */
typedef struct Block {
    uint32_t x, y, width, height;
    int first_sample, samples;
    size_t row_bytes;
    unsigned char *bytes;
} Block;

static ptrdiff_t index_of(const Decoding *decoding, uint32_t x, uint32_t y)
{
    return oriented_index(&decoding->orientation, x, y);
}

static void put(const Decoding *decoding, int channel, ptrdiff_t at, float value)
{
    if (channel < decoding->channels && decoding->planes[channel])
        decoding->planes[channel][at] = value;
}

/* Samples of whole bytes arrive in the host's order; others are packed high bit first. */
static uint64_t bits_at(const unsigned char *row, size_t index, unsigned bits)
{
    const uint16_t one = 1;
    const size_t first = index * bits / 8, end = ((index + 1) * bits + 7) / 8;
    const bool reversed = bits % 8 == 0 && *(const unsigned char *)&one;
    uint64_t value = 0;
    for (size_t i = 0; i < end - first; i++)
        value = value << 8 | row[reversed ? end - 1 - i : first + i];
    return value >> (8 * end - (index + 1) * bits) & UINT64_MAX >> (64 - bits);
}

/* A sign, 7 bits of exponent and 16 of fraction (Adobe's TIFF Technical Note 3). */
static float float24(uint64_t bits)
{
    const int exponent = (int)(bits >> 16 & 127), fraction = (int)(bits & 65535);
    const float magnitude = exponent == 127 ? (fraction ? NAN : INFINITY)
                            : exponent      ? ldexpf((float)(fraction + 65536), exponent - 63 - 16)
                                            : ldexpf((float)fraction, -62 - 16);
    return bits >> 23 ? -magnitude : magnitude;
}

static float to_float(const TiffPage *page, uint64_t bits)
{
    const uint64_t largest = UINT64_MAX >> (64 - page->bits);
    if (page->sample_format == SAMPLEFORMAT_INT && page->bits > 1) {
        const uint64_t positive = largest >> 1;
        const double value = bits > positive ? -(double)(largest - bits) - 1 : (double)bits;
        return (float)(value / (double)positive);
    }
    if (page->sample_format != SAMPLEFORMAT_IEEEFP)
        return (float)((double)bits / (double)largest);
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } precise = {bits};
    return page->bits == 16   ? lcl_half_to_float((uint16_t)bits)
           : page->bits == 24 ? float24(bits)
           : page->bits == 32 ? single.value
                              : (float)precise.value;
}

static void put_sample(const Decoding *decoding, int sample, ptrdiff_t at, uint64_t bits)
{
    if (decoding->palette[0] && sample == 0) {
        for (int c = 0; c < 3; c++)
            put(decoding, c, at, (float)decoding->palette[c][bits] / decoding->palette_white);
        return;
    }
    const float value = to_float(decoding->page, bits);
    const bool inverted = sample == 0 && decoding->page->photometric == PHOTOMETRIC_MINISWHITE;
    put(decoding, decoding->palette[0] ? sample + 2 : sample, at, inverted ? 1 - value : value);
}

/* LogLuv decodes to CIE XYZ. This is libtiff's matrix to Rec. 709 primaries, white being E. */
static void put_xyz(const Decoding *decoding, ptrdiff_t at, const unsigned char *bytes)
{
    static const float TO_RGB[3][3] = {
        {2.690F, -1.276F, -0.414F}, {-1.022F, 1.978F, 0.044F}, {0.061F, -0.224F, 1.163F}};
    float xyz[3];
    memcpy(xyz, bytes, sizeof xyz);
    for (int c = 0; c < 3; c++)
        put(decoding, c, at, TO_RGB[c][0] * xyz[0] + TO_RGB[c][1] * xyz[1] + TO_RGB[c][2] * xyz[2]);
}

static void put_block(const Decoding *decoding, const Block *block)
{
    const TiffPage *page = decoding->page;
    const bool is_xyz = page->photometric == PHOTOMETRIC_LOGLUV && block->samples == 3;
    for (uint32_t y = 0; y < block->height; y++) {
        const unsigned char *row = block->bytes + y * block->row_bytes;
        for (uint32_t x = 0; x < block->width; x++) {
            const ptrdiff_t at = index_of(decoding, block->x + x, block->y + y);
            const size_t first = (size_t)x * (size_t)block->samples;
            if (is_xyz)
                put_xyz(decoding, at, row + first * sizeof(float));
            for (int s = 0; !is_xyz && s < block->samples; s++)
                put_sample(decoding, block->first_sample + s, at,
                           bits_at(row, first + (size_t)s, page->bits));
        }
    }
}

static bool read_block(TIFF *tiff, const Block *block, tmsize_t capacity)
{
    const uint16_t plane = (uint16_t)block->first_sample;
    const tmsize_t count =
        TIFFIsTiled(tiff)
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, block->x, block->y, 0, plane),
                                  block->bytes, capacity)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, block->y, plane), block->bytes,
                                   capacity);
    return count >= (tmsize_t)(block->height * block->row_bytes);
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static lobecl_status fail(const Decoding *decoding, const char *otherwise)
{
    const TiffFile *file = decoding->file;
    return lcl_source_fail(file->source, "TIFF", file->error[0] ? file->error : otherwise);
}

static lobecl_status decode_blocks(const Decoding *decoding, uint32_t width, uint32_t height)
{
    TIFF *tiff = decoding->file->tiff;
    const TiffPage *page = decoding->page;
    Block block = {.samples = page->planar ? 1 : page->samples};
    block.row_bytes = ((size_t)width * (size_t)block.samples * page->bits + 7) / 8;
    const tmsize_t capacity = (tmsize_t)(block.row_bytes * height);
    block.bytes = calloc(height, block.row_bytes);
    if (!block.bytes)
        return FAIL_MEMORY();
    bool read = true;
    for (; block.first_sample < page->samples; block.first_sample += block.samples) {
        for (block.y = 0; read && block.y < page->height; block.y += height) {
            for (block.x = 0; read && block.x < page->width; block.x += width) {
                block.width = smaller(width, page->width - block.x);
                block.height = smaller(height, page->height - block.y);
                read = read_block(tiff, &block, capacity);
                if (read)
                    put_block(decoding, &block);
            }
        }
    }
    free(block.bytes);
    return read ? LOBECL_OK : fail(decoding, "a strip or tile is too short");
}

static lobecl_status decode_rgba(const Decoding *decoding)
{
    const TiffPage *page = decoding->page;
    uint32_t *pixels = calloc((size_t)page->width * page->height, sizeof *pixels);
    if (!pixels)
        return FAIL_MEMORY();
    /* Asking for the file's own orientation leaves the pixels as stored: libtiff cannot transpose.
     */
    const bool read = TIFFReadRGBAImageOriented(decoding->file->tiff, page->width, page->height,
                                                pixels, page->orientation, 1);
    const uint32_t *pixel = pixels;
    for (uint32_t y = 0; read && y < page->height; y++)
        for (uint32_t x = 0; x < page->width; x++, pixel++)
            for (int c = 0; c < 3; c++)
                put(decoding, c, index_of(decoding, x, y), (float)(*pixel >> 8 * c & 255) / 255);
    free(pixels);
    return read ? LOBECL_OK : fail(decoding, "its colours cannot be converted");
}

static bool find_palette(Decoding *decoding)
{
    const uint16_t **palette = decoding->palette;
    if (!TIFFGetField(decoding->file->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1],
                      &palette[2]))
        return false;
    /* Entries have 16 bits, but some old writers store 0 to 255. */
    decoding->palette_white = 255;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < 1 << decoding->page->bits; i++)
            if (palette[c][i] > 255)
                decoding->palette_white = 65535;
    return true;
}

lobecl_status lcl_tiff_decode(TiffFile *file, const TiffPage *page, const PartPlanes *target,
                              int channels)
{
    Decoding decoding = {
        .file = file, .page = page, .planes = target->planes, .channels = channels};
    decoding.orientation = orientation_of(page->orientation, page->width, page->height);
    uint32_t width = page->width, height = page->height;
    if (TIFFIsTiled(file->tiff)) {
        TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &width);
        TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &height);
    } else {
        TIFFGetFieldDefaulted(file->tiff, TIFFTAG_ROWSPERSTRIP, &height);
        height = smaller(height, page->height);
    }
    const uint64_t pixels = (uint64_t)width * height;
    if (!pixels || pixels > ROOMY_TILE_PIXELS + 2 * (uint64_t)page->width * page->height)
        return fail(&decoding, "its strips or tiles have an impossible size");
    if (page->through_rgba)
        return decode_rgba(&decoding);
    if (page->photometric == PHOTOMETRIC_PALETTE && !find_palette(&decoding))
        return fail(&decoding, "it has no colour map");
    return decode_blocks(&decoding, width, height);
}
