#include "api/shadow.h"

#include "analysis/shadows.h"
#include "cl/transfer.h"

#include <stdlib.h>

static Image alpha_of(const Image *image)
{
    Image alpha = *image;
    alpha.channels = 1;
    if (image->memory)
        alpha.offset += 3 * image->channel_stride;
    else
        alpha.data += 3 * image->channel_stride;
    return alpha;
}

static lobecl_status filter_alpha(lobecl_filter *filter, const Passage *passage, const Image *alpha)
{
    static const Role OF_THE_COLOR[] = {ROLE_ALBEDO,   ROLE_DIFFUSE_ALBEDO, ROLE_SPECULAR_ALBEDO,
                                        ROLE_VARIANCE, ROLE_DIFFUSE,        ROLE_EMISSION};
    Passage own = {passage->request, .start = passage->start,
                   .end = (passage->start + passage->end) / 2};
    own.request.inputs[ROLE_COLOR] = alpha_of(&passage->request.inputs[ROLE_COLOR]);
    for (size_t i = 0; i < COUNT_OF(OF_THE_COLOR); i++)
        own.request.inputs[OF_THE_COLOR[i]] = (Image){0};
    own.request.result = *alpha;
    own.request.weight_map = (Image){0};
    TRY(lcl_filter_analyse(filter, &own.request, &own.analysis));
    TRY(lcl_passage_run(filter, &own));
    filter->run.bad_pixels = 0; /* the colour's run counts them */
    return lcl_runtime_finish(&filter->context->runtime);
}

/* `color` is on the host. */
static lobecl_status filter_if_noisy(lobecl_filter *filter, Passage *passage, const Image *color,
                                     Image *alpha)
{
    if (!lcl_has_noisy_shadow(color, passage->analysis.exposure))
        return LOBECL_OK;
    const Image channel = alpha_of(&passage->request.result);
    *alpha = lcl_image_packed_like(&channel, malloc(lcl_image_packed_bytes(&channel)));
    if (!alpha->data)
        return FAIL_MEMORY();
    TRY(filter_alpha(filter, passage, alpha));
    lcl_keep_alpha_outside_shadow(color, passage->analysis.exposure, alpha);
    passage->start = (passage->start + passage->end) / 2;
    return lcl_settings_set(&passage->request.settings, "alpha", "keep");
}

lobecl_status lcl_shadow_filter(lobecl_filter *filter, Passage *passage, Image *alpha)
{
    const Request *request = &passage->request;
    if (!passage->analysis.has_transparency || passage->analysis.alpha_is_noisy ||
        request->result.channels < 4 || lcl_choice(&request->settings, OPTION_ALPHA) == ALPHA_KEEP)
        return LOBECL_OK;
    Image color;
    void *memory = NULL;
    lobecl_status status =
        lcl_image_on_host(&filter->context->runtime, &request->inputs[ROLE_COLOR], &color, &memory);
    if (status == LOBECL_OK)
        status = filter_if_noisy(filter, passage, &color, alpha);
    free(memory);
    return status;
}

lobecl_status lcl_shadow_write(Runtime *runtime, const Image *alpha, const Image *result)
{
    const Image channel = alpha_of(result);
    if (!result->memory) {
        lcl_image_copy(alpha, &channel);
        return LOBECL_OK;
    }
    Buffer buffer = {0};
    lobecl_status status = lcl_buffer_create(runtime, lcl_image_packed_bytes(alpha), &buffer);
    if (status == LOBECL_OK)
        status = lcl_buffer_write(runtime, &buffer, alpha->data);
    if (status == LOBECL_OK)
        status = lcl_transfer_out(runtime, &buffer, alpha,
                                  (Area){0, 0, alpha->width, alpha->height}, &channel);
    if (status == LOBECL_OK)
        status = lcl_runtime_finish(runtime);
    lcl_buffer_release(runtime, &buffer);
    return status;
}
