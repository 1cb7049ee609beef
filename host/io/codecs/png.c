/* PNG, through libpng, which leaves a failed call by longjmp. Whatever must be freed afterwards
 * lives in a Codec, outside the function that called setjmp. */
#include "io/codecs/format.h"
#include "io/codecs/png_color.h"

#include <math.h>
#include <stdlib.h>

typedef struct Codec {
    png_structp png;
    png_infop info;
    Source *source;
    uint64_t offset;
    unsigned char *bytes;
    float *row;
    char error[256];
} Codec;

static void on_error(png_structp png, png_const_charp message)
{
    Codec *codec = png_get_error_ptr(png);
    snprintf(codec->error, sizeof codec->error, "%s", message);
    png_longjmp(png, 1);
}

/* Warnings concern ancillary chunks, and libpng's own handler would print them. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    Codec *codec = png_get_io_ptr(png);
    if (lcl_source_read(codec->source, codec->offset, to, size) != size)
        png_error(png, "unexpected end of file");
    codec->offset += size;
}

/* libpng's own functions would hand our FILE to its C runtime, which on Windows may differ. */
static void write_bytes(png_structp png, png_bytep from, size_t size)
{
    if (fwrite(from, 1, size, png_get_io_ptr(png)) != size)
        png_error(png, "write failed");
}

static void flush_bytes(png_structp png)
{
    fflush(png_get_io_ptr(png));
}

static lobecl_status describe(const Codec *codec, ImageFile *file, int stored_bits)
{
    const Window window = {0, 0, (int)png_get_image_width(codec->png, codec->info),
                           (int)png_get_image_height(codec->png, codec->info)};
    TRY(lcl_image_file_add_part(file, "",
                                (Part){.data = window,
                                       .display = window,
                                       .integer_bits = stored_bits,
                                       .straight_alpha = true}));
    const int channels = png_get_channels(codec->png, codec->info);
    char type[16];
    snprintf(type, sizeof type, "%d-bit", stored_bits);
    TRY(lcl_image_file_add_colors(file, channels < 3 ? 1 : 3, channels % 2 == 0, type));

    png_textp texts;
    const int count = png_get_text(codec->png, codec->info, &texts, NULL);
    for (int i = 0; i < count; i++)
        TRY(lcl_image_file_add_attribute(file, texts[i].key, texts[i].text, NULL, 0));
    return lcl_png_read_space(codec->png, codec->info, &file->parts->space);
}

static lobecl_status read_pixels(Codec *codec, const Part *part, const PartPlanes *target,
                                 int passes)
{
    const size_t width = (size_t)part->data.width, height = (size_t)part->data.height;
    const size_t channels = png_get_channels(codec->png, codec->info);
    const size_t row_bytes = png_get_rowbytes(codec->png, codec->info);
    const bool wide = png_get_bit_depth(codec->png, codec->info) == 16;
    if (png_get_image_width(codec->png, codec->info) != width ||
        png_get_image_height(codec->png, codec->info) != height ||
        channels != (size_t)part->channel_count)
        png_error(codec->png, "it has changed since it was opened");
    codec->bytes = calloc(height, row_bytes);
    if (!codec->bytes)
        return FAIL_MEMORY();
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(codec->png, codec->bytes + y * row_bytes, NULL);
    png_read_end(codec->png, NULL);

    for (size_t c = 0; c < channels; c++) {
        for (size_t i = 0; target->planes[c] && i < width * height; i++) {
            const unsigned char *sample = codec->bytes + ((i * channels + c) << wide);
            target->planes[c][i] =
                wide ? (float)(sample[0] << 8 | sample[1]) / 65535 : (float)sample[0] / 255;
        }
    }
    return LOBECL_OK;
}

