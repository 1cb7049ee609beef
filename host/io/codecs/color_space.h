/* What a file says of its colours. Pixels are made linear as they are read, but stay in the file's
 * primaries, so an output either names those primaries or converts from them. */
#ifndef LOBECL_IO_COLOR_SPACE_H
#define LOBECL_IO_COLOR_SPACE_H

#include "base/error.h"

#include <stdbool.h>

/* A multiple of 255, so that 8-bit values need no interpolation. */
enum { CURVE_STEPS = 16 * 255 };

/* From stored values, 0 to 1, to linear ones; it never falls. */
typedef struct Curve {
    float at[CURVE_STEPS + 1];
} Curve;

/* CIE x and y of red, green, blue and white. */
typedef struct Primaries {
    double xy[4][2];
} Primaries;

/* Row i is the old primary i in the new primaries. */
typedef struct PrimariesMatrix {
    float rows[3][3];
} PrimariesMatrix;

typedef enum Transfer { TRANSFER_SRGB, TRANSFER_LINEAR, TRANSFER_CURVES } Transfer;

/* All zero is sRGB, which a file without tags is taken to be. */
typedef struct ColorSpace {
    Transfer transfer;  /* of integers, and with `has_curve_tag` of floats */
    bool has_curve_tag; /* a tag names a curve other than the linear one */
    Curve *curves;      /* of red, green and blue, for TRANSFER_CURVES */
    bool has_primaries; /* other than sRGB's */
    Primaries primaries;
    /* The tags that said so, for an output to repeat; each is 0 if it was absent. */
    unsigned char *profile; /* ICC, of RGB */
    size_t profile_size;
    double gamma;           /* PNG's: stored = linear ^ gamma */
    unsigned char codes[4]; /* PNG's cICP */
    char name[64];          /* a name that gave the curve and the primaries */
    char unknown_name[64];  /* a name that it was given, and that means nothing here */
} ColorSpace;

void lcl_space_free(ColorSpace *space);

/* For decoders. A later call overrides an earlier, and a tag that makes no sense is ignored. */
void lcl_space_set_primaries(ColorSpace *space, const Primaries *primaries);
/* By a name of the Color Interop Forum, or of OpenColorIO's configurations for ACES and Maya. */
lobecl_status lcl_space_set_name(ColorSpace *space, const char *name);
lobecl_status lcl_space_set_gamma(ColorSpace *space, double gamma);
/* The four numbers of ITU-T H.273: primaries, transfer, matrix and range. */
lobecl_status lcl_space_set_codes(ColorSpace *space, const unsigned char codes[4]);
/* Takes three curves, from malloc. */
void lcl_space_take_curves(ColorSpace *space, Curve *curves);

/* Between a stored value of channel 0 to 2 and a linear one. Past 0 to 1, the curves of
 * a table go on as powers. */
float lcl_space_decode(const ColorSpace *space, int channel, float stored);
float lcl_space_encode(const ColorSpace *space, int channel, float linear);

void lcl_convert_primaries(const PrimariesMatrix *matrix, float rgb[3]);

/* icc.c */
lobecl_status lcl_space_set_profile(ColorSpace *space, const void *bytes, size_t size);
/* An ICC profile of linear values in these primaries, for free(). */
lobecl_status lcl_linear_profile(const Primaries *primaries, void **bytes, size_t *size);
/* White stays white, by Bradford's adaptation. */
lobecl_status lcl_primaries_matrix(const Primaries *source, const Primaries *target,
                                   PrimariesMatrix *matrix);

extern const Primaries lcl_srgb_primaries, lcl_aces_primaries; /* the second are AP0 */

#endif
