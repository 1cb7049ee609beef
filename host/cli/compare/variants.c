/* The filters to compare, each with its options. */
#include "runner.h"

#include "report.h"

#include <string.h>

void variant_release(void *item)
{
    Variant *variant = item;
    g_free(variant->name);
    g_free(variant->item);
    g_free(variant->source);
    preset_release(&variant->preset);
}

bool variant_takes(const Comparison *comparison, const Preset *preset, const char *key)
{
    Runner runner;
    const lobecl_option_info *option;
    bool takes = false;
    if (runner_create(comparison, preset, &runner)) {
        for (size_t i = 0; (option = runner_option_at(&runner, i)); i++) {
            char *own = preset_key(option->key);
            takes |= strcmp(own, key) == 0;
            g_free(own);
        }
    }
    runner_release(&runner);
    return takes;
}

/* Whether the item begins with a quality, which stands for `auto` at that quality. */
static bool names_quality(const char *item)
{
    return g_regex_match_simple("^(fast|balanced|high)(:|$)", item, 0, 0);
}

bool variant_fixes(const Variant *variant, const char *key)
{
    char *setting = g_strconcat(":", key, "=", NULL), *name = preset_key(variant->item);
    const bool is_set = strstr(name, setting);
    g_free(setting);
    g_free(name);
    return is_set || (names_quality(variant->item) &&
                      (strcmp(key, "quality") == 0 || strcmp(key, "model") == 0));
}

/* On one pixel that has every pass, which builds its kernels. */
static bool check_filter(lobecl_filter *filter)
{
    static const float INPUT[4] = {0};
    float output[4];
    const lobecl_layout layout = lobecl_packed_layout(1, 1, 4);
    bool done = succeeded(lobecl_filter_output(filter, "color", output, &layout));
    const char *role;
    /* Charts and moments would need kernels that few renders use. */
    for (size_t i = 0; done && (role = lobecl_role_at(i)); i++)
        done = strcmp(role, "charts") == 0 || strncmp(role, "moment", 6) == 0 ||
               succeeded(lobecl_filter_input(filter, role, INPUT, &layout));
    return done && succeeded(lobecl_filter_commit(filter));
}

bool variant_check(const Comparison *comparison, const Preset *preset)
{
    Runner runner;
    const bool done = runner_create(comparison, preset, &runner) &&
                      (!runner.filter || check_filter(runner.filter));
    runner_release(&runner);
    return done;
}

static char *source_of(const Preset *preset)
{
    const char *path = lcl_json_text(preset->options, "weight-file");
    char *source = NULL;
    return path && g_file_get_contents(path, &source, NULL, NULL) ? source : NULL;
}

bool variant_is_unchanged(const Variant *variant)
{
    char *source = source_of(&variant->preset);
    const bool is_same = g_strcmp0(source, variant->source) == 0;
    g_free(source);
    return is_same || REFUSE("%s changed during the run: compare a copy of it while you edit",
                             lcl_json_text(variant->preset.options, "weight-file"));
}

/* NAME, FILE.cl or FILE.json, then any number of :KEY=VALUE. */
static bool parse(const Comparison *comparison, const char *text, Preset *preset)
{
    char *start = g_strdup(text);
    GPtrArray *settings = g_ptr_array_new();
    for (char *colon; (colon = strrchr(start, ':')) && strchr(colon, '=');) {
        *colon = '\0';
        g_ptr_array_insert(settings, 0, colon + 1);
    }
    bool done = true;
    if (lcl_path_ends_in(start, ".cl")) {
        preset_set(preset, "weight-file", start);
    } else if (lcl_path_ends_in(start, ".json")) {
        done = preset_read(start, comparison->context, comparison->upsamples, preset);
    } else if (names_quality(start)) {
        preset->filter = g_strdup("auto");
        preset_set(preset, "quality", start);
    } else {
        preset->filter = g_strdup(start);
    }
    for (guint i = 0; done && i < settings->len; i++)
        done = preset_assign(preset, text, settings->pdata[i]);
    g_ptr_array_unref(settings);
    g_free(start);
    return done;
}

static bool is_named(const Comparison *comparison, const char *name)
{
    for (guint i = 0; i < comparison->variants->len; i++)
        if (strcmp(VARIANT_AT(comparison, i)->name, name) == 0)
            return true;
    return false;
}

