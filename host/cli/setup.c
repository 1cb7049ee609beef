#include "setup.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

const Flag FILTER_FLAGS[] = {
    {"filter", 'f', NULL, NULL},
    JOB_FLAG("preset"),
    JOB_FLAG("param"),
    {"device", 'd', NULL, NULL},
    {0},
};

const Flag ENCODING_FLAGS[] = {JOB_FLAG("input-curve"), JOB_FLAG("input-encoding"), {0}};
const Flag VIEW_FLAGS[] = {JOB_FLAG("camera"), JOB_FLAG("fov"), {0}};
const Flag VIEW_TRANSFORM_FLAGS[] = {JOB_FLAG("view-transform"), JOB_FLAG("display"),
                                     JOB_FLAG("look"),           JOB_FLAG("colorspace"),
                                     JOB_FLAG("ocio"),           {0}};

bool has_view_transform(const Arguments *arguments)
{
    for (const Flag *flag = VIEW_TRANSFORM_FLAGS; flag->name; flag++)
        if (argument(arguments, flag->name))
            return true;
    return false;
}

const char *first_denoising_flag(const Arguments *arguments)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++)
        if (argument(arguments, option->key) && strcmp(option->key, "max-memory") != 0)
            return option->key;
    static const char *const CHOOSERS[] = {"filter", "preset", "param", "mix"};
    for (size_t i = 0; i < COUNT_OF(CHOOSERS); i++)
        if (argument(arguments, CHOOSERS[i]))
            return CHOOSERS[i];
    return NULL;
}

const char *first_filter_flag(const Arguments *arguments)
{
    return argument(arguments, "max-memory") ? "max-memory" : first_denoising_flag(arguments);
}

bool open_context(const Arguments *arguments, lobecl_context **context)
{
    /* One frame cannot be shared. */
    const char *device = argument(arguments, "device");
    return succeeded(lobecl_context_create(g_strcmp0(device, "all") == 0 ? NULL : device,
                                           console_log, NULL, context));
}

bool open_only_device(uint32_t device, lobecl_context **context)
{
    char number[16];
    g_snprintf(number, sizeof number, "%u", device);
    lobecl_context_destroy(*context);
    return succeeded(lobecl_context_create(number, console_log, NULL, context));
}

char *tuning_in_force(const Arguments *arguments, const lobecl_context *context)
{
    const char *schedule = argument(arguments, "schedule"), *forced = getenv("LOBECL_TUNING");
    if (g_strcmp0(schedule, "direct") == 0)
        return g_strdup("");
    const bool takes_kept = !schedule || g_str_equal(schedule, "auto");
    return g_strstrip(
        g_strjoin(" ", takes_kept ? lobecl_context_tuning(context) : "", forced, NULL));
}

bool make_filter(const Arguments *arguments, lobecl_context *context, lobecl_filter **filter)
{
    return succeeded(lobecl_job_create_filter(arguments_job(arguments), context, filter));
}

bool bind_camera(const Arguments *arguments, const lobecl_camera *camera, lobecl_filter *filter)
{
    const char *path = argument(arguments, "camera");
    return lobecl_filter_set_camera(filter, camera->struct_size ? camera : NULL) == LOBECL_OK ||
           REFUSE("%s: %s", path ? path : "the view", lobecl_last_error());
}

const char *pass_source(const lobecl_frame *frame, const char *role)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(frame, i)); i++)
        if (strcmp(pass->role, role) == 0)
            return pass->source;
    return NULL;
}

const Flag ANIMATION_FLAGS[] = {
    JOB_FLAG("frames"), JOB_FLAG("skip-existing"), JOB_FLAG("temporal"), {0}};

int show_sequence_progress(void *job, double share)
{
    const lobecl_job_info *info = lobecl_job_describe(job);
    if (!info->is_batch)
        return 0;
    console_stop_holding();
    if (share > 0 && share < 1)
        console_progress(info->written + info->failed, info->frames, "filtering");
    return 0;
}
