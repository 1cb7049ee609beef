/* Judges a motion pass by the motion that was estimated from the frames. Renderers differ in the
 * signs and the unit of their vectors, and many scale them by the shutter. */
#ifndef LOBECL_METHODS_TEMPORAL_VECTORS_H
#define LOBECL_METHODS_TEMPORAL_VECTORS_H

#include "methods/temporal/frame.h"

enum { PROBE_SIDE = 32, PROBE_POINTS = PROBE_SIDE * PROBE_SIDE };

/* Vectors at an even grid of the frame's pixels: x and y. */
typedef struct ProbedMotion {
    float at[PROBE_POINTS][2];
} ProbedMotion;

void lcl_probe_point(int width, int height, int index, int32_t point[2]);

/* Gives LINK_GIVEN if the pass agrees with the estimate, and otherwise finds its likeliest `units`
 * for a frame of these `sides`. It then gives LINK_RESCALED if those agree, or else LINK_ESTIMATED.
 * `certainties` rank the points by how well the picture fixes the estimate there. */
LinkKind lcl_fit_vectors(const ProbedMotion *given, const ProbedMotion *estimated,
                         const double certainties[PROBE_POINTS], const int sides[2],
                         MotionUnits *units);

#endif
