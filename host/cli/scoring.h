/* Pictures, and their metrics against a reference. */
#ifndef LOBECL_CLI_SCORING_H
#define LOBECL_CLI_SCORING_H

#include "arguments.h"

#include <cjson/cJSON.h>
#include <lobecl/lobecl_io.h>
#include <lobecl/lobecl_metrics.h>

/* Packed floats that belong to something else. */
typedef struct FloatImage {
    const float *data;
    lobecl_layout layout;
} FloatImage;

static inline size_t image_pixels(const FloatImage *picture)
{
    return (size_t)picture->layout.width * picture->layout.height;
}

/* Red, green or blue of the pixel of that index. Grey is repeated. */
static inline float image_sample(const FloatImage *picture, size_t pixel, size_t channel)
{
    const size_t channels = picture->layout.channels;
    return picture->data[pixel * channels + (channels < 3 ? 0 : channel)];
}

/* `place` is FILE or FILE:LAYER. The caller closes the frame, also after a failure. */
bool image_open(const char *place, lobecl_log_fn log, lobecl_frame **frame);
bool image_read(lobecl_frame *frame, FloatImage *picture);
/* Crops the frame to the other's pixels if it shows the same picture and has them all, and refuses
 * it unless their sizes then agree. */
bool image_fit(const char *name, lobecl_frame *frame, const char *other_name,
               const lobecl_frame *other);

/* The library's metrics, and then flicker; NULL past the last. */
const lobecl_metric_info *metric_at(size_t index);
/* NULL, after an error, for a name that no metric has. */
const lobecl_metric_info *metric_named(const char *flag, const char *name);

/* A bit for each metric, in the order of metric_at. */
typedef unsigned MetricSet;
MetricSet metric_bit(const char *name);
/* Those of --metrics, or else all. */
bool metrics_choose(const Arguments *arguments, MetricSet *metrics);

/* Scores a picture, or the frames of a sequence in their order. */
typedef struct Scorer {
    MetricSet metrics;
    double exposure;
    const char *mapped_metric;
    float *map; /* gets the errors of that metric, unless it is NULL */
    /* For flicker: a copy of the previous frame's picture and reference, or NULL. */
    float *previous[2];
    lobecl_layout previous_layouts[2];
} Scorer;

/* Adds the metrics to the report. */
lobecl_status score(const Scorer *scorer, const FloatImage *picture, const FloatImage *reference,
                    cJSON *report);
/* The same, with the flicker since the previous frame. */
lobecl_status score_frame(Scorer *scorer, const FloatImage *picture, const FloatImage *reference,
                          cJSON *report);
/* Frees the previous frame, so that the next one has no flicker. */
void scorer_forget(Scorer *scorer);

/* The colours of maps, from 0 to 1 at even steps, in sRGB. */
enum { RAMP_STOPS = 6 };
extern const int RAMP[RAMP_STOPS][3];

#endif
