#include "io/passes/pass.h"

#include "io/codecs/eyes.h"

#include <stdlib.h>

lobecl_status lcl_image_allocate(const Resources *resources, Window size, int channels, bool half,
                                 Image *image)
{
    const Image shape = {
        .width = size.width, .height = size.height, .channels = channels, .half = half};
    const size_t bytes = lcl_image_packed_bytes(&shape);
    void *data = resources->allocate ? resources->allocate(resources->user, bytes) : malloc(bytes);
    if (!data)
        return FAIL_MEMORY();
    if (!resources->allocate)
        lcl_prefer_large_pages(data, bytes);
    *image = lcl_image_packed_like(&shape, data);
    return LOBECL_OK;
}

void lcl_image_free(const Resources *resources, Image *image)
{
    if (image->data && resources->release)
        resources->release(resources->user, image->data);
    else
        free(image->data);
    *image = (Image){0};
}

lobecl_layout lcl_image_layout(const Image *image)
{
    lobecl_layout layout = lobecl_packed_layout((uint32_t)image->width, (uint32_t)image->height,
                                                (uint32_t)image->channels);
    layout.sample_type = image->half ? LOBECL_FLOAT16 : LOBECL_FLOAT32;
    return layout;
}

void lcl_pass_describe(Pass *pass)
{
    pass->source[0] = '\0';
    if (!pass->input->is_main)
        lcl_text_append(pass->source, sizeof pass->source, "%s: ", pass->input->file->source.name);
    lcl_formula_describe(&pass->formula, pass->role, &pass->input->layers, pass->source,
                         sizeof pass->source);
    const char *curve = lcl_pass_has_curves(pass) ? "tagged"
                        : pass->formula.srgb      ? "srgb"
                                                  : "linear";
    if (lcl_pass_has_curves(pass))
        lcl_text_append(pass->source, sizeof pass->source, " (tagged curve)");
    const FileLayer *layer = &pass->input->layers.items[pass->formula.terms[0].layer.layer];
    const char *eye = lcl_eye_name(pass->input->file, layer->eye);
    if (eye && (pass->role == ROLE_COLOR || layer->eye != pass->input->layers.eye))
        lcl_text_append(pass->source, sizeof pass->source, " (%s)", eye);
    pass->info = (lobecl_pass_info){lcl_role_name(pass->role),
                                    pass->source,
                                    pass->input->file->source.name,
                                    curve,
                                    lcl_encoding_name(pass->role, pass->formula.encoding),
                                    eye,
                                    pass->formula.terms[0].layer.name};
}

void lcl_pass_set(Pass *pass, Role role, Input *input, const Formula *formula)
{
    *pass = (Pass){.input = input, .role = role, .formula = *formula};
    pass->heeds_tags = lcl_role_has_curve_in(role, lcl_formula_part(formula, input->file));
    pass->formula.srgb = pass->heeds_tags && lcl_pass_space(pass)->transfer == TRANSFER_SRGB;
    lcl_pass_describe(pass);
}
