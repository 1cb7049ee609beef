/* Twins of the steps that veto a merge, and of those that estimate motion. */
#ifndef LOBECL_TESTS_REF_TEMPORAL_H
#define LOBECL_TESTS_REF_TEMPORAL_H

#include "ref/twin.h"

void twin_tally(const Call *call, Pixel pixel);
void twin_widen(const Call *call, Pixel pixel);
void twin_veto(const Call *call, Pixel pixel);

void twin_reduce(const Call *call, Pixel pixel);
void twin_match(const Call *call, Pixel pixel);
void twin_solve(const Call *call, Pixel pixel);
void twin_vectors(const Call *call, Pixel pixel);

#endif
