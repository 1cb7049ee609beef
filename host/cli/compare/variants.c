/* The filters to compare, each with its options. */
#include "comparison.h"

#include "base/paths.h"
#include "report.h"

#include <string.h>

void variant_release(void *item)
{
    Variant *variant = item;
    g_free(variant->name);
    g_free(variant->source);
    preset_release(&variant->preset);
}

/* The filter's options, then the parameters of its weight; NULL past the last. */
static const lobecl_option_info *option_at(const Preset *preset, const lobecl_filter *filter,
                                           size_t index)
{
    size_t count = 0;
    while (lobecl_option_at(preset->filter, count))
        count++;
    return index < count ? lobecl_option_at(preset->filter, index)
                         : lobecl_filter_parameter_at(filter, index - count);
}

bool variant_takes(const Comparison *comparison, const Preset *preset, const char *key)
{
    lobecl_filter *filter = NULL;
    const lobecl_option_info *option;
    bool takes = false;
    if (preset_make_filter(preset, comparison->context, &filter)) {
        for (size_t i = 0; (option = option_at(preset, filter, i)); i++) {
            char *own = preset_key(option->key);
            takes |= strcmp(own, key) == 0;
            g_free(own);
        }
    }
    lobecl_filter_destroy(filter);
    return takes;
}

/* On one pixel that has every pass, which builds its kernels. */
bool variant_check(const Comparison *comparison, const Preset *preset)
{
    static const float INPUT[4] = {0};
    float output[4];
    const lobecl_layout layout = lobecl_packed_layout(1, 1, 4);
    lobecl_filter *filter = NULL;
    bool done = preset_make_filter(preset, comparison->context, &filter) &&
                succeeded(lobecl_filter_output(filter, "color", output, &layout));
    const char *role;
    for (size_t i = 0; done && (role = lobecl_role_at(i)); i++)
        done = succeeded(lobecl_filter_input(filter, role, INPUT, &layout));
    done = done && succeeded(lobecl_filter_commit(filter));
    lobecl_filter_destroy(filter);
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
    if (lcl_path_ends_in(start, ".cl"))
        preset_set(preset, "weight-file", start);
    else if (lcl_path_ends_in(start, ".json"))
        done = preset_read(start, comparison->context, preset);
    else
        preset->filter = g_strdup(start);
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
        const Variant variant = {g_strdup(name->str), preset_copy(preset),
                                 g_strdup(VARIANT_AT(comparison, index)->source)};
        g_array_append_val(comparison->variants, variant);
    }
    g_string_free(name, true);
}

static bool add(Comparison *comparison, const char *text)
{
    const char *weight_file = argument(comparison->arguments, "weight-file");
    if (is_named(comparison, text))
        return REFUSE("filters: %s is given twice", text);
    Variant variant = {.name = g_strdup(text)};
    bool done = parse(comparison, text, &variant.preset);
    if (done && strcmp(variant.preset.filter, "custom") == 0 &&
        !lcl_json_text(variant.preset.options, "weight-file")) {
        done = weight_file || REFUSE("the custom filter needs --weight-file FILE");
        preset_set(&variant.preset, "weight-file", weight_file ? weight_file : "");
    }
    variant.source = source_of(&variant.preset);
    g_array_append_val(comparison->variants, variant);
    lobecl_filter *filter = NULL;
    done = done && preset_make_filter(&variant.preset, comparison->context, &filter);
    lobecl_filter_destroy(filter);
    return done;
}

static bool add_listed(Comparison *comparison)
{
    const char *list = argument(comparison->arguments, "filters");
    char **names = g_strsplit(list ? list : "all", ",", -1);
    bool done = *names || REFUSE("filters: expected a list of names");
    for (char **name = names; done && *name; name++) {
        const lobecl_filter_info *filter;
        const bool is_all =
            strcmp(g_strstrip(*name), "all") == 0 || g_str_has_prefix(*name, "all:");
        done = is_all || add(comparison, *name);
        for (size_t i = 0; is_all && done && (filter = lobecl_filter_at(i)); i++) {
            char *text = g_strconcat(filter->name, *name + strlen("all"), NULL);
            done = add(comparison, text);
            g_free(text);
        }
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
        if (!lcl_json_text(preset->options, option->string))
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
        if (first < i || is_named(comparison, name) || strcmp(name, "input") == 0 ||
            strcmp(name, "reference") == 0)
            done = REFUSE("also: the name %s is taken", name);
    }
    return done;
}

static void record(const Variant *variant, const lobecl_filter *filter, cJSON *item)
{
    const Preset *preset = &variant->preset;
    json_add_text(item, "name", variant->name);
    json_add_text(item, "filter", preset->filter);
    cJSON *parameters = cJSON_AddObjectToObject(item, "parameters");
    const lobecl_option_info *option;
    for (size_t i = 0; (option = option_at(preset, filter, i)); i++) {
        char *key = preset_key(option->key);
        const char *value = lcl_json_text(preset->options, key);
        cJSON_AddItemToObject(parameters, option->key,
                              json_option_value(key, value ? value : option->default_value));
        g_free(key);
    }
    if (variant->source)
        json_add_text(item, "source", variant->source);
}

bool variants_record(const Comparison *comparison)
{
    bool done = true;
    for (guint i = 0; done && i < comparison->variants->len; i++) {
        const Variant *variant = VARIANT_AT(comparison, i);
        lobecl_filter *filter = NULL;
        done = preset_make_filter(&variant->preset, comparison->context, &filter);
        if (done)
            record(variant, filter, add_object(results_list(comparison, "filters")));
        lobecl_filter_destroy(filter);
    }
    return done;
}
