/* Strided views of images in host memory. */
#ifndef LOBECL_BASE_IMAGE_H
#define LOBECL_BASE_IMAGE_H

#include <lobecl/lobecl.h>
#include <stdbool.h>

/* A checked layout with every stride filled in. `data` is NULL for an absent image. */
typedef struct Image {
    unsigned char *data;
    int width, height, channels;
    bool half;
    ptrdiff_t channel_stride, pixel_stride, row_stride; /* bytes */
} Image;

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
/* A finite value; a half stops at its largest. */
void lcl_image_store(const Image *image, int x, int y, int channel, float value);
float lcl_half_to_float(uint16_t bits);

#endif
