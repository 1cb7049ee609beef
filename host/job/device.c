#include "job/device.h"

#include "job/options.h"

#include <string.h>

enum { MAX_LISTED_DEVICES = 64 };

static void pass_on(void *user, int32_t level, const char *message)
{
    const Log *log = &((JobDevice *)user)->log;
    if (log->function)
        log->function(log->user, level, message);
}

void lcl_job_device_close(void *item)
{
    JobDevice *device = item;
    device->log = (Log){0};
    lobecl_context_destroy(device->context);
    g_mutex_clear(&device->lock);
    g_free(device->choice);
    g_free(device);
}

/* An earlier run's device serves again if it was opened by the same choice. */
static lobecl_status open_device(lobecl_job *job, guint index, const char *choice)
{
    if (index < job->devices->len && strcmp(lcl_job_device(job, index)->choice, choice) == 0) {
        lcl_job_device(job, index)->log = job->log;
        return LOBECL_OK;
    }
    g_ptr_array_set_size(job->devices, (int)index);
    JobDevice *device = g_new0(JobDevice, 1);
    g_mutex_init(&device->lock);
    device->choice = g_strdup(choice);
    device->log = job->log;
    const lobecl_status status = lobecl_context_create(choice, pass_on, device, &device->context);
    device->first = lobecl_context_device(device->context);
    if (status == LOBECL_OK)
        g_ptr_array_add(job->devices, device);
    else
        lcl_job_device_close(device);
    return status;
}

static lobecl_status open_all(lobecl_job *job, guint *count)
{
    do {
        char number[16];
        g_snprintf(number, sizeof number, "%u", *count);
        TRY(open_device(job, (*count)++, number));
    } while (lobecl_context_device_at(lcl_job_device(job, 0)->context, *count));
    return LOBECL_OK;
}

static lobecl_status open_listed(lobecl_job *job, const char *list, guint most, guint *count)
{
    char **choices = g_strsplit(list, ",", MAX_LISTED_DEVICES);
    lobecl_status status = open_device(job, (*count)++, *choices ? *choices : "");
    while (status == LOBECL_OK && *count < most && choices[*count]) {
        status = open_device(job, *count, choices[*count]);
        ++*count;
    }
    g_strfreev(choices);
    return status;
}

lobecl_status lcl_job_open_devices(lobecl_job *job, bool is_batch)
{
    const char *choice = lcl_option(job, "device");
    const bool is_all = g_strcmp0(choice, "all") == 0;
    guint count = 0;
    TRY(is_all && is_batch ? open_all(job, &count)
                           : open_listed(job, !choice || is_all ? "auto" : choice,
                                         is_batch ? MAX_LISTED_DEVICES : 1, &count));
    g_ptr_array_set_size(job->devices, (int)count);
    return LOBECL_OK;
}
