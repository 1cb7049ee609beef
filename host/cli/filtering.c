#include "filtering.h"

const Flag FILTER_FLAGS[] = {
    {"filter", 'f', "NAME", "one of those that lobecl --help lists; the first is the default"},
    {"device", 'd', "gpu|cpu|N", "as numbered by lobecl devices (default: the best)"},
    {0},
};

const char *filtering_name(const Arguments *arguments)
{
    const char *name = argument(arguments, "filter");
    return name ? name : lobecl_filter_at(0)->name;
}

const char *filtering_first_given(const Arguments *arguments)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++)
        if (argument(arguments, option->key))
            return option->key;
    return argument(arguments, "filter") ? "filter" : NULL;
}

bool filtering_context(const Arguments *arguments, lobecl_context **context)
{
    return succeeded(
        lobecl_context_create(argument(arguments, "device"), console_log, NULL, context));
}

bool filtering_filter(const Arguments *arguments, lobecl_context *context, lobecl_filter **filter)
{
    if (!succeeded(lobecl_filter_create(context, filtering_name(arguments), filter)))
        return false;
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++) {
        const char *value = argument(arguments, option->key);
        if (value && !succeeded(lobecl_filter_set(*filter, option->key, value)))
            return false;
    }
    return true;
}
