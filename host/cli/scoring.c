#include "scoring.h"

#include <glib.h>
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

const lobecl_metric_info *metric_at(size_t index)
{
    static const lobecl_metric_info FLICKER = {
        "flicker", "change from frame to frame that the reference does not have", 0};
    if (lobecl_metric_at(index))
        return lobecl_metric_at(index);
    return lobecl_metric_at(index - 1) ? &FLICKER : NULL;
}

const lobecl_metric_info *metric_named(const char *flag, const char *name)
{
    const lobecl_metric_info *metric;
    for (size_t i = 0; (metric = metric_at(i)); i++)
        if (strcmp(metric->name, name) == 0)
            return metric;
    console_error("%s: expected psnr, ssim, relmse, flip, energy, hdrflip or flicker, not '%s'",
                  flag, name);
    return NULL;
}

MetricSet metric_bit(const char *name)
{
    for (size_t i = 0; metric_at(i); i++)
        if (strcmp(metric_at(i)->name, name) == 0)
            return 1U << i;
    return 0;
}

bool metrics_choose(const Arguments *arguments, MetricSet *metrics)
{
    const char *list = argument(arguments, "metrics");
    *metrics = list ? 0 : ~0U;
    char **names = g_strsplit(list ? list : "", ",", -1);
    bool done = !list || *names || REFUSE("metrics: expected a list of names");
    for (char **name = names; done && *name; name++) {
        done = metric_named("metrics", g_strstrip(*name));
        *metrics |= metric_bit(*name);
    }
    g_strfreev(names);
    return done;
}

lobecl_status score(const Scorer *scorer, const FloatImage *picture, const FloatImage *reference,
                    cJSON *report)
{
    const lobecl_layout map_layout =
        lobecl_packed_layout(picture->layout.width, picture->layout.height, 1);
    const lobecl_metric_info *metric;
    for (size_t i = 0; (metric = lobecl_metric_at(i)); i++) {
        if (!(scorer->metrics & metric_bit(metric->name)))
            continue;
        double value;
        float *map = strcmp(metric->name, scorer->mapped_metric) == 0 ? scorer->map : NULL;
        const lobecl_status status =
            lobecl_measure(metric->name, picture->data, &picture->layout, reference->data,
                           &reference->layout, scorer->exposure, &value, map, &map_layout);
        if (status != LOBECL_OK)
            return status;
        cJSON_AddNumberToObject(report, metric->name, value);
    }
    return LOBECL_OK;
}

static bool have_one_shape(const lobecl_layout *a, const lobecl_layout *b)
{
    return a->width == b->width && a->height == b->height && a->channels == b->channels;
}

lobecl_status score_frame(Scorer *scorer, const FloatImage *picture, const FloatImage *reference,
                          cJSON *report)
{
    lobecl_status status = score(scorer, picture, reference, report);
    if (status == LOBECL_OK && scorer->previous[0] &&
        have_one_shape(&scorer->previous_layouts[0], &picture->layout) &&
        have_one_shape(&scorer->previous_layouts[1], &reference->layout)) {
        double value;
        status = lobecl_measure_flicker(scorer->previous[0], picture->data, &picture->layout,
                                        scorer->previous[1], reference->data, &reference->layout,
                                        scorer->exposure, &value);
        if (status == LOBECL_OK)
            cJSON_AddNumberToObject(report, "flicker", value);
    }
    scorer_forget(scorer);
    for (int i = 0; i < 2 && status == LOBECL_OK && scorer->metrics & metric_bit("flicker"); i++) {
        const FloatImage *image = i ? reference : picture;
        scorer->previous_layouts[i] = image->layout;
        scorer->previous[i] =
            g_memdup2(image->data, image_pixels(image) * image->layout.channels * sizeof(float));
    }
    return status;
}

void scorer_forget(Scorer *scorer)
{
    g_clear_pointer(&scorer->previous[0], g_free);
    g_clear_pointer(&scorer->previous[1], g_free);
}
