/* Puts a light layer in the place of the colour. Where fireflies were sought, it gives the layer's
 * part of what outliers.cl found, for spread.cl. */
#include "lib/light.h"
#include "lib/planes.h"

typedef LightLayerParams Params;
#define BUFFERS(IN, OUT) IN(layer) IN(color) IN(outliers) OUT(light)
#include "lib/job.h"

INLINE void store_channel(const Job *job, int channel, vf layer, vf color, int at)
{
    const Grid *grid = &job->grid;
    layer = exposed_by(layer, job->params.exposure);
    if (!job->params.color.channels) {
        store(grid, job->light, LIGHT_COLOR + channel, at, layer);
        return;
    }
    color = exposed_by(color, job->params.exposure);
    const vf kept = load(grid, job->outliers, OUTLIER_KEPT + channel, at);
    const vf share = load(grid, job->outliers, OUTLIER_SHARE + channel, at);
    const vi was_cut = (kept < color) & (color > 1e-9f);
    const vf part = between(layer * reciprocal(color), -1e9f, 1e9f);
    store(grid, job->light, OUTLIER_KEPT + channel, at, was_cut ? part * kept : layer);
    store(grid, job->light, OUTLIER_SHARE + channel, at, was_cut ? part * share : (vf)0.0f);
}

INLINE void process(const Job *job, int x, int y)
{
    const int at = y * job->grid.pitch + x;
    vi bad = 0;
    const vf3 layer = job->params.takes_alpha ? all3(read_channel(RAW(job, layer), x, y, 3, &bad))
                                              : read_triple(RAW(job, layer), x, y, &bad);
    const vf3 color = read_triple(RAW(job, color), x, y, &bad);
    store_channel(job, 0, layer.x, color.x, at);
    store_channel(job, 1, layer.y, color.y, at);
    store_channel(job, 2, layer.z, color.z, at);
}

#include "schedules/point.h"
