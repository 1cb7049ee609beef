/* The plans of an upsampler. */
#ifndef LOBECL_ENGINE_UPSAMPLING_H
#define LOBECL_ENGINE_UPSAMPLING_H

#include "engine/plan.h"

typedef struct Enlargement {
    /* The guides, the result, and as its weight map each pixel's unlikeness. Its filter chooses the
     * weight. */
    const Request *large;
    const Analysis *analysis; /* of the guides, with the small colour's exposure */
    const Image *small; /* by role: the colour, and guides. One that is absent here is not used */
} Enlargement;

/* Whether the role's large image is read. */
bool lcl_enlarging_uses(const Enlargement *enlargement, Role role);

void lcl_plan_enlargement(const Enlargement *enlargement, Plan *plan);
void lcl_plan_shrink(Role role, const Image *large, const Image *small, Plan *plan);

#endif
