#include "io/passes/denoised.h"

#include "io/passes/load.h"

#include <math.h>

typedef struct Measures {
    double light, fine;
} Measures;

static const Selection *color_layer(const lobecl_frame *frame)
{
    return &frame->passes[ROLE_COLOR].formula.terms[0].layer;
}

Selection lcl_frame_result_layer(const lobecl_frame *frame)
{
    const Span name = lcl_span(color_layer(frame)->name);
    Selection combined;
    if (!frame->passes[ROLE_COLOR].assigned && lcl_name_in(lcl_span_tail(name), "Noisy Image") &&
        lcl_layers_find(&frame->inputs->layers, lcl_span_head(name), lcl_span("Combined"),
                        &combined))
        return combined;
    return *color_layer(frame);
}

static float grey_at(const Image *image, int x, int y)
{
    float values[3];
    lcl_image_triple(image, x, y, values);
    const float grey = values[0] + values[1] + values[2];
    return isfinite(grey) && grey > 0 ? grey : 0;
}

/* The sum of the pixels' greys, and that of the relative steps between neighbours, in about 64
 * rows.
 */
static Measures measure_rows(const Image *image)
{
    Measures sums = {0};
    for (int y = 0; y < image->height; y += image->height / 64 + 1) {
        double left = grey_at(image, 0, y);
        for (int x = 0; x < image->width; x++) {
            const double grey = grey_at(image, x, y);
            sums.light += grey;
            sums.fine += grey == left ? 0 : fabs(grey - left) / (grey + left);
            left = grey;
        }
    }
    return sums;
}

/* A denoiser that failed or was cancelled leaves a copy of the noise, or a black picture. */
static lobecl_status compare_with_noisy(lobecl_frame *frame, Selection layer, bool *is_denoised)
{
    const Formula formula = formula_of(layer);
    lcl_pass_set(&frame->denoised, ROLE_COLOR, frame->inputs, &formula);
    const lobecl_status status = lcl_pass_load(frame, &frame->denoised);
    if (status == LOBECL_OK) {
        const Measures noisy = measure_rows(&frame->passes[ROLE_COLOR].image);
        const Measures finished = measure_rows(&frame->denoised.image);
        *is_denoised = finished.fine < 0.98 * noisy.fine && finished.light > noisy.light / 2;
    }
    lcl_image_free(&frame->resources, &frame->denoised.image);
    frame->denoised = (Pass){0};
    return status;
}

lobecl_status lobecl_frame_find_denoised(lobecl_frame *frame, const char **layer)
{
    if (!frame || !layer)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_find_denoised: frame or layer is NULL");
    *layer = NULL;
    Pass *color = &frame->passes[ROLE_COLOR];
    if (!color->input || color->assigned || frame->inputs->found.renderer != RENDERER_BLENDER)
        return LOBECL_OK;
    const Selection result = lcl_frame_result_layer(frame);
    if (!result.count || result.layer == color_layer(frame)->layer)
        return LOBECL_OK;
    TRY(lcl_pass_load(frame, color));
    bool is_denoised = false;
    TRY(compare_with_noisy(frame, result, &is_denoised));
    if (is_denoised)
        *layer = frame->inputs->layers.items[result.layer].name;
    return LOBECL_OK;
}
