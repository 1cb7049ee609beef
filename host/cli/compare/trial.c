#include "trial.h"

#include "enlarge.h"
#include "messages.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

/* Without --runs, a filter is timed this often, or until this much time has gone. */
enum { USUAL_RUNS = 5, USUAL_TIMING_MS = 60 };

static bool read_reference(Trial *trial)
{
    const char *pattern = trial->scene->reference;
    if (!pattern || frame_is_missing(pattern, trial->render.number))
        return true;
    if (!render_open_picture(&trial->render, pattern, &trial->reference_frame) ||
        !image_read(trial->reference_frame, &trial->reference))
        return false;
    const FloatImage *own = &trial->reference;
    char path[PATH_BYTES];
    double energy;
    return lobecl_measure("energy", own->data, &own->layout, own->data, &own->layout, 1, &energy,
                          NULL, NULL) == LOBECL_OK ||
           REFUSE("%s: %s", frame_file(pattern, trial->render.number, path), lobecl_last_error());
}

static void close_frame(Trial *trial)
{
    render_close(&trial->render);
    g_clear_pointer(&trial->reference_frame, lobecl_frame_close);
    trial->reference.data = NULL;
}

bool trial_seek(Trial *trial, guint index)
{
    if (trial->render.noisy && trial->index == index)
        return true;
    close_frame(trial);
    trial->index = index;
    return render_open(trial->comparison, trial->scene, FRAME_AT(trial->scene->numbers, index),
                       log_once, &trial->render) &&
           read_reference(trial);
}

bool trial_begin(Comparison *comparison, const Scene *scene, MetricSet metrics, Trial *trial)
{
    const uint32_t width = (uint32_t)scene->window.width, height = (uint32_t)scene->window.height;
    const size_t pixels = (size_t)width * height;
    *trial = (Trial){.comparison = comparison,
                     .scene = scene,
                     .pixels = calloc(pixels, 3 * sizeof(float)),
                     .weights = calloc(pixels, sizeof(float)),
                     .scorer = {.metrics = metrics,
                                .exposure = scene->exposure,
                                .mapped_metric = "flip",
                                .map = calloc(pixels, sizeof(float))}};
    trial->result = (FloatImage){trial->pixels, lobecl_packed_layout(width, height, 3)};
    if (!trial->pixels || !trial->weights || !trial->scorer.map)
        return REFUSE("out of memory");
    return trial_seek(trial, 0);
}

void trial_end(Trial *trial)
{
    close_frame(trial);
    scorer_forget(&trial->scorer);
    free(trial->pixels);
    free(trial->weights);
    free(trial->scorer.map);
}

bool trial_input(const Trial *trial, FloatImage *picture)
{
    if (!image_read(trial->render.noisy, picture))
        return false;
    if (!trial->render.guide)
        return true;
    const FloatImage small = *picture;
    *picture = trial->result;
    return enlarge(&small, NULL, trial->pixels, &picture->layout);
}

cJSON *trial_figures(const Trial *trial, cJSON *row)
{
    return trial->render.number == STILL ? row : report_add_frame(row, trial->render.number);
}

bool trial_score(Trial *trial, const FloatImage *picture, cJSON *row, cJSON *figures)
{
    if (!trial->index || !trial->reference.data)
        scorer_forget(&trial->scorer);
    if (!trial->reference.data)
        return false;
    const lobecl_status status =
        trial->render.number == STILL
            ? score(&trial->scorer, picture, &trial->reference, figures)
            : score_frame(&trial->scorer, picture, &trial->reference, figures);
    if (status != LOBECL_OK && !cJSON_HasObjectItem(row, "note")) {
        json_add_text(row, "note", lobecl_last_error());
        console_warning("%s of %s is not measured: %s", lcl_json_text(row, "filter"),
                        trial->scene->name, lobecl_last_error());
    }
    return status == LOBECL_OK;
}

void trial_finish_row(cJSON *row)
{
    if (!cJSON_HasObjectItem(row, "note"))
        report_average_frames(row);
}

/* As in `denoise`, neighbours count whether or not they are among the frames that are compared. */
static Outcome remember_neighbours(Trial *trial, const char *name)
{
    const int own = trial->render.number, radius = preset_temporal_radius(trial->runner.preset);
    Outcome outcome = RUN_DONE;
    for (int number = MAX(trial->next_neighbour, own - radius);
         outcome == RUN_DONE && number <= own + radius; number++) {
        if (frame_is_missing(trial->scene->input, number))
            continue;
        Render render;
        outcome = render_open(trial->comparison, trial->scene, number, log_once, &render) &&
                          runner_bind(&trial->runner, &render, trial->pixels)
                      ? runner_remember(&trial->runner, name, number)
                      : RUN_FAILED;
        render_close(&render);
    }
    trial->next_neighbour = own + radius + 1;
    return outcome;
}

