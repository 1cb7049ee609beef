/* The passes of the five smoothers and the two published baselines. */
#ifndef LOBECL_ENGINE_VARIANTS_H
#define LOBECL_ENGINE_VARIANTS_H

#include "engine/chain.h"

/* For the settings' filter, which is one of those. */
lobecl_status lcl_add_variant(Chain *chain);
/* Leaves the light as packed, and the statistics as the settings' smoother forms them. */
void lcl_add_smoother(Chain *chain);
/* What SVGF needs before the noise planes are filled. */
void lcl_add_moments(Chain *chain);

#endif
