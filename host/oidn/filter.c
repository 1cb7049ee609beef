#include "oidn/filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool filter_lock(OidnFilter *filter, const char *key)
{
    if (!is_handle(filter, "filter") || !succeeded(filter->device, check_key(key)))
        return false;
    device_lock(filter->device);
    return true;
}

void filter_unlock_changed(OidnFilter *filter, OidnError code)
{
    if (code == OIDN_OK)
        filter->is_committed = false;
    device_unlock(filter->device, code);
}

static OidnError create(OidnDevice *device, const char *type, OidnFilter **out)
{
    const bool is_lightmap = type && strcmp(type, "RTLightmap") == 0;
    if (!is_lightmap && (!type || strcmp(type, "RT") != 0))
        return FAIL(OIDN_INVALID_ARGUMENT, "unknown filter '%s': expected RT or RTLightmap",
                    type ? type : "");
    if (!(*out = malloc(sizeof **out)))
        return error_from(FAIL_MEMORY());
    device->filter_count++;
    **out = (OidnFilter){.references = 1,
                         .device = device,
                         .is_lightmap = is_lightmap,
                         .quality = OIDN_HIGH,
                         .max_memory_mb = -1,
                         .input_scale = NAN};
    oidnRetainDevice(device);
    return OIDN_OK;
}

OidnFilter *oidnNewFilter(OidnDevice *device, const char *type)
{
    if (!device_is_ready(device))
        return NULL;
    OidnFilter *filter = NULL;
    device_lock(device);
    device_unlock(device, create(device, type, &filter));
    return filter;
}

void oidnRetainFilter(OidnFilter *filter)
{
    if (is_handle(filter, "filter"))
        filter->references++;
}

void oidnReleaseFilter(OidnFilter *filter)
{
    if (!is_handle(filter, "filter") || --filter->references > 0)
        return;
    OidnDevice *device = filter->device;
    device_lock(device);
    device->filter_count--;
    for (size_t i = 0; !device->filter_count && i < COUNT_OF(device->by_quality); i++) {
        lobecl_filter_destroy(device->by_quality[i]);
        device->by_quality[i] = NULL;
    }
    device_unlock(device, OIDN_OK);
    for (FilterImage *image = filter->images; image < filter->images + SLOT_COUNT; image++) {
        free(image->scratch.data);
        if (image->buffer)
            oidnReleaseBuffer(image->buffer);
    }
    free(filter);
    oidnReleaseDevice(device);
}

void oidnSetFilterProgressMonitorFunction(OidnFilter *filter, OidnProgressFunction function,
                                          void *user)
{
    if (!is_handle(filter, "filter"))
        return;
    device_lock(filter->device);
    filter->progress = function;
    filter->progress_user = user;
    device_unlock(filter->device, OIDN_OK);
}

static OidnError check_images(const FilterImage images[SLOT_COUNT])
{
    const Image *output = &images[SLOT_OUTPUT].view, *main_input = NULL;
    if (!images[SLOT_OUTPUT].is_set)
        return FAIL(OIDN_INVALID_OPERATION, "the filter has no output image");
    for (Slot slot = 0; slot < SLOT_OUTPUT; slot++) {
        const Image *input = &images[slot].view;
        if (!images[slot].is_set)
            continue;
        if (input->channels > 3)
            return FAIL(OIDN_INVALID_OPERATION,
                        "%s has 4 channels: give 3, and a pixel stride that skips the fourth",
                        SLOT_NAMES[slot]);
        if (input->width != output->width || input->height != output->height)
            return FAIL(OIDN_INVALID_OPERATION, "%s is %dx%d, but output is %dx%d",
                        SLOT_NAMES[slot], input->width, input->height, output->width,
                        output->height);
        main_input = main_input ? main_input : input;
    }
    if (!main_input)
        return FAIL(OIDN_INVALID_OPERATION, "the filter has no input image");
    if (main_input->channels != output->channels)
        return FAIL(OIDN_INVALID_OPERATION, "the input has %d channels, but the output has %d",
                    main_input->channels, output->channels);
    return OIDN_OK;
}

static OidnError check_modes(const OidnFilter *filter)
{
    const FilterImage *images = filter->images;
    if (filter->has_weights)
        return FAIL(OIDN_INVALID_OPERATION,
                    "weights for Open Image Denoise's networks do not fit lobecl's: unset them");
    if (filter->hdr && filter->srgb)
        return FAIL(OIDN_INVALID_OPERATION, "hdr and srgb are both set, but sRGB is for LDR only");
    if (images[SLOT_COLOR].is_set)
        return OIDN_OK;
    if (filter->is_lightmap || filter->hdr ||
        (images[SLOT_NORMAL].is_set && (images[SLOT_ALBEDO].is_set || filter->srgb)))
        return FAIL(OIDN_INVALID_OPERATION,
                    "the filter has no color image, and without one it can only prefilter, as RT "
                    "and without hdr, either albedo or, without srgb, normal");
    return OIDN_OK;
}

static OidnError commit(OidnFilter *filter)
{
    filter->is_committed = false;
    TRY(check_images(filter->images));
    TRY(check_modes(filter));
    TRY(filter_prepare(filter));
    filter->is_committed = true;
    return OIDN_OK;
}

void oidnCommitFilter(OidnFilter *filter)
{
    if (!is_handle(filter, "filter"))
        return;
    device_lock(filter->device);
    device_unlock(filter->device, filter->is_committed ? OIDN_OK : commit(filter));
}

static OidnError check_committed(const OidnFilter *filter)
{
    return filter->is_committed
               ? OIDN_OK
               : FAIL(OIDN_INVALID_OPERATION, "the filter has changes that are not committed");
}

static OidnError run(const Operation *operation)
{
    TRY(check_committed(operation->target)); /* another thread may have changed it meanwhile */
    return filter_denoise(operation->target);
}

static void execute(OidnFilter *filter, bool is_async)
{
    if (is_handle(filter, "filter") && succeeded(filter->device, check_committed(filter)))
        device_run(filter->device, (Operation){.run = run, .target = filter}, is_async);
}

void oidnExecuteFilter(OidnFilter *filter)
{
    execute(filter, false);
}

void oidnExecuteFilterAsync(OidnFilter *filter)
{
    execute(filter, true);
}
