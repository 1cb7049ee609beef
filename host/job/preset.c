#include "job/preset.h"

#include "base/error.h"
#include "base/json.h"

#include <glib.h>
#include <lobecl/lobecl_upsample.h>
#include <stdbool.h>
#include <string.h>

enum { PRESET_VERSION = 1 };

void lcl_options_set(cJSON *options, const char *key, const char *value)
{
    char *name = g_strdelimit(g_strdup(key), "_", '-');
    cJSON_DeleteItemFromObjectCaseSensitive(options, name);
    cJSON_AddStringToObject(options, name, value);
    g_free(name);
}

const lobecl_option_info *lcl_filter_option_info(const char *key)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++)
        if (strcmp(option->key, key) == 0)
            return option;
    for (size_t i = 0; (option = lobecl_upsampler_option_at(i)); i++)
        if (strcmp(option->key, key) == 0)
            return option;
    return NULL;
}

/* A file that an option names is sought from the preset's folder. */
static lobecl_status take_option(const char *path, const cJSON *item, cJSON *options)
{
    if (!cJSON_IsString(item) && !cJSON_IsNumber(item))
        return FAIL(LOBECL_ERROR_FILE, "%s: the option '%s' must be a number or text", path,
                    item->string);
    char *digits = cJSON_IsNumber(item) ? cJSON_PrintUnformatted(item) : NULL;
    const char *value = digits ? digits : item->valuestring;
    char *folder = g_path_get_dirname(path), *beside = g_build_filename(folder, value, NULL);
    char *key = g_strdelimit(g_strdup(item->string), "_", '-');
    const lobecl_option_info *option = lcl_filter_option_info(key);
    const bool is_beside = option && option->type == LOBECL_OPTION_PATH &&
                           !g_path_is_absolute(value) && strcmp(value, "auto") != 0;
    lcl_options_set(options, key, is_beside ? beside : value);
    g_free(key);
    g_free(beside);
    g_free(folder);
    cJSON_free(digits);
    return LOBECL_OK;
}

/* A key that is misspelt or repeated would be passed over, and its settings with it. */
static lobecl_status check_keys(const char *path, const cJSON *root)
{
    static const char *const KEYS[] = {"lobecl_preset", "filter", "options", NULL};
    const cJSON *item;
    cJSON_ArrayForEach (item, root) {
        if (!g_strv_contains(KEYS, item->string))
            return FAIL(LOBECL_ERROR_FILE,
                        "%s: unknown key '%s'; a preset has lobecl_preset, filter and options",
                        path, item->string);
        if (cJSON_GetObjectItem(root, item->string) != item)
            return FAIL(LOBECL_ERROR_FILE, "%s: the key '%s' is given twice", path, item->string);
    }
    return LOBECL_OK;
}

static lobecl_status take_preset(const char *path, const cJSON *root, Preset *preset)
{
    const cJSON *version = cJSON_GetObjectItem(root, "lobecl_preset"),
                *options = cJSON_GetObjectItem(root, "options"), *item;
    if (cJSON_IsNumber(version) && version->valuedouble != PRESET_VERSION)
        return FAIL(LOBECL_ERROR_FILE,
                    "%s is a preset of version %g, and this lobecl reads version %d", path,
                    version->valuedouble, PRESET_VERSION);
    if (cJSON_IsNumber(version))
        TRY(check_keys(path, root));
    *preset = (Preset){g_strdup(lcl_json_text(root, "filter")), cJSON_CreateObject()};
    if (!cJSON_IsNumber(version) || !preset->filter || (options && !cJSON_IsObject(options)))
        return FAIL(LOBECL_ERROR_FILE,
                    "%s is no preset: expected {\"lobecl_preset\": %d, \"filter\": NAME, "
                    "\"options\": {...}}",
                    path, PRESET_VERSION);
    cJSON_ArrayForEach (item, options)
        TRY(take_option(path, item, preset->options));
    return LOBECL_OK;
}

lobecl_status lcl_preset_read(const char *path, Preset *preset)
{
    char problem[JSON_PROBLEM_BYTES];
    cJSON *root = lcl_json_read(path, "a preset", problem);
    const lobecl_status status =
        root ? take_preset(path, root, preset) : FAIL(LOBECL_ERROR_FILE, "%s: %s", path, problem);
    cJSON_Delete(root);
    return status;
}

void lcl_preset_release(Preset *preset)
{
    g_free(preset->filter);
    cJSON_Delete(preset->options);
    *preset = (Preset){0};
}
