#ifndef LOBECL_MEASURE_METRICS_H
#define LOBECL_MEASURE_METRICS_H

#include "base/image.h"

/* The images have one size. `map` may be absent. */
lobecl_status lcl_measure(const char *metric, const Image *image, const Image *reference,
                          double exposure, const Image *map, double *value);

#endif
