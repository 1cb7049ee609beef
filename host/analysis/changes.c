#include "analysis/changes.h"

void lcl_thumbnail_take(const Survey *survey, double exposure, Thumbnail *thumbnail)
{
    for (size_t i = 0; i < THUMBNAIL_SAMPLES; i++) {
        const Patch *patch = &survey->patches[i * survey->count / THUMBNAIL_SAMPLES];
        const double *grey = patch->grey;
        const double light = exposure * (grey[0] + grey[1] + grey[2] + grey[3]) / 4;
        thumbnail->samples[0][i] = (float)(light / (light + 0.18));
        thumbnail->samples[1][i] = (float)patch->albedo[0];
        /* Each axis gives another value, and none can overflow. */
        thumbnail->samples[2][i] = (float)atan(dot(patch->normal[0], (Vector){0.3, 0.5, 0.8}));
    }
}

/* The mean difference between the samples of `a` and those `offset` further on in `b`. */
static double difference(const float *a, const float *b, int offset)
{
    double sum = 0;
    for (int i = 0; i < THUMBNAIL_SAMPLES; i++)
        sum += fabsf(a[i] - b[(i + offset) % THUMBNAIL_SAMPLES]);
    return sum / THUMBNAIL_SAMPLES;
}

bool lcl_changes_abruptly(Changes *changes, const Thumbnail *next)
{
    bool is_abrupt = !changes->has_begun;
    for (int pass = 0; pass < THUMBNAIL_PASSES && changes->has_begun; pass++) {
        const float *samples = next->samples[pass];
        const double change = difference(samples, changes->latest.samples[pass], 0);
        /* Distant parts of one frame differ about as much as unrelated frames do. */
        const double unrelated = difference(samples, samples, THUMBNAIL_SAMPLES / 3);
        is_abrupt |= change > 1.5 * changes->usual[pass] + 0.02 * unrelated;
        /* Noise alone can make the colour unlike the last. */
        is_abrupt |= pass > 0 && change > 0.7 * unrelated;
        changes->usual[pass] += (change - changes->usual[pass]) / 3;
    }
    changes->latest = *next;
    changes->has_begun = true;
    return is_abrupt;
}
