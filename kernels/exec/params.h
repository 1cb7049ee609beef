/* What the host passes to the kernels that belong to no filter. */
#ifndef LOBECL_KERNELS_EXEC_PARAMS_H
#define LOBECL_KERNELS_EXEC_PARAMS_H

#include "lib/params.h"

/* A round has LIMIT_ROUND multiply-adds. */
enum { LIMIT_PLANES = 12, LIMIT_ROUND = 16 * LIMIT_PLANES };

typedef struct LimitParams {
    int rounds;
    float factor;
} LimitParams;

typedef struct MoveParams {
    Format format;
    int width, height;
} MoveParams;

typedef struct ClearParams {
    Grid grid;
    int planes;
} ClearParams;

#endif
