/* Puts a light layer in the place of the colour. Where fireflies were sought, it gives the layer's
 * part of what outliers.cl found, for spread.cl. */
#include "lib/light.h"
#include "lib/planes.h"

typedef LightLayerParams Params;
#define BUFFERS(IN, OUT) IN(layer) IN(color) IN(outliers) OUT(light)
#include "lib/args.h"

INLINE void store_channel(const Args *args, int channel, vf layer, vf color, int at)
{
    const Grid *grid = &args->grid;
    layer = exposed_by(layer, args->params.exposure);
    if (!args->params.color.channels) {
        store(grid, args->light, LIGHT_COLOR + channel, at, layer);
        return;
    }
    color = exposed_by(color, args->params.exposure);
    const vf kept = load(grid, args->outliers, OUTLIER_KEPT + channel, at);
    const vf share = load(grid, args->outliers, OUTLIER_SHARE + channel, at);
    const vi was_cut = (kept < color) & (color > 1e-9f);
    const vf part = between(layer * reciprocal(color), -1e9f, 1e9f);
    store(grid, args->light, OUTLIER_KEPT + channel, at, was_cut ? part * kept : layer);
    store(grid, args->light, OUTLIER_SHARE + channel, at, was_cut ? part * share : (vf)0.0f);
}

INLINE void process(const Args *args, int x, int y)
{
    const int at = y * args->grid.pitch + x;
    vi bad = 0;
    const vf3 layer = args->params.takes_alpha ? all3(read_channel(RAW(args, layer), x, y, 3, &bad))
                                               : read_triple(RAW(args, layer), x, y, &bad);
    const vf3 color = read_triple(RAW(args, color), x, y, &bad);
    store_channel(args, 0, layer.x, color.x, at);
    store_channel(args, 1, layer.y, color.y, at);
    store_channel(args, 2, layer.z, color.z, at);
}

#include "schedules/point.h"
