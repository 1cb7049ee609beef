/* Copying images to, from and within the device. A copy within the device is only enqueued. */
#ifndef LOBECL_CL_TRANSFER_H
#define LOBECL_CL_TRANSFER_H

#include "cl/buffer.h"

/* An image of the size and type of `like`, tightly packed in the buffer. */
Image lcl_buffer_image(const Buffer *buffer, const Image *like);

/* Packs an image, from the host or the device, into a buffer of just that size. */
lobecl_status lcl_transfer_in(const Queue *queue, const Image *from, const Buffer *buffer);
/* The buffer holds a packed image like `whole`, and `to` gets a region of it. */
lobecl_status lcl_transfer_out(const Queue *queue, const Buffer *buffer, const Image *whole,
                               Area region, const Image *to);
/* False for a host image with strides that the driver cannot follow. Copying one always waits. */
bool lcl_transfer_can_be_async(const Image *image);

/* Between two images on the device. `places` is NULL, or holds for each pixel of `to` the x and y
 * of its pixel in `from`. */
lobecl_status lcl_transfer_within(const Queue *queue, const Image *from, const Image *to,
                                  const Buffer *places);

/* Between two images of one size and type, wherever each lies. Later commands of the queue see the
 * result, and so does the caller unless `to` is a scratch image on the device. */
lobecl_status lcl_copy_image(const Queue *queue, const Image *from, const Image *to);

/* For self-tests: sends a pattern through every way of copying, and fails if it is changed. */
lobecl_status lcl_check_transfers(Runtime *runtime);

#endif
