#include "io/codecs/format.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT_NAMES "OpenEXR, TIFF, PNG, JPEG, PFM or Radiance"

static const Format FORMATS[] = {
    {"OpenEXR", "exr", "762f3101", lcl_exr_open, NULL, lcl_exr_read_rows, lcl_exr_close,
     lcl_exr_write},
    {"TIFF", "tif|tiff", "49492a00|4d4d002a|49492b00|4d4d002b", lcl_tiff_open, lcl_tiff_read, NULL,
     lcl_tiff_close, lcl_tiff_write},
    {"PNG", "png", "89504e47", lcl_png_open, lcl_png_read, NULL, NULL, lcl_png_write},
    {"JPEG", "jpg|jpeg", "ffd8ff", lcl_jpeg_open, lcl_jpeg_read, NULL, NULL, NULL},
    {"PFM", "pfm", "5046|5066", lcl_pfm_open, lcl_pfm_read, NULL, free, lcl_pfm_write},
    {"Radiance", "hdr", "233f5241|233f5247", lcl_radiance_open, lcl_radiance_read, NULL, NULL,
     NULL},
};

static bool starts_with_any(const char *digits, const char *signatures)
{
    for (Span rest = lcl_span(signatures), item; lcl_span_next(&rest, '|', &item);)
        if (strncmp(digits, item.start, item.length) == 0)
            return true;
    return false;
}

static lobecl_status format_of_source(Source *source, const Format **format)
{
    unsigned char start[4];
    char digits[2 * sizeof start + 1] = "";
    const size_t count = lcl_source_read(source, 0, start, sizeof start);
    for (size_t i = 0; i < count; i++)
        snprintf(digits + 2 * i, 3, "%02x", start[i]);
    for (*format = FORMATS; *format < FORMATS + COUNT_OF(FORMATS); ++*format)
        if (starts_with_any(digits, (*format)->signatures))
            return LOBECL_OK;
    *format = NULL;
    if (source->size == 0)
        return FAIL(LOBECL_ERROR_FILE, "%s: the file is empty", source->name);
    if (count < sizeof start)
        return lcl_source_fail(source, "image", "");
    return FAIL(LOBECL_ERROR_FILE, "%s: not an " FORMAT_NAMES " file", source->name);
}

lobecl_status lcl_image_file_open(const char *name, const void *bytes, size_t size, ImageFile *file)
{
    *file = (ImageFile){0};
    TRY(lcl_source_open(name, bytes, size, &file->source));
    TRY(format_of_source(&file->source, &file->format));
    TRY(file->format->open(file));
    if (!file->channel_count)
        return FAIL(LOBECL_ERROR_FILE, "%s: the file holds no channels", name);
    for (int c = 0; c < file->channel_count; c++) {
        Channel *channel = &file->channels[c];
        Part *part = &file->parts[channel->part];
        channel->offset = part->row_bytes;
        part->row_bytes += lcl_sample_bytes(channel->sample) * (size_t)part->data.width;
    }
    return LOBECL_OK;
}

void lcl_image_file_close(ImageFile *file)
{
    if (file->decoder)
        file->format->close(file->decoder);
    lcl_image_file_free(file);
}

lobecl_status lcl_format_of_path(const char *path, const Format **format)
{
    const char *dot = strrchr(path, '.');
    for (*format = FORMATS; dot && *format < FORMATS + COUNT_OF(FORMATS); ++*format)
        if ((*format)->write && lcl_name_in(lcl_span(dot + 1), (*format)->extensions))
            return LOBECL_OK;
    return FAIL(LOBECL_ERROR_FILE,
                "%s: unknown extension: expected .exr, .tif, .tiff, .png or .pfm", path);
}

bool lcl_is_image_extension(Span extension)
{
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (lcl_name_in(extension, format->extensions))
            return true;
    return false;
}
