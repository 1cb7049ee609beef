/* How pixels are followed from one frame into the next or the previous. It is both C and OpenCL C.
 */
#ifndef LOBECL_KERNELS_LIB_MOTION_H
#define LOBECL_KERNELS_LIB_MOTION_H

/* A vector in pixels is the stored one less `centre`, times `scale`. */
typedef struct MotionUnits {
    float scale[2], centre;
} MotionUnits;

/* A pixel moves by its vector, or else as its position does between the two frames' projections. */
typedef struct Motion {
    MotionUnits units;
    float from[12], to[12]; /* 3 rows each; Mesa missizes nested arrays */
} Motion;

#endif
