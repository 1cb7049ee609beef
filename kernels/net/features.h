/* How the network sees light. */
#pragma once
#include "lib/light.h"

/* Stands in for an albedo's. */
#define PLAIN_MODULATION 1.04f

/* From 0 for black to about 7 for the brightest light that is told apart. */
INLINE vf3 compressed(vf3 light, vf3 modulation)
{
    light = EACH2(lesser, light, all3(1e4f));
    return scale3(EACH2(compress, light, modulation), 0.5f);
}
