/* The user's images, as the first and last steps read and write them. */
#ifndef LOBECL_TESTS_REF_IMAGES_H
#define LOBECL_TESTS_REF_IMAGES_H

#include "ref/twin.h"

/* Reads around one pixel, and notes whether any of its own values was not finite. */
typedef struct Reader {
    const Call *call;
    Pixel pixel;
    bool found_bad;
} Reader;

/* The nearest pixel of the image to the one (dx, dy) away. */
Pixel beside(const Call *call, Pixel pixel, int dx, int dy);

/* Grey serves for every channel, an absent image is 0, and a bad value is the mean of its nearest
 * finite neighbours. */
double repaired(Reader *reader, int argument, Format format, int channel);

/* Alpha from 0 to 1; but 1 without alpha, and for glow. */
double coverage_of(Reader *reader, int color, Format format, bool follows_alpha);
/* The m of the ratio form. */
double modulation(Reader *reader, int albedo, Format format, int channel, double coverage);

/* A sample of an output, which stops at the largest of its type. */
void expect_stored(const Reader *reader, int argument, Format format, int channel,
                   Estimate expected);

static inline double emitted(double color, double emission)
{
    return fmin(emission, fmax(color, 0));
}

/* The share of texture and gain that light keeps beside a matte, and the result's alpha. */
double solidity_of(const Call *call, int matte, const UnpackParams *params, Pixel pixel);
double alpha_of(Reader *reader, int color, int matte, const UnpackParams *params);

#endif
