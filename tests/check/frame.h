/* Images to filter, and measures of them. Their memory lasts for one test. */
#ifndef LOBECL_TESTS_CHECK_FRAME_H
#define LOBECL_TESTS_CHECK_FRAME_H

#include "analysis/algebra.h"
#include "check/testing.h"
#include "spec/roles.h"

/* Packed floats. */
typedef struct Raster {
    float *values; /* NULL for an absent pass */
    int width, height, channels;
} Raster;

typedef struct Frame {
    int width, height;
    Raster passes[ROLE_COUNT];
    lobecl_camera camera; /* all 0 for none */
} Frame;

/* Columns and rows from the first up to, but not including, the last. */
typedef struct Region {
    int left, top, right, bottom;
} Region;

/* NOLINTBEGIN(bugprone-macro-parentheses): the names of variables */
#define FOR_PIXELS(sized, x, y)                                                                    \
    for (int y = 0; (y) < (sized).height; (y)++)                                                   \
        for (int x = 0; (x) < (sized).width; (x)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline size_t sample_count(Raster raster)
{
    return (size_t)raster.width * (size_t)raster.height * (size_t)raster.channels;
}

static inline float *pixel_of(Raster raster, int x, int y)
{
    return raster.values + ((size_t)y * (size_t)raster.width + (size_t)x) * (size_t)raster.channels;
}

static inline Region whole(Raster raster)
{
    return (Region){0, 0, raster.width, raster.height};
}

Raster filled_raster(int width, int height, int channels, double value);
/* A copy that holds value * scale + offset. */
Raster mapped_raster(Raster raster, double scale, double offset);
/* A copy with fewer channels, or with more that hold 1. */
Raster with_channels(Raster raster, int channels);
void set_grey(Raster raster, int x, int y, double value);
void set_vector(Raster raster, int x, int y, Vector value);
Vector vector_of(Raster raster, int x, int y);
/* Multiplies each sample by a positive number of mean 1 and about this deviation. */
void add_noise(Raster raster, double deviation);
/* An estimate from each sample of the variance that add_noise gave it. */
Raster variance_of_noise(Raster noisy, double deviation);

/* Rounds to nearest. */
uint16_t half_from_float(float value);
uint16_t *halves_of(Raster raster);

/* Of all channels. NaN spreads to each of these. */
double mean_in(Raster raster, Region region);
double rms_difference(Raster a, Raster b);
/* Relative to `expected`, where that is above `floor`. */
double worst_difference(Raster found, Raster expected, double floor);

/* A grey wall seen square on, with albedo, normal, depth, roughness and a camera. */
Frame flat_frame(int width, int height, double color);

#endif
