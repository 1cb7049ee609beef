/* The scale on which frames are compared. */
#pragma once
#include "lib/light.h"
#include "methods/temporal/params.h"

INLINE vf3 toned(vf3 light, float exposure)
{
    light = EACH2(lesser, scale3(light, exposure), all3(BRIGHTEST));
    return EACH2(compress, light, all3(TONE_ALBEDO));
}
