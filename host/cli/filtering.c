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

bool filtering_upsampler(const Arguments *arguments, lobecl_context *context,
                         lobecl_upsampler **upsampler)
{
    if (!succeeded(lobecl_upsampler_create(context, argument(arguments, "filter"), upsampler)))
        return false;
    /* A command that takes the filters' options passes them on too, to have them refused. */
    for (int is_own = 0; is_own < 2; is_own++) {
        const lobecl_option_info *option;
        for (size_t i = 0;
             (option = is_own ? lobecl_upsampler_option_at(i) : lobecl_option_at(NULL, i)); i++) {
            const char *value = argument(arguments, option->key);
            if (value && !succeeded(lobecl_upsampler_set(*upsampler, option->key, value)))
                return false;
        }
    }
    return true;
}
