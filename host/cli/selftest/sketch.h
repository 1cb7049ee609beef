/* A few numbers that stand for a picture: its samples, dealt at random into sums with random signs.
 * The squared distance between two sketches estimates that between the pictures, to about 1 dB. */
#ifndef LOBECL_CLI_SELFTEST_SKETCH_H
#define LOBECL_CLI_SELFTEST_SKETCH_H

#include <cjson/cJSON.h>

/* An array of numbers. */
cJSON *sketch_of(const float *samples, size_t count);
/* Between pictures of so many samples; NaN if either held one, or if a sketch is missing. */
double sketch_psnr(const cJSON *a, const cJSON *b, size_t count);

#endif
