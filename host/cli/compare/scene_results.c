/* Every picture of one scene: scored, and put into the page. */
#include "figure.h"
#include "footprints.h"
#include "page.h"
#include "report.h"

/* Where the page holds the scene's pictures: a list of entries for each frame. */
static cJSON *add_entry(const Trial *trial, const char *name)
{
    cJSON *scenes = trial->comparison->pictures;
    const cJSON *frames = cJSON_GetArrayItem(scenes, cJSON_GetArraySize(scenes) - 1);
    cJSON *entry = add_object(cJSON_GetArrayItem(frames, (int)trial->index));
    json_add_text(entry, "name", name);
    return entry;
}

static bool add_map(const Trial *trial, const float *values, Coding coding, cJSON *entry,
                    const char *key)
{
    const FloatImage map = {
        values, lobecl_packed_layout(trial->result.layout.width, trial->result.layout.height, 1)};
    return page_add(trial->comparison, &map, coding, 1, entry, key);
}

/* Gives its entry, or NULL after an error. */
static cJSON *add_picture(const Trial *trial, const char *name, const FloatImage *picture,
                          bool is_scored)
{
    cJSON *entry = add_entry(trial, name);
    const bool has_flip = is_scored && trial->scorer.metrics & metric_bit("flip");
    const bool done =
        page_add(trial->comparison, picture, CODING_LIGHT, trial->scene->exposure, entry,
                 "light") &&
        (!has_flip || add_map(trial, trial->scorer.map, CODING_SHARE, entry, "flip")) &&
        figure_add(trial, name, picture);
    return done ? entry : NULL;
}

static void warn_of_no_weights(const Trial *trial, const Variant *variant)
{
    size_t alone = 0;
    while (alone < image_pixels(&trial->result) && trial->weights[alone] <= 1)
        alone++;
    if (alone == image_pixels(&trial->result))
        console_warning(
            "%s gives no neighbour any weight in %s: is it NaN or 0, or infinite at the centre?",
            variant->name, trial->scene->name);
}

/* Only the first frame gets footprints, since they take a run of their own. */
static bool show_result(Trial *trial, const Variant *variant, bool is_scored, void *points)
{
    cJSON *entry = add_picture(trial, variant->name, &trial->result, is_scored);
    if (!entry || !trial->has_weights)
        return entry;
    if (variant->source && !trial->index)
        warn_of_no_weights(trial, variant);
    trial->comparison->finds_footprints = true;
    const bool done = add_map(trial, trial->weights, CODING_WEIGHT, entry, "weights") &&
                      (trial->index || footprints_add(trial, points, entry));
    trial->comparison->finds_footprints = false;
    return done;
}

/* Another tool's pictures, or the input if `pattern` is NULL. */
static bool add_given(Trial *trial, const char *name, const char *pattern)
{
    cJSON *row =
        results_add_row(trial->comparison, trial->scene, name, pattern ? "other" : "input", NULL);
    if (pattern)
        json_add_text(row, "file", pattern);
    bool done = true;
    for (guint i = 0; done && i < trial->scene->numbers->len; i++) {
        lobecl_frame *frame = NULL;
        FloatImage picture;
        done = trial_seek(trial, i) &&
               (pattern ? render_open_picture(&trial->render, pattern, &frame) &&
                              image_read(frame, &picture)
                        : trial_input(trial, &picture)) &&
               add_picture(trial, name, &picture,
                           trial_score(trial, &picture, row, trial_figures(trial, row)));
        lobecl_frame_close(frame);
    }
    trial_finish_row(row);
    return done;
}

static bool add_references(Trial *trial)
{
    bool done = true;
    for (guint i = 0; done && i < trial->scene->numbers->len; i++)
        done = trial_seek(trial, i) && (!trial->reference.data ||
                                        add_picture(trial, "reference", &trial->reference, false));
    return done;
}

static void record_passes(const lobecl_frame *frame, bool only_guides, cJSON *passes)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(frame, i)); i++)
        if (!only_guides || is_guide_role(pass->role))
            json_add_text(passes, pass->role, pass->source);
}

static void record(const Trial *trial, const Points *points)
{
    const Scene *scene = trial->scene;
    cJSON *item = add_object(results_list(trial->comparison, "scenes"));
    json_add_text(item, "name", scene->name);
    json_add_text(item, "set", scene->set);
    json_add_text(item, "input", scene->input);
    json_add_text(item, "reference", scene->reference);
    cJSON_AddNumberToObject(item, "width", scene->window.width);
    cJSON_AddNumberToObject(item, "height", scene->window.height);
    cJSON_AddNumberToObject(item, "exposure", scene->exposure);
    record_passes(trial->render.noisy, false, cJSON_AddObjectToObject(item, "passes"));
    if (scene->guide) {
        json_add_text(item, "guide", scene->guide);
        record_passes(trial->render.guide, true, cJSON_AddObjectToObject(item, "guide_passes"));
    }
    if (trial->render.number != STILL)
        cJSON_AddItemToObject(
            item, "frames",
            cJSON_CreateIntArray(&FRAME_AT(scene->numbers, 0), (int)scene->numbers->len));
    cJSON *pixels = cJSON_AddArrayToObject(item, "pixels");
    for (int i = 0; i < points->count; i++)
        cJSON_AddItemToArray(
            pixels, cJSON_CreateIntArray((const int[]){points->at[i].x, points->at[i].y}, 2));
}

static bool fill(Trial *trial, const cJSON *frames)
{
    Comparison *comparison = trial->comparison;
    const Scene *scene = trial->scene;
    Points points;
    if (!footprints_choose(trial, &points))
        return false;
    record(trial, &points);
    bool done = add_given(trial, "input", NULL) &&
                page_add_view(comparison, trial->render.noisy, frames->child->child);
    for (guint i = 0; done && i < comparison->variants->len; i++) {
        const Variant *variant = VARIANT_AT(comparison, i);
        cJSON *row = results_add_row(comparison, scene, variant->name, "filter", &variant->preset);
        done = trial_run(trial, variant, &variant->preset, row, show_result, &points);
    }
    for (guint i = 0; done && i < comparison->other_names->len; i++)
        done = add_given(trial, comparison->other_names->pdata[i], scene->others->pdata[i]);
    return done && (!scene->reference || add_references(trial));
}

bool scene_results_add(Comparison *comparison, const Scene *scene)
{
    cJSON *frames = cJSON_CreateArray();
    cJSON_AddItemToArray(comparison->pictures, frames);
    for (guint i = 0; i < scene->numbers->len; i++)
        cJSON_AddItemToArray(frames, cJSON_CreateArray());
    Trial trial;
    const bool done =
        trial_begin(comparison, scene, comparison->metrics, &trial) && fill(&trial, frames);
    trial_end(&trial);
    return done;
}