void variant_add_tuned(Comparison *comparison, guint index, const Preset *preset, const cJSON *keys)
{
    GString *name = g_string_new(VARIANT_AT(comparison, index)->name);
    const cJSON *key;
    cJSON_ArrayForEach (key, keys)
        g_string_append_printf(name, ":%s=%s", key->string,
                               lcl_json_text(preset->options, key->string));
    if (!is_named(comparison, name->str)) {
        const Variant variant = {g_strdup(name->str), g_strdup(VARIANT_AT(comparison, index)->item),
                                 preset_copy(preset),
                                 g_strdup(VARIANT_AT(comparison, index)->source),
                                 VARIANT_AT(comparison, index)->is_temporal};
        g_array_append_val(comparison->variants, variant);
    }
    g_string_free(name, true);
}

static bool is_reserved(const char *name)
{
    return strcmp(name, "input") == 0 || strcmp(name, "reference") == 0;
}

/* "label" and "temporal" are written as options, but no filter has them. */
static bool choose_name(const Comparison *comparison, Variant *variant)
{
    const char *label = lcl_json_text(variant->preset.options, "label");
    const bool is_usable = !label || (*label && !is_reserved(label));
    variant->name = g_strdup(label ? label : variant->item);
    cJSON_DeleteItemFromObject(variant->preset.options, "label");
    if (!is_usable)
        return REFUSE("label: choose another than '%s'", variant->name);
    return !is_named(comparison, variant->name) ||
           REFUSE("filters: %s is given twice", variant->name);
}

static bool choose_temporal(Comparison *comparison, Variant *variant)
{
    const char *own = lcl_json_text(variant->preset.options, "temporal");
    if (oidn_mode(variant->preset.filter))
        return true;
    if (own && strcmp(own, "on") != 0 && strcmp(own, "off") != 0)
        return REFUSE("temporal: expected on|off, not '%s'", own);
    variant->is_temporal =
        own ? strcmp(own, "on") == 0 : argument(comparison->arguments, "temporal") != NULL;
    cJSON_DeleteItemFromObject(variant->preset.options, "temporal");
    comparison->is_temporal |= variant->is_temporal;
    for (guint i = 0; variant->is_temporal && i < comparison->scenes->len; i++)
        if (FRAME_AT(SCENE_AT(comparison, i)->numbers, 0) == STILL)
            return REFUSE("temporal needs a sequence, such as shot.####.exr, and %s is none",
                          SCENE_AT(comparison, i)->name);
    return !(variant->is_temporal && comparison->upsamples) ||
           REFUSE("temporal is for denoising, so it cannot go with --guide");
}

/* On the kind of device that the other filters run on. */
static bool open_oidn(Comparison *comparison)
{
    const bool is_gpu = lobecl_context_device(comparison->context)->type == LOBECL_DEVICE_GPU;
    return comparison->oidn ||
           oidn_open(argument(comparison->arguments, "oidn-library"), is_gpu, &comparison->oidn);
}

static bool add(Comparison *comparison, const char *text)
{
    const char *weight_file = argument(comparison->arguments, "weight-file");
    Variant variant = {.item = g_strdup(text)};
    bool done = parse(comparison, text, &variant.preset) && choose_name(comparison, &variant) &&
                choose_temporal(comparison, &variant);
    if (done && strcmp(variant.preset.filter, "custom") == 0 &&
        !lcl_json_text(variant.preset.options, "weight-file")) {
        done = weight_file || REFUSE("the custom filter needs --weight-file FILE");
        preset_set(&variant.preset, "weight-file", weight_file ? weight_file : "");
    }
    variant.source = source_of(&variant.preset);
    g_array_append_val(comparison->variants, variant);
    Runner runner = {0};
    done = done && runner_create(comparison, &variant.preset, &runner) &&
           (!runner.oidn || open_oidn(comparison));
    runner_release(&runner);
    return done;
}

static bool can_upsample(const Comparison *comparison, const char *filter)
{
    lobecl_upsampler *upsampler = NULL;
    const bool can = lobecl_upsampler_create(comparison->context, filter, &upsampler) == LOBECL_OK;
    lobecl_upsampler_destroy(upsampler);
    return can;
}

static bool add_with(Comparison *comparison, const char *name, const char *settings)
{
    char *text = g_strconcat(name, settings, NULL);
    /* A picture of --also may have been given the name of a quality. */
    const bool gives_way =
        names_quality(text) &&
        g_ptr_array_find_with_equal_func(comparison->other_names, text, g_str_equal, NULL);
    const bool done = gives_way || add(comparison, text);
    g_free(text);
    return done;
}

