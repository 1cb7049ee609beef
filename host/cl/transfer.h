/* Copying images to, from and within the device. */
#ifndef LOBECL_CL_TRANSFER_H
#define LOBECL_CL_TRANSFER_H

#include "cl/buffer.h"

/* An image like this one, tightly packed in the buffer. */
Image lcl_buffer_image(const Buffer *buffer, const Image *like);

/* The buffer holds an image like `whole`, of which `to` gets a region. These are done with the
 * host's memory when they return; a copy within the device is only enqueued. */
lobecl_status lcl_transfer_in(Runtime *runtime, const Image *from, const Buffer *buffer);
lobecl_status lcl_transfer_out(Runtime *runtime, const Buffer *buffer, const Image *whole,
                               Area region, const Image *to);

/* Between images on the device. `places` is NULL, or holds the x and y in `from` of each pixel of
 * `to`. */
lobecl_status lcl_transfer_within(Runtime *runtime, const Image *from, const Image *to,
                                  const Buffer *places);

#endif