/* Describes the file if `target` is NULL. Samples come as stored, since guides have no curve. */
static lobecl_status decode(Codec *codec, ImageFile *file, const PartPlanes *target)
{
    if (setjmp(png_jmpbuf(codec->png)))
        return lcl_source_fail(codec->source, "PNG", codec->error);
    png_set_read_fn(codec->png, codec, read_bytes);
    /* So that our limit is the one reported. Nothing is allocated before it is checked. */
    png_set_user_limits(codec->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    lcl_png_allow_codes(codec->png);
    png_read_info(codec->png, codec->info);
    TRY(lcl_check_size(codec->source->name, png_get_image_width(codec->png, codec->info),
                       png_get_image_height(codec->png, codec->info)));
    const int stored_bits = png_get_bit_depth(codec->png, codec->info);
    png_set_expand(codec->png);
    const int passes = png_set_interlace_handling(codec->png);
    png_read_update_info(codec->png, codec->info);
    return target ? read_pixels(codec, file->parts, target, passes)
                  : describe(codec, file, stored_bits);
}

lobecl_status lcl_png_read(ImageFile *file, const PartPlanes *target)
{
    Codec codec = {.source = &file->source};
    codec.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    codec.info = png_create_info_struct(codec.png);
    const lobecl_status status = codec.info ? decode(&codec, file, target) : FAIL_MEMORY();
    png_destroy_read_struct(&codec.png, &codec.info, NULL);
    free(codec.bytes);
    return status;
}

lobecl_status lcl_png_open(ImageFile *file)
{
    return lcl_png_read(file, NULL);
}

/* NaN becomes 0. */
static long to_level(float value, long highest)
{
    return value >= 1 ? highest : value > 0 ? lrintf((float)highest * value) : 0;
}

/* Returns the space to encode the rows in: the input's if the file can name it, and else sRGB. */
static const ColorSpace *tag_space(const Codec *codec, const Output *output)
{
    static const ColorSpace SRGB = {0}, UNCHANGED = {.transfer = TRANSFER_LINEAR};
    lcl_png_allow_codes(codec->png);
    if (output->view) {
        lcl_png_tag_display(codec->png, codec->info, output->view->codes);
        return &UNCHANGED;
    }
    if (output->space && output->keeps_curve &&
        lcl_png_tag_space(codec->png, codec->info, output->space))
        return output->space;
    png_set_sRGB(codec->png, codec->info, PNG_sRGB_INTENT_PERCEPTUAL);
    return &SRGB;
}

/* Returns the same space. */
static const ColorSpace *write_header(const Codec *codec, const Output *output)
{
    const Image *image = &output->image;
    const int type = image->channels == 1   ? PNG_COLOR_TYPE_GRAY
                     : image->channels == 3 ? PNG_COLOR_TYPE_RGB
                                            : PNG_COLOR_TYPE_RGBA;
    png_set_IHDR(codec->png, codec->info, (png_uint_32)image->width, (png_uint_32)image->height,
                 output->deep ? 16 : 8, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(codec->png, 2); /* the default, 6, is far slower for little gain */
    const ColorSpace *space = tag_space(codec, output);
    for (int i = 0; output->like && i < output->like->attribute_count; i++) {
        const Attribute *attribute = &output->like->attributes[i];
        bool ascii = true;
        for (const char *letter = attribute->text; letter && *letter; letter++)
            ascii &= (unsigned char)*letter < 128;
        const png_text text = {.compression =
                                   ascii ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE,
                               .key = attribute->name,
                               .text = attribute->text};
        /* libpng reads an empty key, but fails on writing one. */
        if (attribute->name[0] > ' ')
            png_set_text(codec->png, codec->info, &text, 1);
    }
    png_write_info(codec->png, codec->info);
    return space;
}

static lobecl_status write_pixels(const Codec *codec, const Output *output, const ColorSpace *space)
{
    const Image *image = &output->image;
    const bool converts =
        !output->view && output->space && output->space != space && output->space->has_primaries;
    PrimariesMatrix matrix;
    if (converts)
        TRY(lcl_primaries_matrix(&output->space->primaries, &lcl_srgb_primaries, &matrix));
    for (int y = 0; y < image->height; y++) {
        lcl_output_row(output, y, true, codec->row);
        if (output->view)
            TRY(lcl_view_transform_apply(output->view, codec->row, image->width, image->channels));
        for (int x = 0; converts && x < image->width; x++)
            lcl_convert_primaries(&matrix, codec->row + (ptrdiff_t)x * image->channels);
        unsigned char *byte = codec->bytes;
        for (int i = 0; i < image->width * image->channels; i++) {
            const int c = i % image->channels;
            const long level =
                to_level(c == 3 ? codec->row[i] : lcl_space_encode(space, c, codec->row[i]),
                         output->deep ? 65535 : 255);
            if (output->deep)
                *byte++ = (unsigned char)(level >> 8);
            *byte++ = (unsigned char)level;
        }
        png_write_row(codec->png, codec->bytes);
    }
    png_write_end(codec->png, NULL);
    return LOBECL_OK;
}

static lobecl_status encode(Codec *codec, const Output *output)
{
    if (setjmp(png_jmpbuf(codec->png)))
        return lcl_output_fail(output, codec->error);
    png_set_write_fn(codec->png, output->stream, write_bytes, flush_bytes);
    return write_pixels(codec, output, write_header(codec, output));
}

lobecl_status lcl_png_write(const Output *output)
{
    const size_t row_size = (size_t)output->image.width * (size_t)output->image.channels;
    Codec codec = {.bytes = malloc(row_size * 2), .row = malloc(row_size * sizeof(float))};
    codec.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    codec.info = png_create_info_struct(codec.png);
    const lobecl_status status =
        codec.info && codec.bytes && codec.row ? encode(&codec, output) : FAIL_MEMORY();
    png_destroy_write_struct(&codec.png, &codec.info);
    free(codec.bytes);
    free(codec.row);
    return status;
}
