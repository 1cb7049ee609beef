/* What each file format supplies. A new one is a source file and a row in format.c. */
#ifndef LOBECL_IO_FORMAT_H
#define LOBECL_IO_FORMAT_H

#include "io/codecs/output.h"
#include "io/text.h"

/* Where a whole part is decoded to, as floats. */
typedef struct PartPlanes {
    int part;
    float *const *planes; /* one for each of the part's channels; NULL where it is not wanted */
} PartPlanes;

/* Where some rows are decoded to, in their own sample types. They are whole blocks of the part. */
typedef struct PartRows {
    int part, first, count;
    const bool *wanted;   /* by the file's channels, or NULL for all; the others may be skipped */
    unsigned char *bytes; /* row after row, each with its channels at their offsets */
} PartRows;

typedef struct Format {
    const char *name;
    const char *extensions; /* "a|b" */
    const char *signatures; /* "a|b": how files start, in hexadecimal */
    lobecl_status (*open)(ImageFile *file);
    /* A format has one of these two. Several threads may call `read_rows` at once, each with a
     * `decoder` of its own, which starts as NULL. */
    lobecl_status (*read)(ImageFile *file, const PartPlanes *target);
    lobecl_status (*read_rows)(ImageFile *file, void **decoder, const PartRows *target);
    void (*close)(void *decoder);
    lobecl_status (*write)(const Output *output); /* may be NULL */
} Format;

/* Reads the header of the file `name`, or of `bytes` if that is not NULL. The ImageFile must not
 * move until it is closed, which is needed even if this fails. */
lobecl_status lcl_image_file_open(const char *name, const void *bytes, size_t size,
                                  ImageFile *file);
void lcl_image_file_close(ImageFile *file);

/* The format that a file of this name would be written in. */
lobecl_status lcl_format_of_path(const char *path, const Format **format);
bool lcl_is_image_extension(Span extension);

lobecl_status lcl_exr_open(ImageFile *file);
lobecl_status lcl_exr_read_rows(ImageFile *file, void **decoder, const PartRows *target);
void lcl_exr_close(void *decoder);
lobecl_status lcl_exr_write(const Output *output);

lobecl_status lcl_tiff_open(ImageFile *file);
lobecl_status lcl_tiff_read(ImageFile *file, const PartPlanes *target);
void lcl_tiff_close(void *decoder);
lobecl_status lcl_tiff_write(const Output *output);

lobecl_status lcl_png_open(ImageFile *file);
lobecl_status lcl_png_read(ImageFile *file, const PartPlanes *target);
lobecl_status lcl_png_write(const Output *output);

lobecl_status lcl_jpeg_open(ImageFile *file);
lobecl_status lcl_jpeg_read(ImageFile *file, const PartPlanes *target);

lobecl_status lcl_radiance_open(ImageFile *file);
lobecl_status lcl_radiance_read(ImageFile *file, const PartPlanes *target);

lobecl_status lcl_pfm_open(ImageFile *file);
lobecl_status lcl_pfm_read(ImageFile *file, const PartPlanes *target);
lobecl_status lcl_pfm_write(const Output *output);

#endif
