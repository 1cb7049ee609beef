/* Twins of the steps that weigh neighbouring frames, and of those that estimate motion. */
#ifndef LOBECL_TESTS_REF_TEMPORAL_H
#define LOBECL_TESTS_REF_TEMPORAL_H

#include "ref/twin.h"

/* Where a projection of 3 rows of 4 puts the point, in pixels. */
Vector seen_by(const float *row, Vector point);

void twin_prefilter(const Call *call, Pixel pixel);
void twin_correlate(const Call *call, Pixel pixel);
void twin_weigh(const Call *call, Pixel pixel);

void twin_features(const Call *call, Pixel pixel);
void twin_reduce(const Call *call, Pixel pixel);
void twin_match(const Call *call, Pixel pixel);
void twin_solve(const Call *call, Pixel pixel);
void twin_vectors(const Call *call, Pixel pixel);

#endif
