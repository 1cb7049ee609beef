/* The pages of a TIFF file and their channels. tiff_decode.c has the pixels. */
#include "io/codecs/tiff_file.h"

#include <stdlib.h>

typedef struct Decoder {
    TiffFile handle;
    uint64_t directory_offsets[MAX_PARTS];
} Decoder;

static lobecl_status fail(const TiffFile *handle)
{
    return lcl_source_fail(handle->source, "TIFF", handle->error);
}

/* Chooses how the colour model is decoded. Both codec settings change the sizes of strips, and
 * libtiff forgets them whenever it changes page. */
static void choose_color_model(TIFF *tiff, TiffPage *page)
{
    uint16_t compression = COMPRESSION_NONE;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    switch (page->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
        page->colors = 1;
        break;
    case PHOTOMETRIC_RGB:
        page->colors = page->samples < 3 ? 1 : 3;
        break;
    case PHOTOMETRIC_LOGL:
    case PHOTOMETRIC_LOGLUV:
        TIFFSetField(tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
        page->colors = page->photometric == PHOTOMETRIC_LOGL ? 1 : 3;
        page->bits = 32;
        page->sample_format = SAMPLEFORMAT_IEEEFP;
        break;
    default:
        page->colors = 3;
        page->through_rgba = page->photometric != PHOTOMETRIC_YCBCR ||
                             compression != COMPRESSION_JPEG || page->planar;
        if (!page->through_rgba)
            TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    page->through_rgba |= compression == COMPRESSION_OJPEG;
}

static bool samples_are_supported(const TiffPage *page)
{
    if (page->samples < page->colors)
        return false;
    if (page->photometric == PHOTOMETRIC_PALETTE)
        return page->bits >= 1 && page->bits <= 16 && page->sample_format != SAMPLEFORMAT_IEEEFP;
    if (page->sample_format == SAMPLEFORMAT_IEEEFP)
        return page->bits == 16 || page->bits == 24 || page->bits == 32 || page->bits == 64;
    return page->sample_format <= SAMPLEFORMAT_VOID &&
           ((page->bits >= 1 && page->bits <= 32) || page->bits == 64);
}

static lobecl_status examine_page(TiffFile *handle, TiffPage *page)
{
    TIFF *tiff = handle->tiff;
    uint16_t planar = PLANARCONFIG_CONTIG;
    *page = (TiffPage){0};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page->height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page->sample_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &page->orientation);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page->photometric))
        page->photometric = page->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    page->planar = planar == PLANARCONFIG_SEPARATE;
    TRY(lcl_check_size(handle->source->name, page->width, page->height));
    choose_color_model(tiff, page);

    char problem[1024]; /* the size that libtiff expects */
    if (page->through_rgba ? TIFFRGBAImageOK(tiff, problem) : samples_are_supported(page))
        return LOBECL_OK;
    if (!page->through_rgba)
        snprintf(problem, sizeof problem, "%d samples of %d bits in sample format %d",
                 page->samples, page->bits, page->sample_format);
    return lcl_source_fail(handle->source, "TIFF", problem);
}

/* An EXTRASAMPLE_ value for the sample after the colours. */
static int alpha_kind(TIFF *tiff, const TiffPage *page)
{
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    const bool tagged = TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count > 0;
    if (page->through_rgba || page->samples <= page->colors)
        return EXTRASAMPLE_UNSPECIFIED;
    if (tagged)
        return kinds[0];
    return page->samples == page->colors + 1 ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNSPECIFIED;
}

static void name_type(const TiffPage *page, char *type, size_t size)
{
    if (page->sample_format != SAMPLEFORMAT_IEEEFP)
        snprintf(type, size, "%d-bit%s", page->bits,
                 page->sample_format == SAMPLEFORMAT_INT ? " signed" : "");
    else if (page->bits == 24)
        snprintf(type, size, "24-bit float");
    else
        snprintf(type, size, "%s",
                 page->bits == 16   ? "half"
                 : page->bits == 32 ? "float"
                                    : "double");
}

