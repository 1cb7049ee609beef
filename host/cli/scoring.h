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

/* `place` is FILE or FILE:LAYER. The caller closes the frame, also after a failure. */
bool image_open(const char *place, lobecl_log_fn log, lobecl_frame **frame);
bool image_read(lobecl_frame *frame, FloatImage *picture);
/* Crops the frame to the other's pixels if it shows the same picture and has them all, and refuses
 * it unless their sizes then agree. */
bool image_fit(const char *name, lobecl_frame *frame, const char *other_name,
               const lobecl_frame *other);

/* NULL, after an error, for a name that no metric has. */
const lobecl_metric_info *metric_named(const char *flag, const char *name);

/* Adds every metric to the report. `map`, if not NULL, gets the errors of the one named. */
lobecl_status score(const FloatImage *picture, const FloatImage *reference, double exposure,
                    const char *mapped_metric, float *map, cJSON *report);

/* The colours of maps, from 0 to 1 at even steps, in sRGB. */
enum { RAMP_STOPS = 6 };
extern const int RAMP[RAMP_STOPS][3];

#endif
