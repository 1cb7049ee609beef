#include "job/hidden.h"

#include "base/paths.h"

#include <string.h>

void lcl_hidden_request(lobecl_frame *frame, const char *output)
{
    const Pass *color = &frame->passes[ROLE_COLOR];
    const bool can_hide = lcl_path_ends_in(output, ".png") || lcl_path_ends_in(output, ".tif") ||
                          lcl_path_ends_in(output, ".tiff");
    if (!can_hide || !frame->color_file->parts[frame->color_part].straight_alpha ||
        lcl_formula_channels(&color->formula, ROLE_COLOR) < 4)
        return;
    frame->straight = *color;
    frame->straight.formula.terms[0].layer.alpha = NO_CHANNEL;
}

static size_t pixel_count(const Image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

/* Most files hide nothing, or one colour, and then there is nothing to filter. */
static bool hides_picture(const Image *color, const Image *straight, const float **hidden)
{
    const float *rgba = (const float *)color->data, *rgb = (const float *)straight->data;
    for (size_t i = 0; i < pixel_count(color); i++, rgba += 4, rgb += 3) {
        if (rgba[3] != 0)
            continue;
        if (!*hidden)
            *hidden = rgb;
        if (rgb[0] != (*hidden)[0] || rgb[1] != (*hidden)[1] || rgb[2] != (*hidden)[2])
            return true;
    }
    return false;
}

lobecl_status lcl_hidden_prepare(Beauty *beauty)
{
    lobecl_frame *frame = beauty->frame;
    const Pass *color = &frame->passes[ROLE_COLOR];
    Image *straight = &frame->straight.image;
    const float *hidden = NULL;
    if (straight->data && !color->formula.skips_alpha) {
        if (hides_picture(&color->image, straight, &hidden))
            return lcl_image_allocate(&frame->resources, frame->info.windows.data, 3, false,
                                      &beauty->hidden);
        beauty->hides_one_color = hidden != NULL;
        if (hidden)
            memcpy(beauty->hidden_color, hidden, sizeof beauty->hidden_color);
    }
    lcl_image_free(&frame->resources, straight);
    return LOBECL_OK;
}

void lcl_hidden_restore(const Beauty *beauty)
{
    const float *picture = (const float *)beauty->hidden.data;
    float *rgba = (float *)beauty->result.data;
    if (!picture && !beauty->hides_one_color)
        return;
    /* Writers leave the colour of a transparent pixel as it is. */
    for (size_t i = 0; i < pixel_count(&beauty->result); i++, rgba += 4)
        if (rgba[3] == 0)
            memcpy(rgba, picture ? picture + 3 * i : beauty->hidden_color, 3 * sizeof *rgba);
}
