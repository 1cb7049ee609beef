#include "recipe.h"

#include "json_file.h"

#include <glib.h>
#include <lobecl/lobecl_upsample.h>
#include <math.h>
#include <string.h>

enum { PRESET_VERSION = 1 };

void recipe_release(Recipe *recipe)
{
    g_free(recipe->filter);
    cJSON_Delete(recipe->options);
    cJSON_Delete(recipe->presets);
    *recipe = (Recipe){0};
}

Recipe recipe_copy(const Recipe *recipe)
{
    return (Recipe){g_strdup(recipe->filter), cJSON_Duplicate(recipe->options, true),
                    cJSON_Duplicate(recipe->presets, true)};
}

char *recipe_key(const char *key)
{
    return g_strdelimit(g_strdup(key), "_", '-');
}

void recipe_set(Recipe *recipe, const char *key, const char *value)
{
    if (!recipe->options)
        recipe->options = cJSON_CreateObject();
    char *name = recipe_key(key);
    cJSON_DeleteItemFromObjectCaseSensitive(recipe->options, name);
    cJSON_DeleteItemFromObjectCaseSensitive(recipe->presets, name);
    cJSON *item = cJSON_AddStringToObject(recipe->options, name, value);
    g_free(name);
    if (strcmp(item->string, "weight-file") != 0)
        return;
    while (recipe->options->child != item) {
        cJSON *first = cJSON_DetachItemViaPointer(recipe->options, recipe->options->child);
        cJSON_AddItemToArray(recipe->options, first);
    }
    if (!recipe->filter)
        recipe->filter = g_strdup("custom");
}

bool recipe_assign(Recipe *recipe, const char *origin, const char *setting)
{
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting)
        return REFUSE("%s: expected NAME=VALUE, not '%s'", origin, setting);
    char *key = g_strndup(setting, (size_t)(equals - setting));
    recipe_set(recipe, key, equals + 1);
    g_free(key);
    return true;
}

bool recipe_take_flags(const Arguments *arguments, Recipe *recipe)
{
    for (int of_upsamplers = 0; of_upsamplers < 2; of_upsamplers++) {
        const lobecl_option_info *option;
        for (size_t i = 0;
             (option = of_upsamplers ? lobecl_upsampler_option_at(i) : lobecl_option_at(NULL, i));
             i++)
            /* accumulate has a switch of the same name as an upsampler's option. */
            if (argument(arguments, option->key) &&
                (!of_upsamplers || *argument(arguments, option->key)))
                recipe_set(recipe, option->key, argument(arguments, option->key));
    }
    const char *list = argument(arguments, "param");
    char **settings = g_strsplit(list ? list : "", ",", -1);
    bool done = true;
    for (char **setting = settings; done && *setting; setting++)
        done = recipe_assign(recipe, "param", *setting);
    g_strfreev(settings);
    return done;
}

static bool names_file(const char *key)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++)
        if (strcmp(option->key, key) == 0)
            return option->type == LOBECL_OPTION_PATH;
    return false;
}

/* A file is sought from the preset's folder. */
static bool take_preset_option(const char *path, const cJSON *item, Recipe *recipe)
{
    if (!cJSON_IsString(item) && !cJSON_IsNumber(item))
        return REFUSE("%s: the option '%s' must be a number or text", path, item->string);
    char *digits = cJSON_IsNumber(item) ? cJSON_PrintUnformatted(item) : NULL;
    const char *value = digits ? digits : item->valuestring;
    char *folder = g_path_get_dirname(path), *beside = g_build_filename(folder, value, NULL);
    char *key = recipe_key(item->string);
    const bool is_beside =
        names_file(key) && !g_path_is_absolute(value) && strcmp(value, "auto") != 0;
    recipe_set(recipe, key, is_beside ? beside : value);
    if (!recipe->presets)
        recipe->presets = cJSON_CreateObject();
    cJSON_AddStringToObject(recipe->presets, key, path);
    g_free(key);
    g_free(beside);
    g_free(folder);
    cJSON_free(digits);
    return true;
}

