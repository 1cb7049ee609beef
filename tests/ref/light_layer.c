#include "ref/images.h"

enum { LAYER, COLOR, OUTLIERS, LIGHT };

void twin_light_layer(const Call *call, Pixel pixel)
{
    const LightLayerParams *params = PARAMS_OF(call, LightLayerParams);
    Reader reader = {call, pixel, false};
    for (int channel = 0; channel < 3; channel++) {
        const double layer =
            clamped(repaired(&reader, LAYER, params->layer, params->takes_alpha ? 3 : channel) *
                        params->exposure,
                    -1e18, 1e18);
        if (!params->color.channels) {
            expect_plane(call, LIGHT, LIGHT_COLOR + channel, pixel, exactly(layer));
            continue;
        }
        /* The layer loses the same share as the colour did. */
        const double color = clamped(
            repaired(&reader, COLOR, params->color, channel) * params->exposure, -1e18, 1e18);
        const double part = color > 1e-9 ? layer / color : 0;
        const double kept = plane_at(call, OUTLIERS, OUTLIER_KEPT + channel, pixel);
        expect_plane(call, LIGHT, OUTLIER_KEPT + channel, pixel,
                     exactly(color > 1e-9 ? part * kept : layer));
        expect_plane(call, LIGHT, OUTLIER_SHARE + channel, pixel,
                     exactly(part * plane_at(call, OUTLIERS, OUTLIER_SHARE + channel, pixel)));
    }
}
