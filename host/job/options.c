#include "job/options.h"

#include "io/codecs/output.h"

#include <string.h>

static const struct JobOption {
    lobecl_job_option_info info;
    RunKind runs;
    const char *choices;     /* "a|b", or NULL */
    double minimum, maximum; /* both are 0 unless it is a number */
} OPTIONS[] = {
#define TEXT(key, runs, value_name, help) {{key, value_name, help}, runs, NULL, 0, 0},
#define SWITCH(key, runs, help) {{key, NULL, help}, runs, "on|off", 0, 0},
#define NUMBER(key, runs, value_name, least, most, help)                                           \
    {{key, value_name, help}, runs, NULL, least, most},
#define CHOICE(key, runs, value_name, choices, help) {{key, value_name, help}, runs, choices, 0, 0},
#define PASS(role, help) TEXT(role, ANY_RUN, "PASS", help)
#include "job/options.def"
};

const lobecl_job_option_info *lobecl_job_option_at(size_t index)
{
    return index < COUNT_OF(OPTIONS) ? &OPTIONS[index].info : NULL;
}

const char *lcl_pass_option_at(size_t index)
{
    for (const struct JobOption *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (g_strcmp0(option->info.value_name, "PASS") == 0 && index-- == 0)
            return option->info.key;
    return NULL;
}

static lobecl_status check_value(const struct JobOption *option, const char *value)
{
    double number;
    if (option->maximum && !(lcl_parse_number(value, &number) && number >= option->minimum &&
                             number <= option->maximum))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected a number from %g to %g, not '%s'",
                    option->info.key, option->minimum, option->maximum, value);
    if (!option->choices)
        return LOBECL_OK;
    char **choices = g_strsplit(option->choices, "|", -1);
    const bool is_choice = g_strv_contains((const char *const *)choices, value);
    g_strfreev(choices);
    return is_choice ? LOBECL_OK
                     : FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected %s, not '%s'", option->info.key,
                            option->choices, value);
}

static lobecl_status set_parameters(lobecl_job *job, const char *list)
{
    char **settings = g_strsplit(list, ",", -1);
    lobecl_status status = LOBECL_OK;
    for (char **setting = settings; *setting && status == LOBECL_OK; setting++)
        if (!strchr(*setting, '=') || **setting == '=')
            status = FAIL(LOBECL_ERROR_ARGUMENT, "param: expected NAME=VALUE, not '%s'", *setting);
    for (char **setting = settings; *setting && status == LOBECL_OK; setting++) {
        char *equals = strchr(*setting, '=');
        *equals = '\0';
        lcl_options_set(job->filter_options, *setting, equals + 1);
    }
    g_strfreev(settings);
    return status;
}

static lobecl_status set_preset(lobecl_job *job, const char *path)
{
    Preset preset = {0};
    const lobecl_status status = lcl_preset_read(path, &preset);
    lcl_preset_release(status == LOBECL_OK ? &job->preset : &preset);
    if (status == LOBECL_OK)
        job->preset = preset;
    return status;
}

static lobecl_status set_own(lobecl_job *job, const struct JobOption *option, const char *value)
{
    const char *key = option->info.key;
    TRY(check_value(option, value));
    if (strcmp(key, "param") == 0)
        return set_parameters(job, value);
    if (strcmp(key, "preset") == 0)
        TRY(set_preset(job, value));
    if (!option->info.value_name && strcmp(value, "off") == 0)
        cJSON_DeleteItemFromObjectCaseSensitive(job->options, key);
    else
        lcl_options_set(job->options, key, value);
    job->has_warned_of_format = false;
    g_clear_pointer(&job->view, lcl_ocio_close);
    return LOBECL_OK;
}

lobecl_status lobecl_job_set(lobecl_job *job, const char *key, const char *value)
{
    if (!job || !key || !value)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_set: job, key or value is NULL");
    for (const struct JobOption *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (strcmp(option->info.key, key) == 0)
            return set_own(job, option, value);
    if (!lcl_filter_option_info(key))
        return FAIL(LOBECL_ERROR_ARGUMENT, "neither jobs nor filters have an option '%s'", key);
    lcl_options_set(job->filter_options, key, value);
    return LOBECL_OK;
}

void lobecl_job_reset(lobecl_job *job)
{
    if (!job)
        return;
    while (job->options->child)
        cJSON_DeleteItemFromArray(job->options, 0);
    while (job->filter_options->child)
        cJSON_DeleteItemFromArray(job->filter_options, 0);
    lcl_preset_release(&job->preset);
    g_clear_pointer(&job->view, lcl_ocio_close);
}

lobecl_status lcl_options_check(const lobecl_job *job, RunKind kind)
{
    for (const struct JobOption *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (!(option->runs & kind) && lcl_option(job, option->info.key))
            return FAIL(LOBECL_ERROR_ARGUMENT, "the option '%s' is not for %s", option->info.key,
                        kind == RUN_DENOISE ? "denoising" : "upsampling");
    if (lcl_json_text(job->filter_options, "temporal-radius") && !lcl_option(job, "temporal"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--temporal-radius is for --temporal");
    return LOBECL_OK;
}

const char *lcl_option(const lobecl_job *job, const char *key)
{
    return job ? lcl_json_text(job->options, key) : NULL;
}

double lcl_option_number(const lobecl_job *job, const char *key, double usual)
{
    return lcl_option(job, key) ? g_ascii_strtod(lcl_option(job, key), NULL) : usual;
}

const char *lcl_filter_option(const lobecl_job *job, const char *key)
{
    const char *own = lcl_json_text(job->filter_options, key);
    return own ? own : lcl_json_text(job->preset.options, key);
}

const char *lobecl_job_filter_name(const lobecl_job *job)
{
    if (!job || lcl_option(job, "filter"))
        return lcl_option(job, "filter");
    if (job->preset.filter)
        return job->preset.filter;
    return lcl_filter_option(job, "weight-file") ? "custom" : NULL;
}

const char *lobecl_job_filter_option_at(const lobecl_job *job, size_t index, const char **value)
{
    if (!job || !value)
        return NULL;
    /* A weight file comes first, because it brings parameters that are set as options are. */
    static const char FIRST[] = "weight-file";
    if ((*value = lcl_filter_option(job, FIRST)) && index-- == 0)
        return FIRST;
    const cJSON *const lists[] = {job->preset.options, job->filter_options}, *item;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        cJSON_ArrayForEach (item, lists[i]) {
            *value = lcl_filter_option(job, item->string);
            if (*value == item->valuestring && strcmp(item->string, FIRST) != 0 && index-- == 0)
                return item->string;
        }
    }
    return *value = NULL;
}
