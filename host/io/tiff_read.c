/* The pages of a TIFF file and their channels. tiff_decode.c has the pixels. */
#include "io/tiff_file.h"

#include <stdlib.h>

typedef struct Decoder {
    TiffFile file;
    uint64_t directory_offsets[MAX_PARTS];
} Decoder;

static lobecl_status fail(const TiffFile *file)
{
    return lcl_source_fail(file->source, "TIFF", file->error);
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

static lobecl_status examine_page(TiffFile *file, TiffPage *page)
{
    TIFF *tiff = file->tiff;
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
    TRY(lcl_check_size(file->source->name, page->width, page->height));
    choose_color_model(tiff, page);

    char problem[1024]; /* the size that libtiff expects */
    if (page->through_rgba ? TIFFRGBAImageOK(tiff, problem) : samples_are_supported(page))
        return LOBECL_OK;
    if (!page->through_rgba)
        snprintf(problem, sizeof problem, "%d samples of %d bits in sample format %d",
                 page->samples, page->bits, page->sample_format);
    return lcl_source_fail(file->source, "TIFF", problem);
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

static lobecl_status add_page(Picture *picture, TIFF *tiff, const TiffPage *page)
{
    const int alpha = alpha_kind(tiff, page);
    const bool has_alpha = alpha != EXTRASAMPLE_UNSPECIFIED;
    const bool transposed = page->orientation >= ORIENTATION_LEFTTOP;
    const Window window = {0, 0, (int)(transposed ? page->height : page->width),
                           (int)(transposed ? page->width : page->height)};
    char page_name[16] = "", name[48], type[24];
    if (picture->part_count)
        snprintf(page_name, sizeof page_name, "page%d", picture->part_count + 1);
    TRY(lcl_picture_add_part(
        picture, page_name,
        (Part){.data = window,
               .display = window,
               .integer_bits = page->sample_format == SAMPLEFORMAT_IEEEFP ? 0 : page->bits,
               .straight_alpha = alpha == EXTRASAMPLE_UNASSALPHA}));
    name_type(page, type, sizeof type);
    const bool expands = page->through_rgba || page->photometric == PHOTOMETRIC_PALETTE;
    TRY(lcl_picture_add_colors(picture, expands ? 3 : page->colors, has_alpha, type));
    for (int i = page->colors + has_alpha; !page->through_rgba && i < page->samples; i++) {
        snprintf(name, sizeof name, "channel%d", i + 1);
        TRY(lcl_picture_add_channel(picture, name, type));
    }
    return LOBECL_OK;
}

static lobecl_status add_metadata(Picture *picture, TIFF *tiff)
{
    for (int i = 0; i < TIFF_TEXT_TAG_COUNT; i++) {
        const char *text = NULL;
        if (TIFFGetField(tiff, lcl_tiff_text_tags[i].tag, &text) && text)
            TRY(lcl_picture_add_attribute(picture, lcl_tiff_text_tags[i].name, text, NULL, 0));
    }
    uint32_t size = 0;
    const void *profile = NULL;
    if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) && profile)
        TRY(lcl_space_set_profile(&picture->space, profile, size));
    float x, y;
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    if (!TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x) ||
        !TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y))
        return LOBECL_OK;
    return lcl_picture_add_attribute(picture, "Resolution", NULL, (double[]){x, y, unit}, 3);
}

static bool is_preview(TIFF *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & FILETYPE_REDUCEDIMAGE;
}

/* Adds the current page. One that cannot be read is an error only if it would be the first. */
static lobecl_status take_page(Picture *picture, Decoder *decoder)
{
    TIFF *tiff = decoder->file.tiff;
    TiffPage page;
    const lobecl_status status = examine_page(&decoder->file, &page);
    if (status != LOBECL_OK)
        return picture->part_count ? LOBECL_OK : status;
    if (!picture->part_count)
        TRY(add_metadata(picture, tiff));
    decoder->directory_offsets[picture->part_count] = TIFFCurrentDirOffset(tiff);
    return add_page(picture, tiff, &page);
}

lobecl_status lcl_tiff_open(Picture *picture)
{
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return FAIL_MEMORY();
    picture->decoder = decoder;
    decoder->file.source = &picture->source;
    if (!lcl_tiff_file_open(&decoder->file, picture->source.name, "rm"))
        return fail(&decoder->file);
    TIFF *tiff = decoder->file.tiff;
    do {
        if (!is_preview(tiff))
            TRY(take_page(picture, decoder));
    } while (picture->part_count < MAX_PARTS && TIFFReadDirectory(tiff));
    if (picture->part_count)
        return LOBECL_OK;
    return TIFFSetDirectory(tiff, 0) ? take_page(picture, decoder) : fail(&decoder->file);
}

lobecl_status lcl_tiff_read(Picture *picture, const Band *band)
{
    Decoder *decoder = picture->decoder;
    TiffFile *file = &decoder->file;
    const Part *part = &picture->parts[band->part];
    TiffPage page;
    file->error[0] = '\0';
    if (!TIFFSetSubDirectory(file->tiff, decoder->directory_offsets[band->part]))
        return fail(file);
    TRY(examine_page(file, &page));
    if ((int64_t)page.width * page.height != (int64_t)part->data.width * part->data.height)
        return lcl_source_fail(file->source, "TIFF", "it has changed since it was opened");
    file->error[0] = '\0';
    return lcl_tiff_decode(file, &page, band, part->channel_count);
}

void lcl_tiff_close(void *decoder)
{
    TIFF *tiff = ((Decoder *)decoder)->file.tiff;
    if (tiff)
        TIFFClose(tiff);
    free(decoder);
}
