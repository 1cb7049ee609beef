/* How a file's values differ from those that a role wants, and the way back. */
#ifndef LOBECL_IO_ENCODING_H
#define LOBECL_IO_ENCODING_H

#include "io/codecs/image_file.h"
#include "spec/roles.h"

typedef enum Encoding {
    AS_IS,
    GLOSSINESS,     /* 1 - roughness */
    GGX_ALPHA,      /* the square of roughness */
    PER_SAMPLE,     /* the variance of single samples; the formula's scale undoes it */
    BLENDER_VECTOR, /* y is up, and the second pair is here minus next */
    RAY_LENGTH,     /* the distance from the eye, not along its axis */
    INVERTED,       /* falls evenly from 1 at the near plane to 0 at the far */
    NDC,            /* a depth buffer's value: 0 at the near plane, 1 at the far */
    REVERSED_NDC,   /* the same from 1 to 0 */
} Encoding;

/* NULL for a role that has no choice. */
const char *lcl_encoding_name(Role role, Encoding encoding);
lobecl_status lcl_encoding_find(Role role, const char *name, Encoding *encoding);

typedef struct Encoded {
    Encoding encoding;
    float *pixels; /* packed */
    int channels;
    Window window;               /* that they fill */
    const lobecl_camera *camera; /* without one, ray lengths stay as they are */
    Window view;                 /* that the camera's angles span */
} Encoded;

/* In place. */
void lcl_decode(const Encoded *pass);

#endif
