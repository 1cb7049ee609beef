/* Twins of the steps that veto a merge. */
#ifndef LOBECL_TESTS_REF_TEMPORAL_H
#define LOBECL_TESTS_REF_TEMPORAL_H

#include "ref/twin.h"

void twin_tally(const Call *call, Pixel pixel);
void twin_widen(const Call *call, Pixel pixel);
void twin_veto(const Call *call, Pixel pixel);

#endif
