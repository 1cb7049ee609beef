/* How near an image is to a reference. These need no device. The conventions of lobecl.h hold here,
 * and docs/comparing.md has the definitions. */
#ifndef LOBECL_METRICS_H
#define LOBECL_METRICS_H

#include "lobecl.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lobecl_metric_info {
    const char *name, *summary;
    double ideal; /* for an image that equals its reference */
} lobecl_metric_info;

/* "psnr", "ssim", "relmse", "flip", "energy" and "hdrflip"; NULL past the last. */
LOBECL_API const lobecl_metric_info *lobecl_metric_at(size_t index);

/* Compares two linear images of one size, after multiplying both by `exposure`. Alpha is ignored,
 * and NaN or infinity in either image is an error. `map`, which may be NULL, gets each pixel's
 * error in one channel. */
LOBECL_API lobecl_status lobecl_measure(const char *metric, const void *image,
                                        const lobecl_layout *image_layout, const void *reference,
                                        const lobecl_layout *reference_layout, double exposure,
                                        double *value, void *map, const lobecl_layout *map_layout);

/* The same for the flicker from one frame of a sequence to the next, which is 0 if the image
 * changes exactly as the reference does. Each layout describes two frames. For a scene that stands
 * still, give one reference twice. */
LOBECL_API lobecl_status lobecl_measure_flicker(const void *previous_image, const void *image,
                                                const lobecl_layout *image_layout,
                                                const void *previous_reference,
                                                const void *reference,
                                                const lobecl_layout *reference_layout,
                                                double exposure, double *value);

#ifdef __cplusplus
}
#endif
#endif
