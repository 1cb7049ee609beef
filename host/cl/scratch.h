/* Images of the library's own, which lie on the device or, where that is full, on the host. */
#ifndef LOBECL_CL_SCRATCH_H
#define LOBECL_CL_SCRATCH_H

#include "cl/transfer.h"

/* Makes `image`, which starts zeroed, a packed image of the size and type of `like`. It keeps its
 * memory if that suits. A `like` without channels makes it absent. */
lobecl_status lcl_scratch_resize(const Queue *queue, const Image *like, bool on_device,
                                 Image *image);
void lcl_scratch_release(const OpenCl *cl, Image *image);

/* Points `on_host` at the image itself, or if that is on the device, at a copy of it in `scratch`.
 * The caller releases `scratch`, also after a failure. */
lobecl_status lcl_image_on_host(const Queue *queue, const Image *image, Image *scratch,
                                Image *on_host);

/* Copies `count` pixels of an image, wherever it lies, into `row`, which becomes a scratch image on
 * the host. `points` holds the x and y of each. */
lobecl_status lcl_gather_pixels(const Queue *queue, const Image *image, const int32_t *points,
                                int count, Image *row);

/* Gives a count of points of `image`, which is `small` or a larger picture of the same view, and
 * the points themselves, for the caller to free. 0 if memory ran out. */
typedef int (*PointLister)(const Image *small, const Image *image, int32_t **points);
/* Gathers those of both images. The caller releases `rows`, which start zeroed. */
lobecl_status lcl_gather_both(const Queue *queue, PointLister list, const Image *small,
                              const Image *large, Image rows[2]);

#endif
