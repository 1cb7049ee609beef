/* Twins of the steps that weigh neighbouring frames, and of those that estimate motion. */
#ifndef LOBECL_TESTS_REF_TEMPORAL_H
#define LOBECL_TESTS_REF_TEMPORAL_H

#include "ref/twin.h"

/* Where a projection of 3 rows of 4 puts the point, in pixels. */
Vector seen_by(const float *row, Vector point);

Pixel nearest(Vector place);
/* That one of the step's defines gives. */
Format format_named(const Call *call, const char *name);
/* Grey serves for every channel. An absent image is 0. */
Vector triple_at(const Call *call, int argument, Format format, Pixel pixel);
/* What is not finite becomes 0. */
Vector limited(Vector value, double least, double most);

void twin_prefilter(const Call *call, Pixel pixel);
void twin_correlate(const Call *call, Pixel pixel);
void twin_weigh(const Call *call, Pixel pixel);

void twin_features(const Call *call, Pixel pixel);
void twin_reduce(const Call *call, Pixel pixel);
void twin_match(const Call *call, Pixel pixel);
void twin_solve(const Call *call, Pixel pixel);
void twin_vectors(const Call *call, Pixel pixel);

#endif
