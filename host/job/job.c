/* A job's lifetime and callbacks. */
#include "job/device.h"

lobecl_status lobecl_job_create(lobecl_log_fn log, void *user, lobecl_job **out)
{
    if (!out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_create: out is NULL");
    lobecl_job *job = *out = g_new0(lobecl_job, 1);
    job->log = (Log){log, user};
    job->options = cJSON_CreateObject();
    job->filter_options = cJSON_CreateObject();
    job->devices = g_ptr_array_new_with_free_func(lcl_job_device_close);
    job->made_folders = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&job->folders_lock);
    g_mutex_init(&job->listing.lock);
    return LOBECL_OK;
}

void lobecl_job_destroy(lobecl_job *job)
{
    if (!job)
        return;
    g_ptr_array_unref(job->devices);
    g_ptr_array_unref(job->made_folders);
    lcl_listing_forget(&job->listing);
    g_mutex_clear(&job->listing.lock);
    g_mutex_clear(&job->folders_lock);
    lcl_preset_release(&job->preset);
    lcl_ocio_close(job->view);
    cJSON_Delete(job->options);
    cJSON_Delete(job->filter_options);
    g_free(job);
}

lobecl_status lobecl_job_set_progress(lobecl_job *job, lobecl_progress_fn function, void *user)
{
    if (!job)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_set_progress: job is NULL");
    job->progress = function;
    job->progress_user = user;
    return LOBECL_OK;
}

lobecl_status lobecl_job_set_output_listener(lobecl_job *job, lobecl_output_fn function, void *user)
{
    if (!job)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_set_output_listener: job is NULL");
    job->listener = function;
    job->listener_user = user;
    return LOBECL_OK;
}

const lobecl_job_info *lobecl_job_describe(const lobecl_job *job)
{
    return job ? &job->info : NULL;
}
