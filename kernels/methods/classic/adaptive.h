/* Settings that follow the noise. */
#pragma once
#include "lib/math.h"
#include "methods/classic/params.h"

/* `noise` holds the planes NOISE_COLOR, NOISE_NORMAL and NOISE_ALBEDO. `breadth` is 0 where there
 * are no lobes. */
INLINE vf adapt(Adaptive setting, vf3 noise, vf breadth)
{
    const vf exponent = setting.base + setting.color_power * noise.x +
                        setting.normal_power * noise.y + setting.albedo_power * noise.z +
                        setting.lobe_power * breadth;
    /* Fourth powers of the result must not vanish. */
    return power_of_two(between(exponent, -24.0f, setting.ceiling));
}
