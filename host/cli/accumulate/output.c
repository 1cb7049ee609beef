/* Writing an accumulated frame: with all its passes, or denoised. */
#include "job.h"

#include "camera_flags.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PASSES = 32 };

typedef struct Passes {
    size_t count;
    lobecl_pass_image images[MAX_PASSES];
    lobecl_layout layouts[MAX_PASSES];
    float *pixels[MAX_PASSES];
} Passes;

static bool read_passes(const SubframeJob *job, bool color_only, Passes *passes)
{
    const char *role;
    for (size_t i = 0; i < (color_only ? 1 : MAX_PASSES) && (role = lobecl_role_at(i)); i++) {
        const uint32_t channels = lobecl_accumulator_channels(job->accumulator, role);
        if (!channels || (strcmp(role, "variance") == 0 && argument(job->arguments, role)))
            continue;
        const size_t at = passes->count++;
        passes->layouts[at] = lobecl_packed_layout(job->info->width, job->info->height, channels);
        passes->pixels[at] =
            calloc((size_t)job->info->width * job->info->height, channels * sizeof(float));
        passes->images[at] = (lobecl_pass_image){role, passes->pixels[at], &passes->layouts[at]};
        if (!passes->pixels[at])
            return REFUSE("out of memory");
        if (!succeeded(lobecl_accumulator_read(job->accumulator, role, passes->pixels[at],
                                               &passes->layouts[at])))
            return false;
    }
    return passes->count ||
           REFUSE("no subframe so far has any weight, so there is nothing to write");
}

/* In place. */
static bool denoise(const SubframeJob *job, const Passes *passes)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++)
        lobecl_filter_input(job->filter, role, NULL, NULL);
    for (const lobecl_pass_image *pass = passes->images; pass < passes->images + passes->count;
         pass++)
        if (!succeeded(lobecl_filter_input(job->filter, pass->role, pass->data, pass->layout)))
            return false;
    const bool has_position = lobecl_accumulator_channels(job->accumulator, "position");
    lobecl_camera camera;
    return camera_choose(job->arguments, job->latest, has_position, -1, &camera) &&
           camera_bind(job->arguments, &camera, job->filter) &&
           succeeded(lobecl_filter_output(job->filter, "color", passes->pixels[0],
                                          &passes->layouts[0])) &&
           succeeded(lobecl_filter_run(job->filter));
}

bool job_write(const SubframeJob *job, const char *path)
{
    Passes passes = {0};
    const bool done =
        read_passes(job, !job->filter && !path_ends_in(path, ".exr"), &passes) &&
        (!job->filter || denoise(job, &passes)) &&
        succeeded(lobecl_passes_write(path, passes.images, job->filter ? 1 : passes.count,
                                      job->latest, &job->bookmark.windows, job->exposure));
    for (size_t i = 0; i < passes.count; i++)
        free(passes.pixels[i]);
    return done;
}
