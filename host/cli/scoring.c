#include "scoring.h"

#include <string.h>

const int RAMP[RAMP_STOPS][3] = {{0, 0, 6},     {52, 18, 104},  {136, 38, 122},
                                 {220, 74, 84}, {252, 158, 66}, {252, 250, 196}};

bool image_open(const char *place, lobecl_log_fn log, lobecl_frame **frame)
{
    return succeeded(lobecl_job_open(NULL, place, -1, 0, log, NULL, frame));
}

bool image_read(lobecl_frame *frame, FloatImage *picture)
{
    return succeeded(lobecl_frame_read(frame, "color", &picture->data, &picture->layout));
}

static bool holds(const lobecl_window *outer, const lobecl_window *inner)
{
    return inner->x >= outer->x && inner->y >= outer->y &&
           (int64_t)inner->x + inner->width <= (int64_t)outer->x + outer->width &&
           (int64_t)inner->y + inner->height <= (int64_t)outer->y + outer->height;
}

bool image_fit(const char *name, lobecl_frame *frame, const char *other_name,
               const lobecl_frame *other)
{
    const lobecl_windows own = lobecl_frame_describe(frame)->windows,
                         wanted = lobecl_frame_describe(other)->windows;
    const bool is_same_picture = memcmp(&own.display, &wanted.display, sizeof own.display) == 0;
    /* Within the display window, what a file leaves out is black. */
    if (is_same_picture && (holds(&own.data, &wanted.data) || holds(&own.display, &wanted.data)))
        return succeeded(lobecl_frame_set_window(frame, &wanted.data));
    return (own.data.width == wanted.data.width && own.data.height == wanted.data.height) ||
           REFUSE("%s is %dx%d, but %s is %dx%d", name, own.data.width, own.data.height, other_name,
                  wanted.data.width, wanted.data.height);
}

const lobecl_metric_info *metric_named(const char *flag, const char *name)
{
    const lobecl_metric_info *metric;
    for (size_t i = 0; (metric = lobecl_metric_at(i)); i++)
        if (strcmp(metric->name, name) == 0)
            return metric;
    console_error("%s: expected psnr, ssim, relmse, flip or energy, not '%s'", flag, name);
    return NULL;
}

lobecl_status score(const FloatImage *picture, const FloatImage *reference, double exposure,
                    const char *mapped_metric, float *map, cJSON *report)
{
    const lobecl_layout map_layout =
        lobecl_packed_layout(picture->layout.width, picture->layout.height, 1);
    const lobecl_metric_info *metric;
    for (size_t i = 0; (metric = lobecl_metric_at(i)); i++) {
        double value;
        const lobecl_status status = lobecl_measure(
            metric->name, picture->data, &picture->layout, reference->data, &reference->layout,
            exposure, &value, map && strcmp(metric->name, mapped_metric) == 0 ? map : NULL,
            &map_layout);
        if (status != LOBECL_OK)
            return status;
        cJSON_AddNumberToObject(report, metric->name, value);
    }
    return LOBECL_OK;
}
