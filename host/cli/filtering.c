#include "filtering.h"

#include <glib.h>
#include <stdlib.h>

const Flag FILTER_FLAGS[] = {
    {"filter", 'f', "NAME", "one of those that lobecl filters lists; the first is the default"},
    {"preset", 0, "FILE", "a filter and its options, as compare --sweep saves them"},
    PARAM_FLAG,
    DEVICE_FLAG,
    {0},
};

const char *filtering_first_given(const Arguments *arguments)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++)
        if (argument(arguments, option->key))
            return option->key;
    static const char *const CHOOSERS[] = {"filter", "preset", "param"};
    for (size_t i = 0; i < COUNT_OF(CHOOSERS); i++)
        if (argument(arguments, CHOOSERS[i]))
            return CHOOSERS[i];
    return NULL;
}

bool filtering_context(const Arguments *arguments, lobecl_context **context)
{
    /* One frame cannot be shared. */
    const char *device = argument(arguments, "device");
    return succeeded(lobecl_context_create(g_strcmp0(device, "all") == 0 ? NULL : device,
                                           console_log, NULL, context));
}

bool filtering_hold_to(uint32_t device, lobecl_context **context)
{
    char number[16];
    g_snprintf(number, sizeof number, "%u", device);
    lobecl_context_destroy(*context);
    return succeeded(lobecl_context_create(number, console_log, NULL, context));
}

char *filtering_tuning(const Arguments *arguments, const lobecl_context *context)
{
    const char *schedule = argument(arguments, "schedule"), *forced = getenv("LOBECL_TUNING");
    if (g_strcmp0(schedule, "direct") == 0)
        return g_strdup("");
    const bool takes_kept = !schedule || g_str_equal(schedule, "auto");
    return g_strstrip(
        g_strjoin(" ", takes_kept ? lobecl_context_tuning(context) : "", forced, NULL));
}

bool filtering_recipe(const Arguments *arguments, Recipe *recipe)
{
    const char *preset = argument(arguments, "preset");
    recipe->filter = g_strdup(argument(arguments, "filter"));
    return (!preset || recipe_read_preset(preset, recipe)) && recipe_take_flags(arguments, recipe);
}

bool filtering_filter(const Arguments *arguments, lobecl_context *context, lobecl_filter **filter)
{
    Recipe recipe = {0};
    const bool done =
        filtering_recipe(arguments, &recipe) && recipe_make_filter(&recipe, context, filter);
    recipe_release(&recipe);
    return done;
}

bool filtering_upsampler(const Arguments *arguments, lobecl_context *context,
                         lobecl_upsampler **upsampler)
{
    Recipe recipe = {0};
    bool done = filtering_recipe(arguments, &recipe) &&
                succeeded(lobecl_upsampler_create(context, recipe.filter, upsampler));
    const cJSON *item;
    cJSON_ArrayForEach (item, recipe.options)
        done = done && succeeded(lobecl_upsampler_set(*upsampler, item->string, item->valuestring));
    recipe_release(&recipe);
    return done;
}
