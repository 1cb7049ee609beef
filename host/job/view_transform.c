#include "job/view_transform.h"

#include "base/paths.h"
#include "io/passes/write.h"
#include "job/options.h"

const char *lcl_view_option(const lobecl_job *job)
{
    static const char *const KEYS[] = {"view-transform", "display", "look", "colorspace", "ocio"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (lcl_option(job, KEYS[i]))
            return KEYS[i];
    return NULL;
}

static lobecl_status open_view(lobecl_job *job)
{
    if (job->view)
        return LOBECL_OK;
    const char *given = lcl_option(job, "ocio");
    const ViewNames wanted = {given ? given : g_getenv("OCIO"), lcl_option(job, "colorspace"),
                              lcl_option(job, "display"), lcl_option(job, "view-transform"),
                              lcl_option(job, "look")};
    if (!wanted.config || !wanted.config[0])
        return lcl_ocio_fail_without_config();
    TRY(lcl_error_about(given ? "--ocio" : "$OCIO", lcl_ocio_open(&wanted, &job->view)));
    const ViewNames *names = lcl_ocio_names(job->view);
    lcl_log(&job->log, wanted.view ? LOBECL_LOG_DEBUG : LOBECL_LOG_INFO,
            "the view transform is '%s', for the display '%s' of %s", names->view, names->display,
            names->config);
    return LOBECL_OK;
}

static bool takes_view(const lobecl_job *job, const char *path)
{
    return lcl_view_option(job) && lcl_path_ends_in(path, ".png");
}

lobecl_status lcl_view_prepare(lobecl_job *job, const char *path)
{
    return takes_view(job, path) ? open_view(job) : LOBECL_OK;
}

const OcioView *lcl_view_of(const lobecl_job *job, const char *path)
{
    return takes_view(job, path) ? job->view : NULL;
}

lobecl_status lobecl_job_apply_view_transform(lobecl_job *job, const lobecl_frame *like, float *rgb,
                                              size_t count)
{
    enum { PIXELS_AT_ONCE = 4096 };
    if (!job || (count && !rgb))
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_apply_view_transform: job or rgb is NULL");
    TRY(open_view(job));
    if (!count)
        return LOBECL_OK;
    const PixelSource source = lcl_pixel_source(like);
    ViewTransform transform;
    lobecl_status status = lcl_view_transform_begin(
        job->view, &source, lcl_option_number(job, "exposure", 1), &transform);
    for (size_t done = 0; done < count && status == LOBECL_OK; done += PIXELS_AT_ONCE)
        status = lcl_view_transform_apply(&transform, rgb + 3 * done,
                                          (int)MIN(count - done, PIXELS_AT_ONCE), 3);
    lcl_view_transform_release(&transform);
    return status;
}
