/* What HDR-FLIP (Andersson et al., "Visualizing Errors in Rendered High Dynamic Range Images",
 * 2021) adds to FLIP: a pixel's error is its largest over a range of tone-mapped exposures. */
#ifndef LOBECL_MEASURE_HDR_FLIP_H
#define LOBECL_MEASURE_HDR_FLIP_H

#include "base/image.h"
#include "measure/band.h"

/* In stops. They run from where the reference's brightest pixel is nearly white, to where its
 * median pixel is. */
typedef struct Exposures {
    double first, step;
    int count;
} Exposures;

/* For a reference whose light is multiplied by `gain`. */
Exposures lcl_hdr_exposures(const Image *reference, double gain);

/* Both images, by the ACES curve. Negative light is black. */
void lcl_band_tone_map(const Band *band);

#endif
