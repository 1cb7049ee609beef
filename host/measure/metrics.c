/* Each metric is a mean of errors by pixel, put on its own scale. */
#include "measure/metrics.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/srgb.h"
#include "measure/band.h"
#include "measure/hdr_flip.h"

#include <lobecl/lobecl_metrics.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 128, PLANES = 8 + SPARE_PLANES };

/* For equal images, so that it is still a number. */
#define HIGHEST_PSNR 200
/* Keeps the error of black pixels finite. */
#define RELATIVE_FLOOR 0.01F

static void display(const Band *band)
{
    lcl_band_clamp(band);
    for (int channel = 0; channel < 3; channel++) {
        for (size_t i = 0; i < band->size; i++) {
            band->image[channel][i] = linear_to_srgb(band->image[channel][i]);
            band->reference[channel][i] = linear_to_srgb(band->reference[channel][i]);
        }
    }
}

static void mean_of_channels(const Band *band, float (*error)(float value, float reference))
{
    for (size_t i = 0; i < band->size; i++)
        band->errors[i] = (error(band->image[0][i], band->reference[0][i]) +
                           error(band->image[1][i], band->reference[1][i]) +
                           error(band->image[2][i], band->reference[2][i])) /
                          3;
}

static float excess(float value, float reference)
{
    return value - reference;
}

static float squared_error(float value, float reference)
{
    return (value - reference) * (value - reference);
}

static float relative_error(float value, float reference)
{
    return squared_error(value, reference) / (reference * reference + RELATIVE_FLOOR);
}

typedef enum Metric { PSNR, SSIM, RELMSE, FLIP, ENERGY, HDR_FLIP, METRIC_COUNT } Metric;

static const lobecl_metric_info METRICS[METRIC_COUNT] = {
    {"psnr", "peak signal to noise ratio of the displayed images, in dB", HIGHEST_PSNR},
    {"ssim", "structural similarity of the displayed images", 1},
    {"relmse", "mean squared error, relative to the reference's light", 0},
    {"flip", "mean perceived difference of the displayed images", 0},
    {"energy", "mean light against the reference's", 1},
    {"hdrflip", "mean perceived difference at each pixel's worst exposure", 0},
};

const lobecl_metric_info *lobecl_metric_at(size_t index)
{
    return index < METRIC_COUNT ? &METRICS[index] : NULL;
}

static void find_errors(Metric metric, const Band *band)
{
    if (metric == PSNR || metric == SSIM)
        display(band);
    if (metric == HDR_FLIP)
        lcl_band_tone_map(band);
    if (metric == SSIM)
        lcl_band_dissimilarity(band);
    else if (metric == FLIP || metric == HDR_FLIP)
        lcl_band_flip(band);
    else if (metric == PSNR)
        mean_of_channels(band, squared_error);
    else if (metric == RELMSE)
        mean_of_channels(band, relative_error);
    else
        mean_of_channels(band, excess);
}

static double on_scale(Metric metric, double error, double light)
{
    switch (metric) {
    case PSNR:
        return fmin(-10 * log10(error), HIGHEST_PSNR);
    case SSIM:
        return 1 - error;
    case ENERGY:
        return error == 0 ? 1 : 1 + error / light;
    default:
        return error;
    }
}

static lobecl_status load(const char *what, const Image *image, double exposure, int top,
                          const Band *band, float *const planes[3])
{
    size_t i = 0;
    for (int row = -band->margin; row < band->height + band->margin; row++) {
        for (int column = -band->margin; column < band->width + band->margin; column++, i++) {
            const int x = lcl_clamp_index(column, image->width),
                      y = lcl_clamp_index(top + row, image->height);
            for (int channel = 0; channel < 3; channel++) {
                const double value =
                    lcl_image_sample(image, x, y, image->channels < 3 ? 0 : channel);
                if (!isfinite(value))
                    return FAIL(LOBECL_ERROR_ARGUMENT,
                                "%s holds NaN or infinity, first at (%d, %d)", what, x, y);
                const double exposed = value * exposure;
                planes[channel][i] =
                    (float)(fabs(exposed) < BRIGHTEST ? exposed : copysign(BRIGHTEST, exposed));
            }
        }
    }
    return LOBECL_OK;
}

