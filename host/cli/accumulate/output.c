/* Writing an accumulated frame: with all its passes, or denoised. */
#include "accumulation.h"

#include "setup.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PASSES = 32 };

typedef struct Passes {
    size_t count;
    lobecl_pass_image images[MAX_PASSES];
    lobecl_layout layouts[MAX_PASSES];
    float *pixels[MAX_PASSES];
} Passes;

static bool read_passes(const Accumulation *own, bool color_only, Passes *passes)
{
    const char *role;
    for (size_t i = 0; i < (color_only ? 1 : MAX_PASSES) && (role = lobecl_role_at(i)); i++) {
        const uint32_t channels = lobecl_accumulator_channels(own->accumulator, role);
        if (!channels || (strcmp(role, "variance") == 0 && argument(own->arguments, role)))
            continue;
        const size_t at = passes->count++;
        passes->layouts[at] = lobecl_packed_layout(own->info->width, own->info->height, channels);
        passes->pixels[at] =
            calloc((size_t)own->info->width * own->info->height, channels * sizeof(float));
        passes->images[at] = (lobecl_pass_image){role, passes->pixels[at], &passes->layouts[at]};
        if (!passes->pixels[at])
            return REFUSE("out of memory");
        if (!succeeded(lobecl_accumulator_read(own->accumulator, role, passes->pixels[at],
                                               &passes->layouts[at])))
            return false;
    }
    return passes->count ||
           REFUSE("no subframe so far has any weight, so there is nothing to write");
}

static bool filter_into(const Accumulation *own, const Passes *passes, float *clean)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++)
        lobecl_filter_input(own->filter, role, NULL, NULL);
    for (const lobecl_pass_image *pass = passes->images; pass < passes->images + passes->count;
         pass++)
        if (!succeeded(lobecl_filter_input(own->filter, pass->role, pass->data, pass->layout)))
            return false;
    const bool has_position = lobecl_accumulator_channels(own->accumulator, "position");
    lobecl_camera camera;
    return succeeded(lobecl_job_camera(arguments_job(own->arguments),
                                       has_position ? NULL : own->latest, &camera)) &&
           bind_camera(own->arguments, &camera, own->filter) &&
           succeeded(lobecl_filter_output(own->filter, "color", clean, passes->layouts)) &&
           succeeded(lobecl_filter_run(own->filter));
}

/* Replaces the colour. */
static bool denoise(const Accumulation *own, Passes *passes)
{
    const lobecl_layout *layout = passes->layouts;
    float *noisy = passes->pixels[0];
    if (!argument(own->arguments, "mix"))
        return filter_into(own, passes, noisy);
    float *clean = calloc((size_t)layout->width * layout->height, layout->channels * sizeof *clean);
    if (!clean)
        return REFUSE("out of memory");
    const bool done =
        filter_into(own, passes, clean) &&
        succeeded(lobecl_job_mix(arguments_job(own->arguments), noisy, layout, clean, layout));
    passes->images[0].data = passes->pixels[0] = clean;
    free(noisy);
    return done;
}

bool accumulation_write(const Accumulation *own, const char *path)
{
    Passes passes = {0};
    const bool done = read_passes(own, !own->filter && !lcl_path_ends_in(path, ".exr"), &passes) &&
                      (!own->filter || denoise(own, &passes)) &&
                      succeeded(lobecl_job_write(arguments_job(own->arguments), path, passes.images,
                                                 own->filter ? 1 : passes.count, own->latest,
                                                 &own->state_note.windows));
    for (size_t i = 0; i < passes.count; i++)
        free(passes.pixels[i]);
    return done;
}
