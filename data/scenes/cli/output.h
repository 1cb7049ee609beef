/* The files of a scene. Each takes its name only once it is complete. */
#ifndef TRACE_OUTPUT_H
#define TRACE_OUTPUT_H

#include "compose/scenes.h"

/* Rounds to the nearest half. NaN becomes 0 and the range ends at +-65504. */
uint16_t half_from_float(float value);

/* A float16 NumPy array of 2 to 4 dimensions. */
lobecl_status write_npy(const char *path, const float *values, const int *shape, int dimensions);

typedef struct Description {
    const Stage *stage;
    const char *kind;
    Crop crop; /* its own frame for a whole view */
    float exposure;
    const int *samples;
    int versions, reference_samples;
} Description;

lobecl_status write_description(const char *path, const Description *description);

#endif
