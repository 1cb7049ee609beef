/* Whether the colour has edges where a guide has them. */
#ifndef LOBECL_ANALYSIS_EDGES_H
#define LOBECL_ANALYSIS_EDGES_H

#include "base/image.h"

/* Bounds on how much more contrast the colour has at a full edge of the guide than 8 pixels to
 * either side. That is 0.1 to 0.4 for a true guide, and 0 for an unrelated one. The bounds lie
 * three standard errors from the estimate, and are infinite if the guide has too few edges. */
typedef struct EdgeMatch {
    double least, most;
} EdgeMatch;

/* Reads about 120,000 pixels of each image. `scale` brings the guide's values within 1. */
EdgeMatch lcl_edge_match(const Image *color, const Image *guide, double scale);

#endif
