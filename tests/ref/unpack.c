#include "ref/images.h"

enum { COLOR, EMISSION, ALBEDO, LIGHT, NOISE, TOTAL, RESULT, WEIGHT_MAP, MATTE };

void twin_unpack(const Call *call, Pixel pixel)
{
    const UnpackParams *params = PARAMS_OF(call, UnpackParams);
    Reader reader = {call, pixel, false};
    const double coverage = coverage_of(&reader, COLOR, params->color, params->follows_alpha);
    const double t = solidity_of(call, MATTE, params, pixel) *
                     fmax(plane_at(call, NOISE, NOISE_TEXTURE, pixel), 1 - coverage);
    for (int channel = 0; channel < params->result.channels && channel < 3; channel++) {
        const double light = plane_at(call, LIGHT, LIGHT_COLOR + channel, pixel) / params->exposure;
        const double ratio = modulation(&reader, ALBEDO, params->albedo, channel, coverage) /
                             plane_at(call, LIGHT, LIGHT_ALBEDO + channel, pixel);
        const double rest = params->part == PART_SPECULAR
                                ? repaired(&reader, RESULT, params->result, channel)
                                : emitted(repaired(&reader, COLOR, params->color, channel),
                                          repaired(&reader, EMISSION, params->emission, channel));
        expect_stored(&reader, RESULT, params->result, channel,
                      (Estimate){rest + light * (1 - t + t * ratio),
                                 ROUNDING * (fabs(rest) + fabs(light) * (1 + ratio))});
    }
    if (params->result.channels == 4)
        expect_stored(&reader, RESULT, params->result, 3,
                      exactly(alpha_of(&reader, COLOR, MATTE, params)));
    if (params->weight_scale > 0)
        expect_stored(&reader, WEIGHT_MAP, (Format){1, params->weight_is_half}, 0,
                      exactly(1 + params->weight_scale * plane_at(call, TOTAL, 0, pixel)));
}
