#include "trial.h"

#include "report.h"
#include "setup.h"

#include <stdlib.h>

/* Without --runs, a filter is timed this often, or until this much time has gone. */
enum { USUAL_RUNS = 5, USUAL_TIMING_MS = 60 };

void trial_log(void *user, int32_t level, const char *message)
{
    const bool is_new = !g_quark_try_string(message);
    g_quark_from_string(message);
    if (is_new || level == LOBECL_LOG_DEBUG)
        console_log(user, level == LOBECL_LOG_INFO ? LOBECL_LOG_DEBUG : level, message);
}

/* The scene's description comes after the flags and the position pass, but before the header. */
static bool choose_camera(Trial *trial)
{
    const Arguments *arguments = trial->comparison->arguments;
    const char *path = trial->scene->description;
    const bool has_position = pass_source(trial->frame, "position");
    if (!succeeded(lobecl_job_camera(arguments_job(arguments), trial->frame, &trial->camera)))
        return false;
    if (!path || has_position || argument(arguments, "camera") || argument(arguments, "fov"))
        return true;
    cJSON *root = json_read(path, "a scene's description");
    const char *problem =
        cJSON_HasObjectItem(root, "camera") ? lcl_json_camera(root, &trial->camera) : NULL;
    cJSON_Delete(root);
    return root && (!problem || REFUSE("%s: %s", path, problem));
}

static bool read_reference(Trial *trial)
{
    const Scene *scene = trial->scene;
    double energy;
    if (!image_open(scene->reference, trial_log, &trial->reference_frame) ||
        !image_fit(scene->reference, trial->reference_frame, scene->input, trial->frame) ||
        !image_read(trial->reference_frame, &trial->reference))
        return false;
    const FloatImage *own = &trial->reference;
    return lobecl_measure("energy", own->data, &own->layout, own->data, &own->layout, 1, &energy,
                          NULL, NULL) == LOBECL_OK ||
           REFUSE("%s: %s", scene->reference, lobecl_last_error());
}

bool trial_begin(Comparison *comparison, const Scene *scene, Trial *trial)
{
    *trial = (Trial){.comparison = comparison, .scene = scene};
    if (!succeeded(lobecl_job_open(arguments_job(comparison->arguments), scene->input, -1, 0,
                                   trial_log, NULL, &trial->frame)) ||
        !image_read(trial->frame, &trial->input) || !choose_camera(trial) ||
        (scene->reference && !read_reference(trial)))
        return false;
    const size_t pixels = image_pixels(&trial->input);
    trial->pixels = calloc(pixels, 3 * sizeof(float));
    trial->weights = calloc(pixels, sizeof(float));
    trial->errors = calloc(pixels, sizeof(float));
    trial->result =
        (FloatImage){trial->pixels, lobecl_packed_layout(trial->input.layout.width,
                                                         trial->input.layout.height, 3)};
    return (trial->pixels && trial->weights && trial->errors) || REFUSE("out of memory");
}

static void drop_filter(Trial *trial)
{
    lobecl_filter_destroy(trial->filter);
    trial->filter = NULL;
}

void trial_end(Trial *trial)
{
    drop_filter(trial);
    lobecl_frame_close(trial->frame);
    lobecl_frame_close(trial->reference_frame);
    free(trial->pixels);
    free(trial->weights);
    free(trial->errors);
}

static bool bind_passes(lobecl_frame *frame, lobecl_filter *filter)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(frame, role, &data, &layout)) ||
            !succeeded(lobecl_filter_input(filter, role, data, &layout)))
            return false;
    }
    return true;
}

static bool time_runs(const Trial *trial, cJSON *row)
{
    const int given = trial->comparison->runs;
    double device_ms[MAX_TIMED_RUNS], total_ms[MAX_TIMED_RUNS], spent_ms = 0;
    int count = 0;
    if (!succeeded(lobecl_filter_output(trial->filter, "weight", NULL, NULL)) ||
        !succeeded(lobecl_filter_commit(trial->filter)))
        return false;
    for (; given ? count < given : count < USUAL_RUNS && spent_ms < USUAL_TIMING_MS; count++) {
        const double start = now_ms();
        if (!succeeded(lobecl_filter_run(trial->filter)))
            return false;
        spent_ms += total_ms[count] = now_ms() - start;
        device_ms[count] = lobecl_filter_last_run(trial->filter)->device_ms;
    }
    report_add(row, "device_ms", median_of(device_ms, count));
    report_add(row, "total_ms", median_of(total_ms, count));
    return true;
}

bool trial_run(Trial *trial, const Preset *preset, bool wants_weights, cJSON *row)
{
    Comparison *comparison = trial->comparison;
    const char *name = lcl_json_text(row, "filter");
    console_progress(comparison->steps_done++, comparison->step_count, "%s, %s", trial->scene->name,
                     name);
    drop_filter(trial);
    const lobecl_layout map =
        lobecl_packed_layout(trial->input.layout.width, trial->input.layout.height, 1);
    if (!preset_make_filter(preset, comparison->context, &trial->filter) ||
        !bind_passes(trial->frame, trial->filter) ||
        !bind_camera(comparison->arguments, &trial->camera, trial->filter) ||
        !succeeded(
            lobecl_filter_output(trial->filter, "color", trial->pixels, &trial->result.layout)) ||
        !succeeded(lobecl_filter_output(trial->filter, "weight",
                                        wants_weights ? trial->weights : NULL, &map)))
        return false;
    /* This run also pays for building and allocating. */
    const lobecl_status status = lobecl_filter_run(trial->filter);
    if (status == LOBECL_OK)
        return time_runs(trial, row);
    if (status != LOBECL_ERROR_MISSING_INPUT)
        return REFUSE("%s: %s", name, lobecl_last_error());
    json_add_text(row, "note", lobecl_last_error());
    char *warning = g_strdup_printf("%s is left out for %s: %s", name, trial->scene->name,
                                    lcl_json_text(row, "note"));
    trial_log(NULL, LOBECL_LOG_WARNING, warning);
    g_free(warning);
    drop_filter(trial);
    return true;
}

bool trial_score(const Trial *trial, const FloatImage *picture, cJSON *row)
{
    if (!trial->reference.data)
        return false;
    if (score(picture, &trial->reference, trial->scene->exposure, "flip", trial->errors, row) ==
        LOBECL_OK)
        return true;
    json_add_text(row, "note", lobecl_last_error());
    console_warning("%s of %s is not measured: %s", lcl_json_text(row, "filter"),
                    trial->scene->name, lobecl_last_error());
    return false;
}
