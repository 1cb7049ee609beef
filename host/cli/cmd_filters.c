#include "commands.h"
#include "report.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static const Flag LIST_FLAGS[] = {
    {"weight-file", 0, "FILE", "list the custom filter, with this file's parameters"},
    {"json", 0, NULL, "print the list as JSON"},
    {0},
};

static const lobecl_filter_info CUSTOM = {"custom", "a weight of your own, from --weight-file"};

static void add_option(cJSON *options, const lobecl_option_info *option)
{
    static const char *const TYPES[] = {"number", "integer", "choice", "path", "size"};
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(options, item);
    cJSON_AddStringToObject(item, "name", option->key);
    cJSON_AddStringToObject(item, "type", TYPES[option->type]);
    cJSON_AddItemToObject(item, "default", json_option_value(option->key, option->default_value));
    if (option->choices) {
        char **choices = g_strsplit(option->choices, "|", -1);
        cJSON_AddItemToObject(
            item, "choices",
            cJSON_CreateStringArray((const char *const *)choices, (int)g_strv_length(choices)));
        g_strfreev(choices);
    } else if (option->type != LOBECL_OPTION_PATH) {
        cJSON_AddNumberToObject(item, "minimum", option->minimum);
        cJSON_AddNumberToObject(item, "maximum", option->maximum);
    }
    cJSON_AddStringToObject(item, "help", option->help);
}

/* To the list, or without one to standard output. `made` has the parameters, and may be NULL. */
static void describe(const lobecl_filter_info *filter, const lobecl_filter *made, cJSON *list)
{
    cJSON *item = list ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "name", filter->name);
    cJSON_AddStringToObject(item, "summary", filter->summary);
    cJSON *options = cJSON_AddArrayToObject(item, "options");
    if (!list)
        printf("%s: %s\n", filter->name, filter->summary);
    for (int is_parameter = 0; is_parameter < 2; is_parameter++) {
        const lobecl_option_info *option;
        for (size_t i = 0; (option = is_parameter ? lobecl_filter_parameter_at(made, i)
                                                  : lobecl_option_at(filter->name, i));
             i++) {
            if (list)
                add_option(options, option);
            else
                printf("  %s%-*s %-9s %s%s%s\n", is_parameter ? "--param " : "--",
                       is_parameter ? 12 : 18, option->key, option->default_value, option->help,
                       option->choices ? ": " : "", option->choices ? option->choices : "");
        }
    }
    if (!list)
        putchar('\n');
}

static bool describe_own(const char *path, cJSON *list)
{
    lobecl_context *context = NULL;
    lobecl_filter *filter = NULL;
    const bool done = succeeded(lobecl_context_create(NULL, console_log, NULL, &context)) &&
                      succeeded(lobecl_filter_create(context, CUSTOM.name, &filter)) &&
                      succeeded(lobecl_filter_set(filter, "weight-file", path));
    if (done)
        describe(&CUSTOM, filter, list);
    lobecl_filter_destroy(filter);
    lobecl_context_destroy(context);
    return done;
}

static bool describe_built_in(const char *name, cJSON *list)
{
    bool is_known = !name || strcmp(name, CUSTOM.name) == 0;
    if (name && is_known)
        describe(&CUSTOM, NULL, list);
    const lobecl_filter_info *filter;
    for (size_t i = 0; (filter = lobecl_filter_at(i)); i++) {
        if (name && strcmp(name, filter->name) != 0)
            continue;
        describe(filter, NULL, list);
        is_known = true;
    }
    if (!name && !list)
        puts("--weight-file FILE filters by a weight of your own.");
    return is_known || REFUSE("unknown filter '%s' (see lobecl filters)", name);
}

static bool run(const Arguments *arguments)
{
    const char *path = argument(arguments, "weight-file");
    cJSON *report = argument(arguments, "json") ? cJSON_CreateObject() : NULL;
    cJSON *list = cJSON_AddArrayToObject(report, "filters");
    const bool done =
        (path ? describe_own(path, list) : describe_built_in(operand(arguments, 0), list)) &&
        (!report || report_print_json(report));
    cJSON_Delete(report);
    return done;
}

const Command FILTERS_COMMAND = {
    .name = "filters",
    .usage = "[NAME]",
    .summary = "list the filters, with their options and defaults",
    .most_operands = 1,
    .groups = {{"List:", LIST_FLAGS}},
    .run = run,
};
