/* Strided views of images. */
#ifndef LOBECL_BASE_IMAGE_H
#define LOBECL_BASE_IMAGE_H

#include <lobecl/lobecl.h>
#include <stdbool.h>

/* A checked layout with every stride filled in. `data` is NULL for an absent image. */
typedef struct Image {
    unsigned char *data;
    int width, height, channels;
    bool half;
    bool is_mosaic;  /* it holds only the pixels that a survey reads, in one row */
    bool is_scratch; /* the library allocated it, so kernels and the host may use it freely */
    ptrdiff_t channel_stride, pixel_stride, row_stride; /* bytes */
    /* For an image on the device, its cl_mem and the bytes before it; `data` is then not read. */
    void *memory;
    ptrdiff_t offset;
} Image;

typedef struct Area {
    int x, y, width, height;
} Area;

/* Of no width or no height if they do not meet. */
Area lcl_area_overlap(Area a, Area b);

/* An absent image stays so. */
Image lcl_image_crop(const Image *image, Area area);

/* The bytes that its samples lie in, from its top left pixel. */
typedef struct Extent {
    ptrdiff_t first, end;
} Extent;

Extent lcl_image_extent(const Image *image);
/* Whether their extents do. */
bool lcl_images_overlap(const Image *a, const Image *b);

/* Refuses an empty size or one past the public limits. `what` starts the message. */
lobecl_status lcl_check_size(const char *what, int64_t width, int64_t height);
/* An absent image passes. `what` and `other` name the two in the message. */
lobecl_status lcl_check_same_size(const char *what, const Image *image, const char *other,
                                  const Image *expected);

lobecl_status lcl_image_view(const char *what, const void *data, const lobecl_layout *layout,
                             Image *image);

/* An image of the same size and type, tightly packed at `data`. */
Image lcl_image_packed_like(const Image *image, void *data);
size_t lcl_image_packed_bytes(const Image *image);
bool lcl_image_is_packed(const Image *image);

/* Whether the strides give every sample bytes of its own, as an output needs. */
bool lcl_image_is_writable(const Image *image);

/* Between two images of one size, type and channel count. */
void lcl_image_copy(const Image *from, const Image *to);

/* 0 in place of NaN and of the marks that renderers give the background. */
double lcl_unmarked(double value);

float lcl_image_sample(const Image *image, int x, int y, int channel);
/* The first three channels. Grey is repeated. */
void lcl_image_triple(const Image *image, int x, int y, float values[3]);
/* One channel of a whole row. */
void lcl_image_row(const Image *image, int y, int channel, float *values);
/* True only if all of the row's pixels have the same bits. It is quick, and may miss some rows. */
bool lcl_image_row_is_uniform(const Image *image, int y);
/* Hints that this pixel and the next will soon be read. */
void lcl_image_prefetch(const Image *image, int x, int y);
/* A finite value; a half stops at its largest. */
void lcl_image_store(const Image *image, int x, int y, int channel, float value);
float lcl_half_to_float(uint16_t bits);
uint16_t lcl_float_to_half(float value);

#endif
