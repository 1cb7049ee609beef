/* The layer that holds a render's picture: whether there is one, and whether it is denoised. */
#include "io/frame.h"

#include <math.h>

static const Selection *color_layer(const lobecl_frame *frame)
{
    return &frame->passes[ROLE_COLOR].recipe.terms[0].layer;
}

lobecl_status lobecl_frame_check_color(const lobecl_frame *frame)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_check_color: frame is NULL");
    const Pass *color = &frame->passes[ROLE_COLOR];
    const Input *input = frame->inputs;
    const char *file = input->picture.source.name;
    if (color->input && (color->assigned || input->found.color_origin == COLOR_NAMED))
        return LOBECL_OK;
    if (color->input && input->found.color_origin == COLOR_GUESSED) {
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "%s: no layer has a name that is known for the colour, so %s is taken", file,
                color->source);
        return LOBECL_OK;
    }
    char list[1024] = "";
    for (int i = 0; i < input->layers.count; i++) {
        const Layer *layer = &input->layers.items[i];
        lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "",
                        layer->name[0] ? layer->name : layer->channels);
    }
    return FAIL(LOBECL_ERROR_MISSING_INPUT,
                "%s: there is no colour, only guides or mattes: %s. Name a layer to take it anyway",
                file, list);
}

/* Where Blender has denoised, "Noisy Image" is the input, and "Combined" the place for a result. */
Selection lcl_frame_beauty(const lobecl_frame *frame)
{
    const Span name = lcl_span(color_layer(frame)->name);
    Selection combined;
    if (!frame->passes[ROLE_COLOR].assigned && lcl_name_in(lcl_span_tail(name), "Noisy Image") &&
        lcl_layers_find(&frame->inputs->layers, lcl_span_head(name), lcl_span("Combined"),
                        &combined))
        return combined;
    return *color_layer(frame);
}

typedef struct Measures {
    double light; /* the sum of the pixels' greys */
    double grain; /* the sum of the relative steps between neighbours */
} Measures;

static double grey_at(const float *pixel)
{
    const double grey = (double)pixel[0] + pixel[1] + pixel[2];
    return isfinite(grey) && grey > 0 ? grey : 0;
}

static lobecl_status measure(lobecl_frame *frame, Pass *pass, Measures *sums)
{
    const float *pixel;
    lobecl_layout layout;
    TRY(lcl_pass_read(frame, pass, &pixel, &layout));
    *sums = (Measures){0};
    for (uint32_t y = 0; y < layout.height; y++) {
        double left = grey_at(pixel);
        for (uint32_t x = 0; x < layout.width; x++, pixel += layout.channels) {
            const double grey = grey_at(pixel);
            sums->light += grey;
            sums->grain += grey == left ? 0 : fabs(grey - left) / (grey + left);
            left = grey;
        }
    }
    return LOBECL_OK;
}

lobecl_status lobecl_frame_find_denoised(lobecl_frame *frame, const char **layer)
{
    if (!frame || !layer)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_find_denoised: frame or layer is NULL");
    *layer = NULL;
    const Selection beauty =
        frame->passes[ROLE_COLOR].input ? lcl_frame_beauty(frame) : (Selection){0};
    if (!beauty.count || beauty.layer == color_layer(frame)->layer)
        return LOBECL_OK;
    const Recipe recipe = recipe_of(beauty);
    lcl_pass_set(frame, &frame->denoised, ROLE_COLOR, frame->inputs, &recipe);
    Measures noisy, finished;
    lobecl_status status = measure(frame, &frame->passes[ROLE_COLOR], &noisy);
    if (status == LOBECL_OK)
        status = measure(frame, &frame->denoised, &finished);
    lcl_pass_forget(&frame->denoised);
    frame->denoised = (Pass){0};
    /* A denoiser that failed or was cancelled leaves a copy of the noise, or a black picture. */
    if (status == LOBECL_OK && finished.grain < 0.98 * noisy.grain &&
        finished.light > noisy.light / 2)
        *layer = frame->inputs->layers.items[beauty.layer].name;
    return status;
}
