/* The devices that a job has opened. */
#ifndef LOBECL_JOB_DEVICE_H
#define LOBECL_JOB_DEVICE_H

#include "job/state.h"

typedef struct JobDevice {
    char *choice; /* as lobecl_context_create took it */
    GMutex lock;  /* for the two below, while a batch's threads run */
    lobecl_context *context;
    const lobecl_device_info *first; /* that the context began on */
    Log log;                         /* where the context's messages now go */
} JobDevice;

/* Leaves in `job->devices` those that the option "device" names. One frame cannot be shared, so
 * without `is_batch` there is just one. Their messages go to the job's log. */
lobecl_status lcl_job_open_devices(lobecl_job *job, bool is_batch);
/* Of a JobDevice, as a GDestroyNotify. */
void lcl_job_device_close(void *item);

static inline JobDevice *lcl_job_device(const lobecl_job *job, guint index)
{
    return job->devices->pdata[index];
}

#endif
