/* Whether a result has kept its input's light. */
#ifndef LOBECL_ANALYSIS_ENERGY_H
#define LOBECL_ANALYSIS_ENERGY_H

#include "base/error.h"
#include "base/image.h"

/* The light in evenly spaced rows of an image. */
typedef struct Energy {
    int row_step;      /* 0 if nothing was measured, because the image is on the device */
    double sum, error; /* the second is the standard error from the rows left out */
    double bypassed;   /* light that was taken out before, and is added to the result */
} Energy;

Energy lcl_energy_of(const Image *color, int most_pixels);
void lcl_energy_set_bypassed(Energy *energy, const Image *light);
/* Warns if the same rows of the result surely differ by over 3%. */
void lcl_energy_report(Energy before, const Image *result, const Log *log);

#endif
