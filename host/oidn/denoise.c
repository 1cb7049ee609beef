/* Runs lobecl's filter on the images and parameters of OIDN's. */
#include "base/integers.h"
#include "base/process.h"
#include "oidn/encoding.h"
#include "oidn/raw_guides.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A lower limit is raised to this, as OIDN allows, since smaller tiles could show seams. */
enum { LEAST_MEGABYTES = 128 };

static const char *const QUALITIES[] = {"fast", "balanced", "high"};

static Slot main_slot(const OidnFilter *filter)
{
    Slot slot = SLOT_COLOR;
    while (!filter->images[slot].is_set)
        slot++;
    return slot;
}

/* Of the main input and the output. lobecl finds its own exposure, so HDR needs no scale. */
static Encoding main_encoding(const OidnFilter *filter)
{
    const float scale = filter->input_scale;
    const float largest = isnormal(scale) && scale > 0 ? 1 / scale : 1;
    if (filter->directional || main_slot(filter) == SLOT_NORMAL)
        return (Encoding){CURVE_SIGNED, largest};
    if (filter->hdr || filter->is_lightmap)
        return UNCHANGED;
    return (Encoding){filter->srgb ? CURVE_SRGB : CURVE_LINEAR, largest};
}

/* An index of QUALITIES. A prefiltered guide is not what guides the picture, so the smallest
 * network will do. The middle one blurs edges between equally bright hues, of which signed values
 * consist. */
static int quality_in_force(const OidnFilter *filter)
{
    if (main_slot(filter) != SLOT_COLOR)
        return 0;
    const bool avoids_balanced = filter->directional && filter->quality == OIDN_BALANCED;
    return (avoids_balanced ? OIDN_HIGH : filter->quality) - OIDN_FAST;
}

static bool needs_scratch(const OidnFilter *filter, Slot slot)
{
    const int channels = filter->images[slot].view.channels;
    if (slot == main_slot(filter))
        return channels == 2 || main_encoding(filter).curve != CURVE_LINEAR;
    return channels == 2 || (channels == 1 && slot == SLOT_NORMAL);
}

static lobecl_layout layout_of(const Image *image)
{
    lobecl_layout layout = lobecl_packed_layout(image->width, image->height, image->channels);
    layout.sample_type = image->half ? LOBECL_FLOAT16 : LOBECL_FLOAT32;
    layout.pixel_stride = image->pixel_stride;
    layout.row_stride = image->row_stride;
    return layout;
}

static lobecl_status bind_input(const OidnFilter *filter, Slot role, const Image *image)
{
    const lobecl_layout layout = layout_of(image);
    return lobecl_filter_input(filter->lobecl, SLOT_NAMES[role], image->data, &layout);
}

/* The image that lobecl reads for a slot, or for the output's slot, writes. */
static const Image *bound_image(const OidnFilter *filter, Slot slot)
{
    const Slot input = slot == SLOT_OUTPUT ? main_slot(filter) : slot;
    return needs_scratch(filter, input) ? &filter->images[input].scratch
                                        : &filter->images[slot].view;
}

static lobecl_status bind_images(OidnFilter *filter)
{
    const Slot main_input = main_slot(filter);
    for (Slot slot = SLOT_COLOR; slot < SLOT_OUTPUT; slot++) {
        FilterImage *image = &filter->images[slot];
        if (needs_scratch(filter, slot) && !image->scratch.data &&
            !(image->scratch = rgb_image_like(&image->view)).data)
            return FAIL_MEMORY();
        TRY(bind_input(filter, slot, slot > main_input ? bound_image(filter, slot) : &(Image){0}));
    }
    TRY(bind_input(filter, SLOT_COLOR, bound_image(filter, main_input)));
    const Image *output = bound_image(filter, SLOT_OUTPUT);
    const lobecl_layout layout = layout_of(output);
    return lobecl_filter_output(filter->lobecl, "color", output->data, &layout);
}

static lobecl_status set_options(const OidnFilter *filter)
{
    const int asked = filter->max_memory_mb;
    char limit[16] = "auto";
    if (asked >= 0)
        snprintf(limit, sizeof limit, "%dM", lcl_max(asked, LEAST_MEGABYTES));
    TRY(lobecl_filter_set(filter->lobecl, "quality", QUALITIES[quality_in_force(filter)]));
    return lobecl_filter_set(filter->lobecl, "max-memory", limit);
}