static lobecl_status add_page(ImageFile *file, TIFF *tiff, const TiffPage *page)
{
    const int alpha = alpha_kind(tiff, page);
    const bool has_alpha = alpha != EXTRASAMPLE_UNSPECIFIED;
    const bool transposed = page->orientation >= ORIENTATION_LEFTTOP;
    const Window window = {0, 0, (int)(transposed ? page->height : page->width),
                           (int)(transposed ? page->width : page->height)};
    char page_name[16] = "", name[48], type[24];
    if (file->part_count)
        snprintf(page_name, sizeof page_name, "page%d", file->part_count + 1);
    TRY(lcl_image_file_add_part(
        file, page_name,
        (Part){.data = window,
               .display = window,
               .integer_bits = page->sample_format == SAMPLEFORMAT_IEEEFP ? 0 : page->bits,
               .straight_alpha = alpha == EXTRASAMPLE_UNASSALPHA}));
    uint32_t size = 0;
    const void *profile = NULL;
    if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) && profile)
        TRY(lcl_space_set_profile(&file->parts[file->part_count - 1].space, profile, size));
    name_type(page, type, sizeof type);
    const bool expands = page->through_rgba || page->photometric == PHOTOMETRIC_PALETTE;
    TRY(lcl_image_file_add_colors(file, expands ? 3 : page->colors, has_alpha, type));
    for (int i = page->colors + has_alpha; !page->through_rgba && i < page->samples; i++) {
        snprintf(name, sizeof name, "channel%d", i + 1);
        TRY(lcl_image_file_add_channel(file, name, type));
    }
    return LOBECL_OK;
}

static lobecl_status add_metadata(ImageFile *file, TIFF *tiff)
{
    for (int i = 0; i < TIFF_TEXT_TAG_COUNT; i++) {
        const char *text = NULL;
        if (TIFFGetField(tiff, lcl_tiff_text_tags[i].tag, &text) && text)
            TRY(lcl_image_file_add_attribute(file, lcl_tiff_text_tags[i].name, text, NULL, 0));
    }
    float x, y;
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    if (!TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x) ||
        !TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y))
        return LOBECL_OK;
    return lcl_image_file_add_attribute(file, "Resolution", NULL, (double[]){x, y, unit}, 3);
}

static bool is_preview(TIFF *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & FILETYPE_REDUCEDIMAGE;
}

/* Adds the current page. One that cannot be read is an error only if it would be the first. */
static lobecl_status take_page(ImageFile *file, Decoder *decoder)
{
    TIFF *tiff = decoder->handle.tiff;
    TiffPage page;
    const lobecl_status status = examine_page(&decoder->handle, &page);
    if (status != LOBECL_OK)
        return file->part_count ? LOBECL_OK : status;
    decoder->directory_offsets[file->part_count] = TIFFCurrentDirOffset(tiff);
    TRY(add_page(file, tiff, &page));
    return file->part_count == 1 ? add_metadata(file, tiff) : LOBECL_OK;
}

lobecl_status lcl_tiff_open(ImageFile *file)
{
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return FAIL_MEMORY();
    file->decoder = decoder;
    decoder->handle.source = &file->source;
    if (!lcl_tiff_file_open(&decoder->handle, file->source.name, "rm"))
        return fail(&decoder->handle);
    TIFF *tiff = decoder->handle.tiff;
    do {
        if (!is_preview(tiff))
            TRY(take_page(file, decoder));
    } while (file->part_count < MAX_PARTS && TIFFReadDirectory(tiff));
    if (file->part_count)
        return LOBECL_OK;
    return TIFFSetDirectory(tiff, 0) ? take_page(file, decoder) : fail(&decoder->handle);
}

lobecl_status lcl_tiff_read(ImageFile *file, const PartPlanes *target)
{
    Decoder *decoder = file->decoder;
    TiffFile *handle = &decoder->handle;
    const Part *part = &file->parts[target->part];
    TiffPage page;
    handle->error[0] = '\0';
    if (!TIFFSetSubDirectory(handle->tiff, decoder->directory_offsets[target->part]))
        return fail(handle);
    TRY(examine_page(handle, &page));
    if ((int64_t)page.width * page.height != (int64_t)part->data.width * part->data.height)
        return lcl_source_fail(handle->source, "TIFF", "it has changed since it was opened");
    handle->error[0] = '\0';
    return lcl_tiff_decode(handle, &page, target, part->channel_count);
}

void lcl_tiff_close(void *decoder)
{
    TIFF *tiff = ((Decoder *)decoder)->handle.tiff;
    if (tiff)
        TIFFClose(tiff);
    free(decoder);
}
