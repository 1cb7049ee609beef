/* What the TIFF reader and writer share. */
#ifndef LOBECL_IO_TIFF_FILE_H
#define LOBECL_IO_TIFF_FILE_H

#include "io/codecs/format.h"

#include <tiffio.h>

/* A libtiff handle over a source or an output stream. It keeps its errors instead of printing. */
typedef struct TiffFile {
    TIFF *tiff;
    Source *source; /* when reading */
    uint64_t offset;
    FILE *stream;    /* when writing */
    char error[256]; /* the first since it was cleared: later ones are its consequences */
} TiffFile;

/* Set `source` or `stream` first, and do not move the struct afterwards. */
bool lcl_tiff_file_open(TiffFile *file, const char *name, const char *mode);

/* Tags of text that carry over from input to output, as attributes. */
typedef struct TiffTextTag {
    uint32_t tag;
    const char *name;
} TiffTextTag;

enum { TIFF_TEXT_TAG_COUNT = 7 };
extern const TiffTextTag lcl_tiff_text_tags[TIFF_TEXT_TAG_COUNT];

/* How the current page is stored. */
typedef struct TiffPage {
    uint32_t width, height; /* before orientation */
    uint16_t samples, bits, sample_format, photometric, orientation;
    bool planar;
    bool through_rgba; /* a colour model that libtiff converts to 8-bit RGBA for us */
    int colors;        /* samples a pixel before any extra ones */
} TiffPage;

/* Decodes the current page into the target's `channels` planes. */
lobecl_status lcl_tiff_decode(TiffFile *file, const TiffPage *page, const PartPlanes *target,
                              int channels);

#endif
