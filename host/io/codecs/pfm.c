/* Portable float maps: a line of text, then raw floats with the bottom row first. */
#include "base/system.h"
#include "io/codecs/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 256, SAMPLE_BYTES = 4 };

typedef struct Decoder {
    uint64_t pixels_offset;
    bool little_endian;
    float scale;
} Decoder;

/* Reads a number and the one blank that ends it. */
static bool next_number(char **cursor, double *value)
{
    static const char BLANKS[] = " \t\r\n";
    char *start = *cursor + strspn(*cursor, BLANKS);
    char *end = start + strcspn(start, BLANKS);
    if (!*end)
        return false;
    *end = '\0';
    *cursor = end + 1;
    return lcl_parse_number(start, value);
}

static bool is_size(double value)
{
    return value >= 1 && value <= INT32_MAX && value == floor(value);
}

lobecl_status lcl_pfm_open(ImageFile *file)
{
    Source *source = &file->source;
    char header[HEADER_BYTES + 1] = "";
    lcl_source_read(source, 0, header, source->size < HEADER_BYTES ? source->size : HEADER_BYTES);
    const int colors = header[1] == 'F' ? 3 : 1;
    char *cursor = header + 2;
    double width, height, scale;
    if (!next_number(&cursor, &width) || !next_number(&cursor, &height) ||
        !next_number(&cursor, &scale) || !is_size(width) || !is_size(height) ||
        !(fabs(scale) > 1e-30 && fabs(scale) < 1e30))
        return lcl_source_fail(source, "PFM", "expected a width, a height and a scale");
    const Window window = {0, 0, (int)width, (int)height};
    TRY(lcl_image_file_add_part(file, "", (Part){.data = window, .display = window}));

    uint64_t offset = (uint64_t)(cursor - header);
    const uint64_t bytes = (uint64_t)(width * height) * (uint64_t)colors * SAMPLE_BYTES;
    /* Some writers on Windows end the header with CR LF. */
    if (*cursor == '\n' && source->size == offset + 1 + bytes)
        offset++;
    if (source->size < offset + bytes) {
        source->ran_out = true;
        return lcl_source_fail(source, "PFM", "");
    }
    Decoder *decoder = malloc(sizeof *decoder);
    if (!decoder)
        return FAIL_MEMORY();
    *decoder = (Decoder){offset, scale < 0, (float)fabs(scale)};
    file->decoder = decoder;
    return lcl_image_file_add_colors(file, colors, false, "float");
}

static float decode(const Decoder *decoder, const unsigned char *bytes)
{
    uint32_t bits = 0;
    for (int i = 0; i < SAMPLE_BYTES; i++)
        bits = bits << 8 | bytes[decoder->little_endian ? SAMPLE_BYTES - 1 - i : i];
    float value;
    memcpy(&value, &bits, sizeof value);
    return decoder->scale * value;
}

lobecl_status lcl_pfm_read(ImageFile *file, const PartPlanes *target)
{
    const Decoder *decoder = file->decoder;
    const Window data = file->parts[0].data;
    const size_t width = (size_t)data.width, colors = (size_t)file->channel_count;
    const size_t row_bytes = width * colors * SAMPLE_BYTES;
    unsigned char *row = malloc(row_bytes);
    if (!row)
        return FAIL_MEMORY();
    bool whole = true;
    for (int y = data.height - 1; whole && y >= 0; y--) {
        const uint64_t stored_row = (uint64_t)(data.height - 1 - y);
        whole = lcl_source_read(&file->source, decoder->pixels_offset + stored_row * row_bytes, row,
                                row_bytes) == row_bytes;
        for (size_t c = 0; whole && c < colors; c++)
            for (size_t x = 0; target->planes[c] && x < width; x++)
                target->planes[c][(size_t)y * width + x] =
                    decode(decoder, row + (x * colors + c) * SAMPLE_BYTES);
    }
    free(row);
    return whole ? LOBECL_OK : lcl_source_fail(&file->source, "PFM", "");
}

lobecl_status lcl_pfm_write(const Output *output)
{
    const Image *image = &output->image;
    const size_t width = (size_t)image->width, colors = image->channels == 1 ? 1 : 3;
    float *row = malloc(width * (size_t)image->channels * sizeof *row);
    if (!row)
        return FAIL_MEMORY();
    const uint16_t one = 1;
    const bool little_endian = *(const unsigned char *)&one;
    bool written = fprintf(output->stream, "P%c\n%d %d\n%s\n", colors == 3 ? 'F' : 'f',
                           image->width, image->height, little_endian ? "-1.0" : "1.0") > 0;
    for (int y = image->height - 1; written && y >= 0; y--) {
        lcl_output_row(output, y, false, row);
        /* The format has no alpha. */
        for (size_t x = 1; image->channels == 4 && x < width; x++)
            memmove(row + 3 * x, row + 4 * x, 3 * sizeof *row);
        written = fwrite(row, colors * sizeof *row, width, output->stream) == width;
    }
    const lobecl_status status = written ? LOBECL_OK : lcl_output_fail(output, "write failed");
    free(row);
    return status;
}
