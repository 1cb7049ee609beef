/* Every combination of the swept values, for each variant that has any of their options. */
#include "trial.h"

#include "report.h"

#include <math.h>
#include <string.h>

enum { MAX_SETTINGS = 10000 };

typedef struct Setting {
    Preset preset;
    GPtrArray *rows; /* one for each scene */
} Setting;

typedef struct Sweep {
    guint variant;
    cJSON *axes; /* the values of each of its options, as text */
    GArray *settings;
} Sweep;

struct Sweeps {
    const lobecl_metric_info *judge;
    MetricSet metrics;
    GArray *list;
};

static void release_setting(void *item)
{
    Setting *setting = item;
    preset_release(&setting->preset);
    g_ptr_array_unref(setting->rows);
}

static void release_sweep(void *item)
{
    Sweep *sweep = item;
    cJSON_Delete(sweep->axes);
    g_array_unref(sweep->settings);
}

void sweeps_release(Sweeps *sweeps)
{
    if (sweeps)
        g_array_unref(sweeps->list);
    g_free(sweeps);
}

/* In "beta=1,2,kappa=10,100", each = starts an option. */
static bool parse_axes(const char *text, cJSON *axes)
{
    char **items = g_strsplit(text, ",", -1);
    cJSON *axis = NULL;
    bool done = *items || REFUSE("sweep: expected NAME=VALUE,VALUE,...");
    for (char **item = items; done && *item; item++) {
        char *equals = strchr(*item, '=');
        if (equals) {
            *equals = '\0';
            g_strdelimit(*item, "_", '-');
            done = !cJSON_GetObjectItemCaseSensitive(axes, g_strstrip(*item)) ||
                   REFUSE("sweep: %s is given twice", *item);
            axis = cJSON_AddArrayToObject(axes, *item);
        }
        done = done && (axis || REFUSE("sweep: expected NAME=VALUE,VALUE,..., not '%s'", text));
        if (done)
            cJSON_AddItemToArray(axis, cJSON_CreateString(g_strstrip(equals ? equals + 1 : *item)));
    }
    g_strfreev(items);
    return done;
}

/* The last option changes fastest. */
static bool add_settings(const Comparison *comparison, Sweep *sweep, const cJSON *axis,
                         Preset *preset)
{
    if (!axis) {
        const Setting setting = {preset_copy(preset), g_ptr_array_new()};
        g_array_append_val(sweep->settings, setting);
        return variant_check(comparison, preset);
    }
    const cJSON *value;
    cJSON_ArrayForEach (value, axis) {
        preset_set(preset, axis->string, value->valuestring);
        if (!add_settings(comparison, sweep, axis->next, preset))
            return false;
    }
    return true;
}

static bool add_sweep(Comparison *comparison, Sweeps *sweeps, guint index, const cJSON *axes)
{
    const Variant *variant = VARIANT_AT(comparison, index);
    Sweep sweep = {index, cJSON_CreateObject(), g_array_new(false, false, sizeof(Setting))};
    g_array_set_clear_func(sweep.settings, release_setting);
    double count = 1;
    const cJSON *axis;
    cJSON_ArrayForEach (axis, axes) {
        if (variant_fixes(variant, axis->string) ||
            !variant_takes(comparison, &variant->preset, axis->string))
            continue;
        cJSON_AddItemToObject(sweep.axes, axis->string, cJSON_Duplicate(axis, true));
        count *= cJSON_GetArraySize(axis);
    }
    if (!sweep.axes->child) {
        release_sweep(&sweep);
        return true;
    }
    g_array_append_val(sweeps->list, sweep);
    if (count > MAX_SETTINGS)
        return REFUSE("sweep: %s would have %.0f settings, and the limit is %d", variant->name,
                      count, MAX_SETTINGS);
    comparison->step_count += ((size_t)count + 1) * comparison->frame_count;
    Preset preset = preset_copy(&variant->preset);
    const bool done = add_settings(comparison, &sweep, sweep.axes->child, &preset);
    preset_release(&preset);
    return done;
}

static bool is_swept(const Sweeps *sweeps, const char *key)
{
    for (guint i = 0; i < sweeps->list->len; i++)
        if (cJSON_GetObjectItemCaseSensitive(g_array_index(sweeps->list, Sweep, i).axes, key))
            return true;
    return REFUSE("sweep: none of the filters has an option '%s' that is open", key);
}

/* HDR-FLIP would slow a sweep greatly, so settings get it only if it is their judge. */
static bool choose_metrics(Comparison *comparison, Sweeps *sweeps)
{
    const MetricSet judge = metric_bit(sweeps->judge->name);
    sweeps->metrics = (comparison->metrics & ~metric_bit("hdrflip")) | judge;
    comparison->metrics |= judge;
    return judge != metric_bit("flicker") || comparison->frame_count > comparison->scenes->len ||
           REFUSE("best-by: flicker needs a sequence, such as shot.####.exr");
}

bool sweeps_plan(Comparison *comparison, Sweeps **out)
{
    const char *text = argument(comparison->arguments, "sweep"),
               *judge = argument(comparison->arguments, "best-by");
    Sweeps *sweeps = *out = g_new0(Sweeps, 1);
    sweeps->list = g_array_new(false, false, sizeof(Sweep));
    g_array_set_clear_func(sweeps->list, release_sweep);
    if (!text)
        return !judge || REFUSE("--best-by is for --sweep");
    for (guint i = 0; i < comparison->scenes->len; i++)
        if (!SCENE_AT(comparison, i)->reference)
            return REFUSE("a sweep needs a reference to find the best setting, and %s has none",
                          SCENE_AT(comparison, i)->name);
    cJSON *axes = cJSON_CreateObject();
    sweeps->judge = metric_named("best-by", judge ? judge : "psnr");
    bool done = sweeps->judge && choose_metrics(comparison, sweeps) && parse_axes(text, axes);
    for (guint i = 0; done && i < comparison->variants->len; i++)
        done = add_sweep(comparison, sweeps, i, axes);
    const cJSON *axis;
    cJSON_ArrayForEach (axis, axes)
        done = done && is_swept(sweeps, axis->string);
    cJSON_Delete(axes);
    return done;
}

