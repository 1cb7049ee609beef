/* The filters to compare, each with its options. */
#include "comparison.h"

#include "json_file.h"
#include "paths.h"

#include <string.h>

void variant_release(void *item)
{
    Variant *variant = item;
    g_free(variant->name);
    recipe_release(&variant->recipe);
}

bool variant_takes(const Comparison *comparison, const Recipe *recipe, const char *key)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(recipe->filter, i)); i++)
        if (strcmp(option->key, key) == 0)
            return true;
    /* Any parameter may be 0. */
    lobecl_filter *filter = NULL;
    const bool takes = json_text(recipe->options, "weight-file") &&
                       recipe_make_filter(recipe, comparison->context, &filter) &&
                       lobecl_filter_set_number(filter, key, 0) == LOBECL_OK;
    lobecl_filter_destroy(filter);
    return takes;
}

/* NAME, FILE.cl or FILE.json, then any number of :KEY=VALUE. */
static bool parse(const char *text, Recipe *recipe)
{
    char *start = g_strdup(text);
    GPtrArray *settings = g_ptr_array_new();
    for (char *colon; (colon = strrchr(start, ':')) && strchr(colon, '=');) {
        *colon = '\0';
        g_ptr_array_insert(settings, 0, colon + 1);
    }
    bool done = true;
    if (path_ends_in(start, ".cl"))
        recipe_set(recipe, "weight-file", start);
    else if (path_ends_in(start, ".json"))
        done = recipe_read_preset(start, recipe);
    else
        recipe->filter = g_strdup(start);
    for (guint i = 0; done && i < settings->len; i++)
        done = recipe_assign(recipe, text, settings->pdata[i]);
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

static bool check(const Comparison *comparison, const Recipe *recipe)
{
    lobecl_filter *filter = NULL;
    const bool done = recipe_make_filter(recipe, comparison->context, &filter);
    lobecl_filter_destroy(filter);
    return done;
}

static bool add(Comparison *comparison, const char *text)
{
    const char *weight_file = argument(comparison->arguments, "weight-file");
    if (is_named(comparison, text))
        return REFUSE("filters: %s is given twice", text);
    Variant variant = {.name = g_strdup(text)};
    bool done = parse(text, &variant.recipe);
    if (done && strcmp(variant.recipe.filter, "custom") == 0 &&
        !json_text(variant.recipe.options, "weight-file")) {
        done = weight_file || REFUSE("the custom filter needs --weight-file FILE");
        recipe_set(&variant.recipe, "weight-file", weight_file ? weight_file : "");
    }
    g_array_append_val(comparison->variants, variant);
    return done && check(comparison, &variant.recipe);
}

static bool add_listed(Comparison *comparison)
{
    const char *list = argument(comparison->arguments, "filters");
    char **names = g_strsplit(list ? list : "all", ",", -1);
    bool done = *names || REFUSE("filters: expected a list of names");
    for (char **name = names; done && *name; name++) {
        const lobecl_filter_info *filter;
        if (strcmp(g_strstrip(*name), "all") != 0)
            done = add(comparison, *name);
        else
            for (size_t i = 0; done && (filter = lobecl_filter_at(i)); i++)
                done = add(comparison, filter->name);
    }
    g_strfreev(names);
    const char *weight_file = argument(comparison->arguments, "weight-file");
    for (guint i = 0; weight_file && i < comparison->variants->len; i++)
        if (g_strcmp0(json_text(VARIANT_AT(comparison, i)->recipe.options, "weight-file"),
                      weight_file) == 0)
            weight_file = NULL;
    return done && (!weight_file || add(comparison, "custom"));
}

/* To each variant that takes it, and has no value of its own. */
static bool share_option(const Comparison *comparison, const cJSON *option)
{
    bool is_taken = false;
    for (guint i = 0; i < comparison->variants->len; i++) {
        Recipe *recipe = &VARIANT_AT(comparison, i)->recipe;
        if (!variant_takes(comparison, recipe, option->string))
            continue;
        is_taken = true;
        if (!json_text(recipe->options, option->string))
            recipe_set(recipe, option->string, option->valuestring);
        if (!check(comparison, recipe))
            return false;
    }
    return is_taken || REFUSE("none of the filters has an option '%s'", option->string);
}

bool variants_choose(Comparison *comparison)
{
    Recipe flags = {0};
    bool done = add_listed(comparison) && recipe_take_flags(comparison->arguments, &flags);
    const cJSON *option;
    cJSON_ArrayForEach (option, flags.options)
        done = done && share_option(comparison, option);
    recipe_release(&flags);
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

static const char *value_of(const Recipe *recipe, const lobecl_option_info *option)
{
    const char *value = option->default_value;
    const cJSON *given;
    cJSON_ArrayForEach (given, recipe->options) {
        char *underscored = g_strdelimit(g_strdup(given->string), "-", '_');
        if (strcmp(given->string, option->key) == 0 || strcmp(underscored, option->key) == 0)
            value = given->valuestring;
        g_free(underscored);
    }
    return value;
}

static void record(const Variant *variant, const lobecl_filter *filter, cJSON *item)
{
    const Recipe *recipe = &variant->recipe;
    json_add_text(item, "name", variant->name);
    json_add_text(item, "filter", recipe->filter);
    cJSON *parameters = cJSON_AddObjectToObject(item, "parameters");
    for (int of_weight = 0; of_weight < 2; of_weight++) {
        const lobecl_option_info *option;
        for (size_t i = 0; (option = of_weight ? lobecl_filter_parameter_at(filter, i)
                                               : lobecl_option_at(recipe->filter, i));
             i++)
            cJSON_AddItemToObject(parameters, option->key,
                                  recipe_typed_value(option->key, value_of(recipe, option)));
    }
    const char *weight_file = json_text(recipe->options, "weight-file");
    char *source = NULL;
    if (weight_file && g_file_get_contents(weight_file, &source, NULL, NULL))
        json_add_text(item, "source", source);
    g_free(source);
}

bool variants_record(const Comparison *comparison)
{
    bool done = true;
    for (guint i = 0; done && i < comparison->variants->len; i++) {
        const Variant *variant = VARIANT_AT(comparison, i);
        lobecl_filter *filter = NULL;
        done = recipe_make_filter(&variant->recipe, comparison->context, &filter);
        if (done)
            record(variant, filter, add_object(results_list(comparison, "filters")));
        lobecl_filter_destroy(filter);
    }
    return done;
}
