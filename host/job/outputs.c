#include "job/outputs.h"

#include "base/paths.h"
#include "io/codecs/format.h"
#include "io/passes/write.h"
#include "job/device.h"
#include "job/options.h"
#include "job/view_transform.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

void lcl_output_announce(const lobecl_job *job, const char *path)
{
    if (job->listener)
        job->listener(job->listener_user, path);
}

lobecl_status lcl_output_refuse_input(const char *path)
{
    return FAIL(LOBECL_ERROR_ARGUMENT,
                "%s is an input, and writing there would lose it: choose another name", path);
}

lobecl_status lcl_output_check_passes(const lobecl_frame *frame, long long number, const char *path)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; path[0] && (pass = lobecl_frame_pass_at(frame, i)); i++) {
        char pattern[PATH_BYTES];
        if (lcl_paths_are_same(pass->path, path) ||
            (lcl_path_has_contents(path) && lcl_path_mark_number(pass->path, number, pattern) &&
             lcl_path_is_frame_of(pattern, path)))
            return lcl_output_refuse_input(path);
    }
    return LOBECL_OK;
}

/* Whether a folder could be made at this path; 0 if so, and else the errno. */
static int probe_folder(const char *path)
{
    enum { MAY_WRITE = 2 }; /* W_OK, which Windows does not name */
    char *parent = g_path_get_dirname(path);
    const int cause = g_access(parent, MAY_WRITE) != 0           ? errno
                      : !g_file_test(parent, G_FILE_TEST_IS_DIR) ? ENOTDIR
                                                                 : 0;
    g_free(parent);
    return cause;
}

lobecl_status lcl_output_check_path(const char *path)
{
    const Format *format;
    TRY(lcl_format_of_path(path, &format));
    GPtrArray *missing = lcl_missing_folders(path);
    const bool has_folder = !missing->len;
    const int cause = has_folder ? 0 : probe_folder(missing->pdata[0]);
    g_ptr_array_unref(missing);
    if (cause)
        return lcl_fail_to_write(path, strerror(cause));
    return has_folder ? lobecl_image_check_path(path) : LOBECL_OK;
}

static bool names_file(const char *text, const char *path)
{
    return text && path[0] && lcl_paths_are_same(lcl_layer_path(text).file, path);
}

lobecl_status lcl_output_check(const lobecl_job *job, const char *path, const char *const *inputs,
                               size_t count)
{
    bool is_input = false;
    for (size_t i = 0; i < count; i++)
        is_input |= names_file(inputs[i], path);
    const char *role;
    for (size_t i = 0; (role = lcl_pass_option_at(i)); i++)
        is_input |= names_file(lcl_option(job, role), path);
    return is_input ? lcl_output_refuse_input(path) : lcl_output_check_path(path);
}

lobecl_status lcl_output_check_format(lobecl_job *job, const char *path)
{
    static const char *const FOR_EXR[] = {"sample-type", "compression"};
    for (size_t i = 0; i < COUNT_OF(FOR_EXR); i++)
        if (lcl_option(job, FOR_EXR[i]) && !lcl_path_ends_in(path, ".exr"))
            return FAIL(LOBECL_ERROR_ARGUMENT, "--%s is for an .exr, not %s", FOR_EXR[i], path);
    if (lcl_path_ends_in(path, ".png") || job->has_warned_of_format)
        return lcl_view_prepare(job, path);
    if (lcl_option_number(job, "exposure", 1) != 1)
        lcl_log(&job->log, LOBECL_LOG_WARNING,
                "--exposure is for .png only: %s keeps the input's levels", path);
    if (lcl_view_option(job))
        lcl_log(&job->log, LOBECL_LOG_WARNING, "--%s is for .png only: %s gets no view transform",
                lcl_view_option(job), path);
    job->has_warned_of_format = true;
    return LOBECL_OK;
}

double lcl_output_gain(const lobecl_job *job, const char *path)
{
    return lcl_path_ends_in(path, ".png") ? lcl_option_number(job, "exposure", 1) : 1;
}

Storage lcl_output_storage(const lobecl_job *job)
{
    return (Storage){.sample_type = lcl_option(job, "sample-type"),
                     .compression = lcl_option(job, "compression")};
}

lobecl_status lcl_output_make_folders(lobecl_job *job, const char *path)
{
    lobecl_status status = LOBECL_OK;
    g_mutex_lock(&job->folders_lock);
    GPtrArray *missing = lcl_missing_folders(path);
    for (guint i = 0; i < missing->len && status == LOBECL_OK; i++) {
        if (g_mkdir(missing->pdata[i], 0777) == 0)
            g_ptr_array_add(job->made_folders, g_strdup(missing->pdata[i]));
        else if (errno != EEXIST) /* another process may be writing the same sequence */
            status = lcl_fail_to_write(path, strerror(errno));
    }
    g_mutex_unlock(&job->folders_lock);
    g_ptr_array_unref(missing);
    return status;
}

lobecl_status lcl_job_end_run(lobecl_job *job, lobecl_status status)
{
    /* Removing fails for a folder that holds anything. */
    for (guint i = job->made_folders->len; status != LOBECL_OK && i-- > 0;)
        g_rmdir(job->made_folders->pdata[i]);
    g_ptr_array_set_size(job->made_folders, 0);
    /* By the next run, files may have come or gone, and a failed device may have recovered. */
    lcl_listing_forget(&job->listing);
    bool has_failed = status == LOBECL_ERROR_DEVICE;
    for (guint i = 0; i < job->devices->len; i++) {
        const JobDevice *device = lcl_job_device(job, i);
        has_failed |= lobecl_context_device(device->context) != device->first;
    }
    if (has_failed)
        g_ptr_array_set_size(job->devices, 0);
    return status;
}

lobecl_status lobecl_job_check_output(lobecl_job *job, const char *path, const char *const *inputs,
                                      size_t count)
{
    if (!job || !path || (count && !inputs))
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_check_output: job, path or inputs is NULL");
    lcl_output_announce(job, path);
    TRY(lcl_output_check(job, path, inputs, count));
    return lcl_output_check_format(job, path);
}

lobecl_status lobecl_job_write(lobecl_job *job, const char *path, const lobecl_pass_image *passes,
                               size_t count, const lobecl_frame *like,
                               const lobecl_windows *windows)
{
    if (!job || !path)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_write: job or path is NULL");
    TRY(lcl_view_prepare(job, path));
    const WriteOptions options = {
        .windows = windows, .storage = lcl_output_storage(job), .view = lcl_view_of(job, path)};
    lobecl_status status = lcl_output_make_folders(job, path);
    if (status == LOBECL_OK)
        status = lcl_passes_write(path, passes, count, like, options, lcl_output_gain(job, path));
    return lcl_job_end_run(job, status);
}