static bool run_on_scene(Comparison *comparison, const Sweeps *sweeps, const Scene *scene)
{
    Trial trial;
    bool done = trial_begin(comparison, scene, sweeps->metrics, &trial);
    for (guint i = 0; done && i < sweeps->list->len; i++) {
        const Sweep *sweep = &g_array_index(sweeps->list, Sweep, i);
        const Variant *variant = VARIANT_AT(comparison, sweep->variant);
        for (guint k = 0; done && k < sweep->settings->len; k++) {
            const Setting *setting = &g_array_index(sweep->settings, Setting, k);
            cJSON *row =
                results_add_row(comparison, scene, variant->name, "sweep", &setting->preset);
            g_ptr_array_add(setting->rows, row);
            done = trial_run(&trial, variant, &setting->preset, row, NULL, NULL);
        }
    }
    trial_end(&trial);
    return done;
}

static bool write_preset(Comparison *comparison, const char *name, const Preset *preset)
{
    FILE *stream = output_file_open(comparison, name);
    char *text = stream ? preset_text(preset) : NULL;
    if (text)
        fprintf(stream, "%s\n", text);
    cJSON_free(text);
    return stream != NULL;
}

/* How well a setting did. One that ran on fewer scenes cannot be compared, and is worse. */
typedef struct SettingScore {
    const Preset *preset; /* NULL if it was never measured */
    double scenes, gap;   /* to the ideal */
} SettingScore;

static bool is_ahead(SettingScore a, SettingScore b)
{
    return isfinite(a.gap) && a.preset &&
           (!b.preset || a.scenes > b.scenes || (a.scenes == b.scenes && a.gap < b.gap));
}

static void warn_of_ends(const char *name, const Sweep *sweep, const Preset *best)
{
    const cJSON *axis, *value;
    cJSON_ArrayForEach (axis, sweep->axes) {
        const char *chosen = lcl_json_text(best->options, axis->string);
        int below = 0, above = 0;
        cJSON_ArrayForEach (value, axis) {
            below += g_ascii_strtod(value->valuestring, NULL) < g_ascii_strtod(chosen, NULL);
            above += g_ascii_strtod(value->valuestring, NULL) > g_ascii_strtod(chosen, NULL);
        }
        if (!below != !above)
            console_info("%s is best at the end of the sweep, %s=%s: try %s values", name,
                         axis->string, chosen, below ? "higher" : "lower");
    }
}

static SettingScore summarise(Comparison *comparison, const lobecl_metric_info *judge,
                              const Sweep *sweep, cJSON *report)
{
    json_add_text(report, "filter", VARIANT_AT(comparison, sweep->variant)->name);
    cJSON_AddStringToObject(report, "best_by", judge->name);
    cJSON *points = cJSON_AddArrayToObject(report, "settings");
    SettingScore best = {0};
    for (guint i = 0; i < sweep->settings->len; i++) {
        const Setting *setting = &g_array_index(sweep->settings, Setting, i);
        cJSON *point = add_object(points), *values = cJSON_AddObjectToObject(point, "options");
        const cJSON *axis;
        cJSON_ArrayForEach (axis, sweep->axes)
            cJSON_AddItemToObject(
                values, axis->string,
                json_option_value(axis->string,
                                  lcl_json_text(setting->preset.options, axis->string)));
        results_average(setting->rows, point);
        const SettingScore setting_score = {&setting->preset, report_number(point, "scenes"),
                                            fabs(report_number(point, judge->name) - judge->ideal)};
        if (!is_ahead(setting_score, best))
            continue;
        best = setting_score;
        cJSON_DeleteItemFromObject(report, "best");
        cJSON_AddItemToObject(report, "best", cJSON_Duplicate(point, true));
    }
    if (best.preset) {
        warn_of_ends(lcl_json_text(report, "filter"), sweep, best.preset);
        variant_add_tuned(comparison, sweep->variant, best.preset, sweep->axes);
    }
    return best;
}

bool sweeps_run(Comparison *comparison, Sweeps *sweeps)
{
    const guint count = sweeps->list->len;
    for (guint i = 0; count && i < comparison->scenes->len; i++)
        if (!run_on_scene(comparison, sweeps, SCENE_AT(comparison, i)))
            return false;
    SettingScore winner = {0};
    for (guint i = 0; i < count; i++) {
        cJSON *report = add_object(results_list(comparison, "sweeps"));
        const SettingScore best =
            summarise(comparison, sweeps->judge, &g_array_index(sweeps->list, Sweep, i), report);
        if (!best.preset)
            continue;
        if (is_ahead(best, winner))
            winner = best;
        char name[64] = "preset.json";
        if (count > 1)
            snprintf(name, sizeof name, "preset-%u-%s.json", i + 1, best.preset->filter);
        cJSON_AddStringToObject(report, "preset", name);
        if (count > 1 && !write_preset(comparison, name, best.preset))
            return false;
    }
    return !winner.preset || write_preset(comparison, "preset.json", winner.preset);
}