typedef struct Job {
    Metric metric;
    const Image *image, *reference, *map;
    double exposure;
    Exposures stops; /* beyond `exposure`; only HDR-FLIP has more than one */
    float *worst;    /* a plane: each pixel's largest error at those stops */
    int border;      /* that the mean leaves out */
    double error, light, count;
} Job;

static void add_errors(Job *job, const Band *band, int top)
{
    for (int y = top; y < top + band->height; y++) {
        size_t i = (size_t)(y - top + band->margin) * band->pitch + (size_t)band->margin;
        const bool row_counts = y >= job->border && y < job->image->height - job->border;
        for (int x = 0; x < band->width; x++, i++) {
            if (job->map->data)
                lcl_image_store(job->map, x, y, 0, job->worst[i]);
            if (!row_counts || x < job->border || x >= band->width - job->border)
                continue;
            job->error += job->worst[i];
            job->light +=
                (band->reference[0][i] + band->reference[1][i] + band->reference[2][i]) / 3;
            job->count++;
        }
    }
}

static lobecl_status find_worst_errors(const Job *job, const Band *band, int top)
{
    for (int stop = 0; stop < job->stops.count; stop++) {
        const double exposure = job->exposure * exp2(job->stops.first + stop * job->stops.step);
        TRY(load("the image", job->image, exposure, top, band, band->image));
        TRY(load("the reference", job->reference, exposure, top, band, band->reference));
        find_errors(job->metric, band);
        for (size_t i = 0; i < band->size; i++)
            if (stop == 0 || band->errors[i] > job->worst[i])
                job->worst[i] = band->errors[i];
    }
    return LOBECL_OK;
}

static lobecl_status measure_bands(Job *job, Band *band)
{
    for (int top = 0; top < job->image->height; top += BAND_ROWS) {
        band->height = job->image->height - top < BAND_ROWS ? job->image->height - top : BAND_ROWS;
        band->size = band->pitch * (size_t)(band->height + 2 * band->margin);
        TRY(find_worst_errors(job, band, top));
        add_errors(job, band, top);
    }
    return LOBECL_OK;
}

lobecl_status lcl_measure(const char *metric, const Image *image, const Image *reference,
                          double exposure, const Image *map, double *value)
{
    Job job = {.image = image, .reference = reference, .map = map, .exposure = exposure};
    while (job.metric < METRIC_COUNT && strcmp(metric, METRICS[job.metric].name) != 0)
        job.metric++;
    if (job.metric == METRIC_COUNT)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "unknown metric '%s': expected psnr, ssim, relmse, flip, energy or hdrflip",
                    metric);
    job.stops =
        job.metric == HDR_FLIP ? lcl_hdr_exposures(reference, exposure) : (Exposures){.count = 1};
    const bool is_flip = job.metric == FLIP || job.metric == HDR_FLIP;
    Band band = {.width = image->width,
                 .margin = job.metric == SSIM ? SSIM_MARGIN
                           : is_flip          ? FLIP_MARGIN
                                              : 0};
    /* Windows that reach past the edge count only if there are no others. */
    if (job.metric == SSIM && image->width > 2 * SSIM_MARGIN && image->height > 2 * SSIM_MARGIN)
        job.border = SSIM_MARGIN;
    band.pitch = (size_t)band.width + 2 * (size_t)band.margin;
    const size_t plane = band.pitch * (size_t)(lcl_min(BAND_ROWS, image->height) + 2 * band.margin);
    float *memory = calloc(plane, PLANES * sizeof(float));
    if (!memory)
        return FAIL_MEMORY();
    for (size_t i = 0; i < 3; i++) {
        band.image[i] = memory + i * plane;
        band.reference[i] = memory + (3 + i) * plane;
    }
    band.errors = memory + 6 * plane;
    job.worst = memory + 7 * plane;
    for (size_t i = 0; i < SPARE_PLANES; i++)
        band.spare[i] = memory + (8 + i) * plane;
    const lobecl_status status = measure_bands(&job, &band);
    free(memory);
    if (status == LOBECL_OK)
        *value = on_scale(job.metric, job.error / job.count, job.light / job.count);
    return status;
}
