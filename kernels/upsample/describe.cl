/* Turns the small images into planes of reflected light and of sites. */
#include "lib/planes.h"

typedef PackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) OUT(sites) OUT(bad_counts)
// clang-format on
#include "lib/job.h"

#include "lib/inputs.h"
#include "upsample/site.h"

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid;
    const Params *params = &job->params;
    const int at = y * grid->pitch + x;
    vi bad = 0;
    const vf3 color = read_triple(RAW(job, color), x, y, &bad);
    const vf3 emission = read_triple(RAW(job, emission), x, y, &bad);
    const vf3 light = sub3(color, EACH2(unfiltered, color, emission));
    store3(grid, job->sites, SITE_COLOR, at,
           make3(exposed(params, light.x), exposed(params, light.y), exposed(params, light.z)));
    if (params->color.channels == 4)
        store(grid, job->sites, SITE_ALPHA, at,
              between(read_channel(RAW(job, color), x, y, 3, &bad), -BRIGHTEST, BRIGHTEST));
    const Site site = read_site(job, x, y, &bad);
    store3(grid, job->sites, SITE_TINT, at, site.tint);
    store3(grid, job->sites, SITE_NORMAL, at, site.normal);
    store(grid, job->sites, SITE_NEARNESS, at, site.nearness);
    if (params->color.channels == 4)
        store(grid, job->sites, SITE_COVERAGE, at, coverage_of(&site));
    if (HAS_LOBES) {
        store3(grid, job->sites, SITE_AXIS, at, site.axis);
        store(grid, job->sites, SITE_VARIANCE, at, site.variance);
    }
    if (WEIGHT == WEIGHT_CUSTOM)
        store(grid, job->sites, SITE_ROUGHNESS, at, site.roughness);
    count_bad(job, x, y, bad);
}

#include "schedules/point.h"
