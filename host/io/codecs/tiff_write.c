/* Float TIFF, in the host's byte order: libtiff 4.5 garbles predicted floats in the other. */
#include "io/codecs/tiff_file.h"

#include <stdlib.h>

/* Classic TIFF ends at 4 GiB, and noise may grow a little when compressed. */
static const uint64_t BIG_TIFF_BYTES = 4000000000;

enum { STRIP_ROWS = 16 };

static void copy_metadata(TIFF *tiff, const ImageFile *like)
{
    for (int i = 0; i < TIFF_TEXT_TAG_COUNT; i++) {
        const Attribute *attribute = lcl_image_file_attribute(like, lcl_tiff_text_tags[i].name);
        if (attribute)
            TIFFSetField(tiff, lcl_tiff_text_tags[i].tag, attribute->text);
    }
    const Attribute *resolution = lcl_image_file_attribute(like, "Resolution");
    if (resolution) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution->numbers[0]);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution->numbers[1]);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, (int)resolution->numbers[2]);
    }
}

static void set_tags(TIFF *tiff, const Output *output)
{
    const Image *image = &output->image;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)image->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 image->channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)STRIP_ROWS);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1); /* higher levels gain little on floats */
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
    const uint16_t alpha = output->straight_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_ASSOCALPHA;
    if (image->channels == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    if (output->like)
        copy_metadata(tiff, output->like);
}

/* The samples are linear, so the input's profile fits only if it is too. Without a profile,
 * many programs would show them as sRGB. `space` may be NULL. */
static lobecl_status set_profile(TIFF *tiff, const ColorSpace *space)
{
    if (space && space->profile && space->transfer == TRANSFER_LINEAR && !space->codes[0]) {
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)space->profile_size, space->profile);
    } else {
        void *profile;
        size_t size;
        TRY(lcl_linear_profile(space && space->has_primaries ? &space->primaries
                                                             : &lcl_srgb_primaries,
                               &profile, &size));
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)size, profile);
        free(profile);
    }
    return LOBECL_OK;
}

static bool write_strips(TIFF *tiff, const Output *output, float *strip, size_t row_size)
{
    for (int top = 0; top < output->image.height; top += STRIP_ROWS) {
        size_t size = 0;
        for (int y = top; y < top + STRIP_ROWS && y < output->image.height; y++, size += row_size)
            lcl_output_row(output, y, output->straight_alpha, strip + size);
        if (TIFFWriteEncodedStrip(tiff, (uint32_t)(top / STRIP_ROWS), strip,
                                  (tmsize_t)(size * sizeof *strip)) < 0)
            return false;
    }
    return TIFFFlush(tiff);
}

static lobecl_status encode(const TiffFile *file, const Output *output, float *strip,
                            size_t row_size)
{
    set_tags(file->tiff, output);
    if (output->image.channels > 1)
        TRY(set_profile(file->tiff, output->space));
    return write_strips(file->tiff, output, strip, row_size) ? LOBECL_OK
                                                             : lcl_output_fail(output, file->error);
}

lobecl_status lcl_tiff_write(const Output *output)
{
    const size_t row_size = (size_t)output->image.width * (size_t)output->image.channels;
    const uint64_t bytes = (uint64_t)row_size * (uint64_t)output->image.height * sizeof(float);
    float *strip = malloc(STRIP_ROWS * row_size * sizeof *strip);
    if (!strip)
        return FAIL_MEMORY();
    TiffFile file = {.stream = output->stream};
    const lobecl_status status =
        lcl_tiff_file_open(&file, output->path, bytes > BIG_TIFF_BYTES ? "w8" : "w")
            ? encode(&file, output, strip, row_size)
            : lcl_output_fail(output, file.error);
    if (file.tiff)
        TIFFClose(file.tiff);
    free(strip);
    return status;
}
