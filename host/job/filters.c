#include "job/filters.h"

#include "base/size.h"
#include "job/options.h"
#include "job/preset.h"

#include <math.h>
#include <string.h>

static lobecl_status check_preset(const lobecl_job *job, const void *out)
{
    if (!job || !out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the job or the place for its filter is NULL");
    const char *chosen = lcl_option(job, "filter"), *own = job->preset.filter;
    if (chosen && own && strcmp(chosen, own) != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s is a preset for the %s filter, not %s",
                    lcl_option(job, "preset"), own, chosen);
    return LOBECL_OK;
}

/* Sets the options of the filter or the upsampler, whichever is not NULL. */
static lobecl_status set_options(const lobecl_job *job, lobecl_filter *filter,
                                 lobecl_upsampler *upsampler)
{
    const char *key, *value;
    for (size_t i = 0; (key = lobecl_job_filter_option_at(job, i, &value)); i++) {
        const lobecl_status status = filter ? lobecl_filter_set(filter, key, value)
                                            : lobecl_upsampler_set(upsampler, key, value);
        TRY(lcl_json_text(job->filter_options, key)
                ? status
                : lcl_error_about(lcl_option(job, "preset"), status));
    }
    return LOBECL_OK;
}

lobecl_status lobecl_job_create_filter(const lobecl_job *job, lobecl_context *context,
                                       lobecl_filter **out)
{
    if (out)
        *out = NULL;
    TRY(check_preset(job, out));
    TRY(lobecl_filter_create(context, lobecl_job_filter_name(job), out));
    const lobecl_status status = set_options(job, *out, NULL);
    if (status != LOBECL_OK)
        g_clear_pointer(out, lobecl_filter_destroy);
    return status;
}

lobecl_status lobecl_job_create_upsampler(const lobecl_job *job, lobecl_context *context,
                                          lobecl_upsampler **out)
{
    if (out)
        *out = NULL;
    TRY(check_preset(job, out));
    TRY(lobecl_upsampler_create(context, lobecl_job_filter_name(job), out));
    const lobecl_status status = set_options(job, NULL, *out);
    if (status != LOBECL_OK)
        g_clear_pointer(out, lobecl_upsampler_destroy);
    return status;
}

static void destroy_filter(void *filter)
{
    lobecl_filter_destroy(filter);
}

Filters lcl_filters_on(const lobecl_job *job, lobecl_context *context)
{
    return (Filters){.job = job,
                     .context = context,
                     .by_name =
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_filter)};
}

void lcl_filters_release(Filters *filters)
{
    g_clear_pointer(&filters->by_name, g_hash_table_unref);
    g_clear_pointer(&filters->upsampler, lobecl_upsampler_destroy);
}

void lcl_filters_expect(Filters *filters, int picture_count)
{
    filters->picture_count = MAX(filters->picture_count, picture_count);
}

static lobecl_status take_share_of_memory(const Filters *filters, lobecl_filter *filter)
{
    static const char KEY[] = "max-memory";
    const char *limit = lcl_filter_option(filters->job, KEY);
    double bytes;
    if (filters->picture_count < 2 || !limit || !lcl_parse_size(limit, &bytes))
        return LOBECL_OK;
    const double share = floor(bytes / filters->picture_count);
    return lobecl_filter_set_number(filter, KEY, fmax(share, lcl_filter_option_info(KEY)->minimum));
}

lobecl_status lcl_filters_get(Filters *filters, const char *name, lobecl_filter **filter)
{
    const bool is_temporal = lcl_option(filters->job, "temporal");
    const char *key = is_temporal ? name : "";
    *filter = g_hash_table_lookup(filters->by_name, key);
    if (!*filter) {
        TRY(lobecl_job_create_filter(filters->job, filters->context, filter));
        g_hash_table_insert(filters->by_name, g_strdup(key), *filter);
    }
    return is_temporal ? take_share_of_memory(filters, *filter) : LOBECL_OK;
}

lobecl_status lcl_filters_call(Filters *filters, lobecl_filter *filter, FilterCall call, int number)
{
    TRY(lobecl_filter_set_progress(filter, filters->progress, filters->progress_user));
    if (call == CALL_REMEMBER)
        return lobecl_filter_remember(filter, number);
    if (call == CALL_STREAM)
        TRY(lobecl_filter_start(filter));
    TRY(call == CALL_STREAM      ? lobecl_filter_finish(filter)
        : call == CALL_RUN_FRAME ? lobecl_filter_run_frame(filter, number)
                                 : lobecl_filter_run(filter));
    filters->run_count++;
    filters->kernel_ms += lobecl_filter_last_run(filter)->device_ms;
    return LOBECL_OK;
}
