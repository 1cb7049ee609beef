#ifndef LOBECL_MEASURE_METRICS_H
#define LOBECL_MEASURE_METRICS_H

#include "base/image.h"

/* The images have one size. `map` may be absent. */
lobecl_status lcl_measure(const char *metric, const Image *image, const Image *reference,
                          double exposure, const Image *map, double *value);

/* Two frames of the image, and then the same two of the reference, all of one size. */
enum { FLICKER_IMAGES = 4 };
lobecl_status lcl_measure_flicker(const Image frames[FLICKER_IMAGES], double exposure,
                                  double *value);

#endif
