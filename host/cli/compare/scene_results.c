/* Every picture of one scene: scored, and put into the page. */
#include "footprints.h"
#include "page.h"
#include "report.h"

static cJSON *add_entry(cJSON *entries, const char *name)
{
    cJSON *entry = add_object(entries);
    json_add_text(entry, "name", name);
    return entry;
}

static bool add_map(const Trial *trial, const float *values, Coding coding, cJSON *entry,
                    const char *key)
{
    const FloatImage map = {
        values, lobecl_packed_layout(trial->input.layout.width, trial->input.layout.height, 1)};
    return page_add(trial->comparison, &map, coding, 1, entry, key);
}

static bool add_picture(const Trial *trial, const FloatImage *picture, cJSON *row, cJSON *entry)
{
    return page_add(trial->comparison, picture, CODING_LIGHT, trial->scene->exposure, entry,
                    "light") &&
           (!row || !trial_score(trial, picture, row) ||
            add_map(trial, trial->errors, CODING_SHARE, entry, "flip"));
}

static bool add_variant(Trial *trial, const Variant *variant, const Points *points, cJSON *entries)
{
    cJSON *row =
        results_add_row(trial->comparison, trial->scene, variant->name, "filter", &variant->preset);
    if (!trial_run(trial, &variant->preset, true, row) || !variant_is_unchanged(variant))
        return false;
    if (!trial->filter)
        return true;
    size_t alone = 0;
    while (variant->source && alone < image_pixels(&trial->input) && trial->weights[alone] <= 1)
        alone++;
    if (alone == image_pixels(&trial->input))
        console_warning(
            "%s gives no neighbour any weight in %s: is it NaN or 0, or infinite at the centre?",
            variant->name, trial->scene->name);
    cJSON *entry = add_entry(entries, variant->name);
    return add_picture(trial, &trial->result, row, entry) &&
           add_map(trial, trial->weights, CODING_WEIGHT, entry, "weights") &&
           footprints_add(trial, points, entry);
}

static bool add_other(const Trial *trial, guint index, cJSON *entries)
{
    const char *name = trial->comparison->other_names->pdata[index],
               *file = trial->scene->others->pdata[index];
    cJSON *row = results_add_row(trial->comparison, trial->scene, name, "other", NULL);
    json_add_text(row, "file", file);
    lobecl_frame *frame = NULL;
    FloatImage picture;
    const bool done = image_open(file, trial_log, &frame) &&
                      image_fit(file, frame, trial->scene->input, trial->frame) &&
                      image_read(frame, &picture) &&
                      add_picture(trial, &picture, row, add_entry(entries, name));
    lobecl_frame_close(frame);
    return done;
}

static void record(const Trial *trial, const Points *points)
{
    const Scene *scene = trial->scene;
    cJSON *item = add_object(results_list(trial->comparison, "scenes"));
    json_add_text(item, "name", scene->name);
    json_add_text(item, "set", scene->set);
    json_add_text(item, "input", scene->input);
    json_add_text(item, "reference", scene->reference);
    cJSON_AddNumberToObject(item, "width", trial->input.layout.width);
    cJSON_AddNumberToObject(item, "height", trial->input.layout.height);
    cJSON_AddNumberToObject(item, "exposure", scene->exposure);
    cJSON *passes = cJSON_AddObjectToObject(item, "passes");
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(trial->frame, i)); i++)
        json_add_text(passes, pass->role, pass->source);
    cJSON *pixels = cJSON_AddArrayToObject(item, "pixels");
    for (int i = 0; i < points->count; i++)
        cJSON_AddItemToArray(
            pixels, cJSON_CreateIntArray((const int[]){points->at[i].x, points->at[i].y}, 2));
}

static bool fill(Trial *trial, cJSON *entries)
{
    Comparison *comparison = trial->comparison;
    Points points;
    if (!footprints_choose(trial, &points) ||
        !add_picture(trial, &trial->input,
                     results_add_row(comparison, trial->scene, "input", "input", NULL),
                     add_entry(entries, "input")) ||
        !page_add_view(comparison, trial->frame, entries->child))
        return false;
    record(trial, &points);
    for (guint i = 0; i < comparison->variants->len; i++)
        if (!add_variant(trial, VARIANT_AT(comparison, i), &points, entries))
            return false;
    for (guint i = 0; i < comparison->other_names->len; i++)
        if (!add_other(trial, i, entries))
            return false;
    return !trial->reference.data ||
           add_picture(trial, &trial->reference, NULL, add_entry(entries, "reference"));
}

bool scene_results_add(Comparison *comparison, const Scene *scene)
{
    cJSON *entries = cJSON_CreateArray();
    cJSON_AddItemToArray(comparison->pictures, entries);
    Trial trial;
    const bool done = trial_begin(comparison, scene, &trial) && fill(&trial, entries);
    trial_end(&trial);
    return done;
}
