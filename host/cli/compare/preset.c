#include "preset.h"

#include "report.h"

#include <glib.h>
#include <string.h>

enum { PRESET_VERSION = 1 };

void preset_release(Preset *preset)
{
    g_free(preset->filter);
    cJSON_Delete(preset->options);
    *preset = (Preset){0};
}

Preset preset_copy(const Preset *preset)
{
    return (Preset){g_strdup(preset->filter), cJSON_Duplicate(preset->options, true)};
}

char *preset_key(const char *key)
{
    return g_strdelimit(g_strdup(key), "_", '-');
}

void preset_set(Preset *preset, const char *key, const char *value)
{
    if (!preset->options)
        preset->options = cJSON_CreateObject();
    char *name = preset_key(key);
    cJSON_DeleteItemFromObjectCaseSensitive(preset->options, name);
    cJSON_AddStringToObject(preset->options, name, value);
    if (!preset->filter && strcmp(name, "weight-file") == 0)
        preset->filter = g_strdup("custom");
    g_free(name);
}

bool preset_assign(Preset *preset, const char *origin, const char *setting)
{
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting)
        return REFUSE("%s: expected NAME=VALUE, not '%s'", origin, setting);
    char *key = g_strndup(setting, (size_t)(equals - setting));
    preset_set(preset, key, equals + 1);
    g_free(key);
    return true;
}

void preset_take_options(const lobecl_job *job, Preset *preset)
{
    const char *key, *value;
    for (size_t i = 0; (key = lobecl_job_filter_option_at(job, i, &value)); i++)
        preset_set(preset, key, value);
}

int preset_temporal_radius(const Preset *preset)
{
    static const char KEY[] = "temporal-radius";
    const char *text = lcl_json_text(preset->options, KEY);
    const lobecl_option_info *option;
    for (size_t i = 0; !text && (option = lobecl_option_at("auto", i)); i++)
        if (strcmp(option->key, KEY) == 0)
            text = option->default_value;
    return text ? (int)g_ascii_strtod(text, NULL) : 0;
}

bool preset_read(const char *path, lobecl_context *context, bool upsamples, Preset *preset)
{
    lobecl_job *job = NULL;
    lobecl_filter *filter = NULL;
    lobecl_upsampler *upsampler = NULL;
    const bool done = succeeded(lobecl_job_create(NULL, NULL, &job)) &&
                      succeeded(lobecl_job_set(job, "preset", path)) &&
                      succeeded(upsamples ? lobecl_job_create_upsampler(job, context, &upsampler)
                                          : lobecl_job_create_filter(job, context, &filter));
    preset->filter = g_strdup(lobecl_job_filter_name(job));
    preset_take_options(job, preset);
    lobecl_filter_destroy(filter);
    lobecl_upsampler_destroy(upsampler);
    lobecl_job_destroy(job);
    return done;
}

cJSON *preset_typed_options(const Preset *preset)
{
    cJSON *options = cJSON_CreateObject();
    const cJSON *item;
    cJSON_ArrayForEach (item, preset->options)
        cJSON_AddItemToObject(options, item->string,
                              json_option_value(item->string, item->valuestring));
    return options;
}

char *preset_text(const Preset *preset)
{
    cJSON *root = cJSON_CreateObject(), *options = preset_typed_options(preset), *item;
    cJSON_AddNumberToObject(root, "lobecl_preset", PRESET_VERSION);
    cJSON_AddStringToObject(root, "filter", preset->filter);
    cJSON_AddItemToObject(root, "options", options);
    cJSON_ArrayForEach (item, options) {
        if (!option_names_file(item->string) || strcmp(item->valuestring, "auto") == 0)
            continue;
        char *whole = g_canonicalize_filename(lcl_json_text(preset->options, item->string), NULL);
        cJSON_SetValuestring(item, whole);
        g_free(whole);
    }
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    return text;
}
