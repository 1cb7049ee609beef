/* What each file format supplies. A new one is a source file and a row in format.c. */
#ifndef LOBECL_IO_FORMAT_H
#define LOBECL_IO_FORMAT_H

#include "io/overlay.h"
#include "io/text.h"

/* Rows handled at once by formats that stream: a multiple of every OpenEXR block height. */
enum { BAND_ROWS = 256 };

/* Whole rows of a part, counted from the top of its data window. */
typedef struct Band {
    int part, first_row, rows;
    float *const *planes; /* one for each of the part's channels; NULL where it is not wanted */
} Band;

typedef struct Output {
    const char *path; /* for messages */
    FILE *stream;
    Image image; /* 1, 3 or 4 channels */
    float gain;
    const Overlay *overlays; /* every channel, for a format with layers */
    size_t overlay_count;    /* 1 unless passes are kept, or there are several eyes */
    Picture *kept;           /* the input to copy, with the overlays in place of its channels */
    bool has_guides;
    const Picture *like; /* whose metadata to keep: NULL unless it has the same format */
    int like_part;
    const ColorSpace *space; /* that gives the image's primaries; NULL for sRGB's, and for grey */
    bool keeps_curve;        /* the colour was decoded as `space` says, and is to be stored so */
    Window data, display;
    bool straight_alpha; /* wanted, where the format has a choice */
    bool deep;           /* 16 bits wanted for 8 */
} Output;

typedef struct Format {
    const char *name;
    const char *extensions; /* "a|b" */
    const char *signatures; /* "a|b": how files start, in hexadecimal */
    bool reads_bands;       /* if not, every Band is the whole part */
    lobecl_status (*open)(Picture *picture);
    lobecl_status (*read)(Picture *picture, const Band *band);
    void (*close)(void *decoder);
    lobecl_status (*write)(const Output *output); /* may be NULL */
} Format;

lobecl_status lcl_format_of_source(Source *source, const Format **format);
lobecl_status lcl_format_of_path(const char *path, const Format **format);
bool lcl_is_image_extension(Span extension);

/* For encoders: row `y`, interleaved, with the gain applied. */
void lcl_output_row(const Output *output, int y, bool straight_alpha, float *row);
/* Reports an encoder's failure: as the stream's error if it has one, else as `detail`. */
lobecl_status lcl_output_fail(const Output *output, const char *detail);

lobecl_status lcl_exr_open(Picture *picture);
lobecl_status lcl_exr_read(Picture *picture, const Band *band);
void lcl_exr_close(void *decoder);
lobecl_status lcl_exr_write(const Output *output);

lobecl_status lcl_tiff_open(Picture *picture);
lobecl_status lcl_tiff_read(Picture *picture, const Band *band);
void lcl_tiff_close(void *decoder);
lobecl_status lcl_tiff_write(const Output *output);

lobecl_status lcl_png_open(Picture *picture);
lobecl_status lcl_png_read(Picture *picture, const Band *band);
lobecl_status lcl_png_write(const Output *output);

lobecl_status lcl_jpeg_open(Picture *picture);
lobecl_status lcl_jpeg_read(Picture *picture, const Band *band);

lobecl_status lcl_radiance_open(Picture *picture);
lobecl_status lcl_radiance_read(Picture *picture, const Band *band);

lobecl_status lcl_pfm_open(Picture *picture);
lobecl_status lcl_pfm_read(Picture *picture, const Band *band);
lobecl_status lcl_pfm_write(const Output *output);

#endif
