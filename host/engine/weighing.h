/* The passes of the geometry, distribution, lobe and custom filters. */
#ifndef LOBECL_ENGINE_WEIGHING_H
#define LOBECL_ENGINE_WEIGHING_H

#include "engine/chain.h"

#define NO_CEILING 1e6

/* The user's value, or where that is NaN, the trend with all that the frame decides folded in. */
Adaptive lcl_adaptive(const Chain *chain, double fixed, const Trend *trend, int pass,
                      double ceiling);

/* `weight` is a WEIGHT_ value. */
lobecl_status lcl_add_weighing(Chain *chain, int weight);

#endif