/* A key that is misspelt or repeated would be passed over, and its settings with it. */
static bool check_keys(const char *path, const cJSON *root)
{
    static const char *const KEYS[] = {"lobecl_preset", "filter", "options", NULL};
    const cJSON *item;
    cJSON_ArrayForEach (item, root) {
        if (!g_strv_contains(KEYS, item->string))
            return REFUSE("%s: unknown key '%s'; a preset has lobecl_preset, filter and options",
                          path, item->string);
        if (cJSON_GetObjectItem(root, item->string) != item)
            return REFUSE("%s: the key '%s' is given twice", path, item->string);
    }
    return true;
}

static bool take_preset(const char *path, const cJSON *root, Recipe *recipe)
{
    const cJSON *version = cJSON_GetObjectItem(root, "lobecl_preset"),
                *options = cJSON_GetObjectItem(root, "options"), *item;
    const char *filter = json_text(root, "filter");
    if (cJSON_IsNumber(version) && version->valuedouble != PRESET_VERSION)
        return REFUSE("%s is a preset of version %g, and this lobecl reads version %d", path,
                      version->valuedouble, PRESET_VERSION);
    if (cJSON_IsNumber(version) && !check_keys(path, root))
        return false;
    if (!cJSON_IsNumber(version) || !filter || (options && !cJSON_IsObject(options)))
        return REFUSE("%s is no preset: expected {\"lobecl_preset\": %d, \"filter\": NAME, "
                      "\"options\": {...}}",
                      path, PRESET_VERSION);
    if (recipe->filter && strcmp(recipe->filter, filter) != 0)
        return REFUSE("%s is a preset for the %s filter, not %s", path, filter, recipe->filter);
    g_free(recipe->filter);
    recipe->filter = g_strdup(filter);
    cJSON_ArrayForEach (item, options)
        if (!take_preset_option(path, item, recipe))
            return false;
    return true;
}

bool recipe_read_preset(const char *path, Recipe *recipe)
{
    cJSON *root = json_read(path, "a preset");
    const bool done = root && take_preset(path, root, recipe);
    cJSON_Delete(root);
    return done;
}

cJSON *recipe_typed_value(const char *key, const char *text)
{
    char *end;
    const double number = g_ascii_strtod(text, &end);
    if (end != text && !*end && isfinite(number) && !names_file(key))
        return cJSON_CreateNumber(number);
    char *valid = g_utf8_make_valid(text, -1);
    cJSON *value = cJSON_CreateString(valid);
    g_free(valid);
    return value;
}

cJSON *recipe_typed_options(const Recipe *recipe)
{
    cJSON *options = cJSON_CreateObject();
    const cJSON *item;
    cJSON_ArrayForEach (item, recipe->options)
        cJSON_AddItemToObject(options, item->string,
                              recipe_typed_value(item->string, item->valuestring));
    return options;
}

char *recipe_preset(const Recipe *recipe)
{
    cJSON *root = cJSON_CreateObject(), *options = recipe_typed_options(recipe), *item;
    cJSON_AddNumberToObject(root, "lobecl_preset", PRESET_VERSION);
    cJSON_AddStringToObject(root, "filter", recipe->filter);
    cJSON_AddItemToObject(root, "options", options);
    cJSON_ArrayForEach (item, options) {
        if (!names_file(item->string) || strcmp(item->valuestring, "auto") == 0)
            continue;
        char *whole = g_canonicalize_filename(json_text(recipe->options, item->string), NULL);
        cJSON_SetValuestring(item, whole);
        g_free(whole);
    }
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    return text;
}

bool recipe_make_filter(const Recipe *recipe, lobecl_context *context, lobecl_filter **filter)
{
    if (!succeeded(lobecl_filter_create(context, recipe->filter, filter)))
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, recipe->options) {
        const char *preset = json_text(recipe->presets, item->string);
        if (lobecl_filter_set(*filter, item->string, item->valuestring) != LOBECL_OK)
            return REFUSE("%s%s%s", preset ? preset : "", preset ? ": " : "", lobecl_last_error());
    }
    return true;
}