static bool add_all(Comparison *comparison, const char *settings)
{
    const lobecl_filter_info *filter;
    bool done = true;
    for (size_t i = 0; done && (filter = lobecl_filter_at(i)); i++) {
        if (!comparison->upsamples || can_upsample(comparison, filter->name))
            done = add_with(comparison, filter->name, settings);
        if (done && strcmp(filter->name, "auto") == 0)
            done = add_with(comparison, "fast", settings) && add_with(comparison, "high", settings);
    }
    return done;
}

static bool add_listed(Comparison *comparison)
{
    const char *list = argument(comparison->arguments, "filters");
    char **names = g_strsplit(list ? list : "all", ",", -1);
    bool done = *names || REFUSE("filters: expected a list of names");
    for (char **name = names; done && *name; name++) {
        const bool is_all =
            strcmp(g_strstrip(*name), "all") == 0 || g_str_has_prefix(*name, "all:");
        done = is_all ? add_all(comparison, *name + strlen("all")) : add(comparison, *name);
    }
    g_strfreev(names);
    const char *weight_file = argument(comparison->arguments, "weight-file");
    for (guint i = 0; weight_file && i < comparison->variants->len; i++)
        if (g_strcmp0(lcl_json_text(VARIANT_AT(comparison, i)->preset.options, "weight-file"),
                      weight_file) == 0)
            weight_file = NULL;
    return done && (!weight_file || add(comparison, "custom"));
}

/* To each variant that takes it, and has no value of its own. */
static bool share_option(const Comparison *comparison, const cJSON *option)
{
    bool is_taken = false;
    for (guint i = 0; i < comparison->variants->len; i++) {
        Preset *preset = &VARIANT_AT(comparison, i)->preset;
        if (!variant_takes(comparison, preset, option->string))
            continue;
        is_taken = true;
        if (!lcl_json_text(preset->options, option->string) &&
            !variant_fixes(VARIANT_AT(comparison, i), option->string))
            preset_set(preset, option->string, option->valuestring);
        if (!variant_check(comparison, preset))
            return false;
    }
    return is_taken || REFUSE("none of the filters has an option '%s'", option->string);
}

bool variants_choose(Comparison *comparison)
{
    Preset flags = {0};
    preset_take_options(arguments_job(comparison->arguments), &flags);
    bool done = add_listed(comparison);
    const cJSON *option;
    cJSON_ArrayForEach (option, flags.options)
        done = done && share_option(comparison, option);
    preset_release(&flags);
    for (guint i = 0; done && i < comparison->variants->len; i++)
        done = variant_check(comparison, &VARIANT_AT(comparison, i)->preset);
    for (guint i = 0; done && i < comparison->other_names->len; i++) {
        const char *name = comparison->other_names->pdata[i];
        guint first;
        g_ptr_array_find_with_equal_func(comparison->other_names, name, g_str_equal, &first);
        if (first < i || is_named(comparison, name) || is_reserved(name))
            done = REFUSE("also: the name %s is taken", name);
    }
    return done;
}

static void record(const Variant *variant, const Runner *runner, cJSON *item)
{
    json_add_text(item, "name", variant->name);
    json_add_text(item, "filter", variant->preset.filter);
    cJSON *parameters = cJSON_AddObjectToObject(item, "parameters");
    const lobecl_option_info *option;
    for (size_t i = 0; (option = runner_option_at(runner, i)); i++)
        cJSON_AddItemToObject(parameters, option->key,
                              json_option_value(option->key, runner_value(runner, option)));
    if (runner->oidn)
        oidn_describe(runner->comparison->oidn, runner->oidn, parameters);
    if (variant->is_temporal)
        json_add_text(parameters, "temporal", "on");
    if (variant->source)
        json_add_text(item, "source", variant->source);
}

bool variants_record(const Comparison *comparison)
{
    bool done = true;
    for (guint i = 0; done && i < comparison->variants->len; i++) {
        const Variant *variant = VARIANT_AT(comparison, i);
        Runner runner;
        done = runner_create(comparison, &variant->preset, &runner);
        if (done)
            record(variant, &runner, add_object(results_list(comparison, "filters")));
        runner_release(&runner);
    }
    return done;
}
