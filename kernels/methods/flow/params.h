/* What the host passes to the kernels that estimate motion, by Lucas and Kanade's method on a
 * pyramid. A flow leads from a pixel of the later frame to its place in the earlier one. */
#ifndef LOBECL_KERNELS_METHODS_FLOW_PARAMS_H
#define LOBECL_KERNELS_METHODS_FLOW_PARAMS_H

#include "lib/params.h"

/* What pixels are matched by. Each is scaled so that its noise is about the same. */
enum { MATCHED_TONE, MATCHED_ALBEDO, MATCHED_NORMAL, MATCHED_PLANES = MATCHED_NORMAL + 3 };
#define MATCHED_ALBEDO_SCALE 3.0f
#define MATCHED_NORMAL_SCALE 0.7f

/* A pixel's terms of the equations (XX XY; XY YY) flow = (X, Y). */
enum { TERM_XX, TERM_XY, TERM_YY, TERM_X, TERM_Y, TERM_PLANES };
enum { FLOW_PLANES = 2, SOLVE_REACH = 3 };

typedef struct FlowParams {
    Grid source; /* of the planes that are read from another level */
    Format color, albedo, normal;
    float tone_scale; /* 0 to 1 */
    float exposure, normal_scale, normal_offset;
    float source_share; /* the side of one of the step's pixels, in those of `source` */
} FlowParams;

#endif
