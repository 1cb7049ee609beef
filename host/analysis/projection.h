/* Solving for the camera that a position pass was rendered with. */
#ifndef LOBECL_ANALYSIS_PROJECTION_H
#define LOBECL_ANALYSIS_PROJECTION_H

#include "analysis/survey.h"

/* rows . (position, 1) = (x d, y d, d): (x, y) is the pixel, and d > 0 is in proportion to its
 * depth, or constant for an orthographic camera. */
typedef struct Projection {
    double rows[3][4];
    bool lens_is_guessed;
} Projection;

/* False if too little is seen, or if no projection explains it. */
bool lcl_projection_solve(Survey *survey, Projection *projection);

#endif
