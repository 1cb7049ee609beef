/* A few numbers that stand for a picture: its samples, dealt at random into sums with random signs.
 * The squared distance between two fingerprints estimates that between the pictures, to about 1 dB.
 */
#ifndef LOBECL_CLI_SELFTEST_FINGERPRINT_H
#define LOBECL_CLI_SELFTEST_FINGERPRINT_H

#include <cjson/cJSON.h>

/* An array of numbers. */
cJSON *fingerprint_of(const float *samples, size_t count);
/* Between pictures of so many samples; NaN if either held one, or if a fingerprint is missing. */
double fingerprint_psnr(const cJSON *a, const cJSON *b, size_t count);

#endif
