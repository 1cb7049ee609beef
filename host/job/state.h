/* The state behind lobecl_job. While a run's threads work, they only read its options. */
#ifndef LOBECL_JOB_STATE_H
#define LOBECL_JOB_STATE_H

#include "base/error.h"
#include "base/json.h"
#include "io/codecs/ocio.h"
#include "job/listing.h"
#include "job/preset.h"

#include <lobecl/lobecl_job.h>

struct lobecl_job {
    Log log;
    lobecl_progress_fn progress;
    void *progress_user;
    lobecl_output_fn listener;
    void *listener_user;

    cJSON *options;        /* the job's own, as text by key; a switch that is off is absent */
    cJSON *filter_options; /* the same for the filter */
    Preset preset;
    bool has_warned_of_format; /* that an output does not take the options for a .png */
    OcioView *view;            /* NULL until an output needs it; kept until an option changes */

    GPtrArray *devices; /* kept from run to run, with the kernels that they have loaded */
    Listing listing;
    GMutex folders_lock;
    GPtrArray *made_folders; /* by the present run, outermost first */
    lobecl_job_info info;
};

static inline double lcl_now_ms(void)
{
    return (double)g_get_monotonic_time() / 1e3;
}

/* Says which file, option or frame the latest error concerns, if `status` is one. */
static inline lobecl_status lcl_error_about(const char *subject, lobecl_status status)
{
    return status == LOBECL_OK ? status : FAIL(status, "%s: %s", subject, lobecl_last_error());
}

#endif