/* Another of the device's filters may have run since this one was committed. */
static lobecl_status configure(OidnFilter *filter, lobecl_progress_fn progress)
{
    TRY(set_options(filter));
    TRY(lobecl_filter_set_progress(filter->lobecl, progress, filter));
    return bind_images(filter);
}

static bool has_pixels(const OidnFilter *filter)
{
    return filter->images[SLOT_OUTPUT].view.data != NULL;
}

OidnError filter_prepare(OidnFilter *filter)
{
    if (!has_pixels(filter))
        return OIDN_OK;
    lobecl_filter **shared = &filter->device->by_quality[quality_in_force(filter)];
    if (!*shared)
        TRY(error_from(lobecl_filter_create(filter->device->context->lobecl, "auto", shared)));
    filter->lobecl = *shared;
    TRY(error_from(configure(filter, NULL)));
    return error_from(lobecl_filter_commit(filter->lobecl));
}

static lobecl_status load_guide(OidnFilter *filter, Slot slot)
{
    FilterImage *guide = &filter->images[slot];
    if (raw_guide_find(slot, &guide->view, &guide->scratch))
        return bind_input(filter, slot, &guide->scratch);
    if (needs_scratch(filter, slot))
        decode_image(&guide->view, UNCHANGED, &guide->scratch);
    return bind_input(filter, slot, bound_image(filter, slot));
}

/* lobecl starts again when it moves to another device, but OIDN's progress never falls. */
static int tell_progress(void *user, double share)
{
    OidnFilter *filter = user;
    filter->share_done = fmax(filter->share_done, fmin(share, 1));
    return !filter->progress(filter->progress_user, filter->share_done);
}

static lobecl_status run(OidnFilter *filter)
{
    filter->share_done = 0;
    if (filter->progress && tell_progress(filter, 0))
        return FAIL(LOBECL_ERROR_CANCELLED, "cancelled by the progress function");
    TRY(configure(filter, filter->progress ? tell_progress : NULL));

    const Slot main_input = main_slot(filter);
    for (Slot slot = main_input + 1; slot < SLOT_OUTPUT; slot++)
        if (filter->images[slot].is_set)
            TRY(load_guide(filter, slot));
    const FilterImage *input = &filter->images[main_input];
    const Image *output = &filter->images[SLOT_OUTPUT].view;
    const Encoding encoding = main_encoding(filter);
    const bool uses_scratch = needs_scratch(filter, main_input);
    if (uses_scratch)
        decode_image(&input->view, encoding, &input->scratch);
    TRY(lobecl_filter_run(filter->lobecl));
    if (uses_scratch)
        encode_image(&input->scratch, encoding, output);
    else
        clamp_image(output, encoding.largest);
    return LOBECL_OK;
}

static lobecl_status prefilter(OidnFilter *filter, Slot slot)
{
    const Image *guide = &filter->images[slot].view;
    const Image raw = rgb_image_like(guide);
    if (!raw.data)
        return FAIL_MEMORY();
    decode_image(guide, UNCHANGED, &raw);
    const lobecl_status status = run(filter);
    if (status == LOBECL_OK)
        raw_guide_keep(slot, raw, &filter->images[SLOT_OUTPUT].view);
    else
        free(raw.data);
    return status;
}

OidnError filter_denoise(OidnFilter *filter)
{
    if (!has_pixels(filter))
        return OIDN_OK;
    const uint64_t start_ns = lcl_clock_ns();
    const Slot slot = main_slot(filter);
    TRY(error_from(slot == SLOT_COLOR ? run(filter) : prefilter(filter, slot)));
    const Context *context = filter->device->context;
    const Image *output = &filter->images[SLOT_OUTPUT].view;
    lcl_log(&context->log, LOBECL_LOG_INFO, "denoised %s of %dx%d at quality %s on %s in %.0f ms",
            SLOT_NAMES[slot], output->width, output->height, QUALITIES[quality_in_force(filter)],
            lobecl_context_device(context->lobecl)->name,
            (double)(lcl_clock_ns() - start_ns) / 1e6);
    return OIDN_OK;
}