/* This run pays for building and allocating, and leaves any weights. */
static Outcome run_untimed(const Trial *trial, const char *name, int number)
{
    lobecl_filter *filter = trial->runner.filter;
    const lobecl_layout map =
        lobecl_packed_layout(trial->result.layout.width, trial->result.layout.height, 1);
    if (!runner_bind(&trial->runner, &trial->render, trial->pixels) ||
        (trial->has_weights &&
         !succeeded(lobecl_filter_output(filter, "weight", trial->weights, &map))))
        return RUN_FAILED;
    double device_ms;
    const Outcome outcome = runner_run(&trial->runner, name, number, &device_ms);
    if (outcome != RUN_DONE || !trial->has_weights)
        return outcome;
    return succeeded(lobecl_filter_output(filter, "weight", NULL, NULL)) &&
                   succeeded(lobecl_filter_commit(filter))
               ? RUN_DONE
               : RUN_FAILED;
}

/* A frame that is run again is also remembered again, so a temporal time is a frame's whole cost.
 */
static Outcome time_runs(const Trial *trial, const char *name, int number, cJSON *figures)
{
    const int given = trial->comparison->runs;
    double device_ms[MAX_TIMED_RUNS], total_ms[MAX_TIMED_RUNS], spent_ms = 0;
    int count = 0;
    for (; given ? count < given : count < USUAL_RUNS && spent_ms < USUAL_TIMING_MS; count++) {
        const double start = now_ms();
        const Outcome outcome = runner_run(&trial->runner, name, number, &device_ms[count]);
        if (outcome != RUN_DONE)
            return outcome;
        spent_ms += total_ms[count] = now_ms() - start;
    }
    report_add(figures, "device_ms", median_of(device_ms, count));
    report_add(figures, "total_ms", median_of(total_ms, count));
    return RUN_DONE;
}

/* For a denoiser that does not upsample. It too gets the large albedo's detail, or the comparison
 * would say more about the guides than about the filters. */
static bool enlarge_result(const Trial *trial)
{
    const Render *render = &trial->render;
    const lobecl_frame_info *size = lobecl_frame_describe(render->noisy);
    const FloatImage small = {trial->pixels, lobecl_packed_layout(size->width, size->height, 3)};
    Albedos albedos;
    return succeeded(lobecl_frame_read(render->noisy, "albedo", &albedos.small.data,
                                       &albedos.small.layout)) &&
           succeeded(lobecl_frame_read(render->guide, "albedo", &albedos.large.data,
                                       &albedos.large.layout)) &&
           enlarge(&small, albedos.small.data && albedos.large.data ? &albedos : NULL,
                   trial->pixels, &trial->result.layout);
}

/* Leaves the result, and adds the times. */
static Outcome run_frame(Trial *trial, const Variant *variant, cJSON *figures)
{
    const int number = variant->is_temporal ? trial->render.number : STILL;
    Outcome outcome = variant->is_temporal ? remember_neighbours(trial, variant->name) : RUN_DONE;
    if (outcome == RUN_DONE)
        outcome = run_untimed(trial, variant->name, number);
    if (outcome == RUN_DONE)
        outcome = time_runs(trial, variant->name, number, figures);
    if (outcome != RUN_DONE || !trial->runner.oidn || !trial->render.guide)
        return outcome;
    return enlarge_result(trial) ? RUN_DONE : RUN_FAILED;
}

static void leave_out(const Trial *trial, const char *name, cJSON *row)
{
    cJSON_DeleteItemFromObject(row, "note");
    json_add_text(row, "note", lobecl_last_error());
    char *warning = g_strdup_printf("%s is left out for %s: %s", name, trial->scene->name,
                                    lcl_json_text(row, "note"));
    log_once(NULL, LOBECL_LOG_WARNING, warning);
    g_free(warning);
}

bool trial_run(Trial *trial, const Variant *variant, const Preset *preset, cJSON *row,
               ShowResult show, void *user)
{
    Comparison *comparison = trial->comparison;
    Outcome outcome = runner_create(comparison, preset, &trial->runner) ? RUN_DONE : RUN_FAILED;
    trial->next_neighbour = 0;
    trial->has_weights = show && trial->runner.filter && !variant->is_temporal;
    for (guint i = 0; outcome == RUN_DONE && i < trial->scene->numbers->len; i++) {
        console_progress(comparison->steps_done++, comparison->step_count, "%s, %s",
                         trial->scene->name, variant->name);
        cJSON *figures = trial_seek(trial, i) ? trial_figures(trial, row) : NULL;
        comparison->running_row = row;
        outcome = figures ? run_frame(trial, variant, figures) : RUN_FAILED;
        comparison->running_row = NULL;
        const bool is_scored =
            outcome == RUN_DONE && trial_score(trial, &trial->result, row, figures);
        if (outcome == RUN_DONE && show && !show(trial, variant, is_scored, user))
            outcome = RUN_FAILED;
    }
    if (outcome == RUN_LACKS_PASS)
        leave_out(trial, variant->name, row);
    runner_release(&trial->runner);
    trial_finish_row(row);
    return outcome != RUN_FAILED && variant_is_unchanged(variant);
}
