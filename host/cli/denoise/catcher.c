#include "catcher.h"

#include "render.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* In a stereo file, the eye follows the pass's name. */
static bool has_pass(const lobecl_frame *frame, const char *pass)
{
    const char *view_layer = lobecl_frame_describe(frame)->view_layer;
    if (!view_layer)
        return false;
    char *start = g_strconcat(view_layer, ".", pass, NULL);
    const lobecl_layer_info *layer;
    size_t i = 0;
    while ((layer = lobecl_frame_layer_at(frame, i)) && !g_str_has_prefix(layer->name, start))
        i++;
    g_free(start);
    return layer;
}

bool catcher_is_noisy(const lobecl_frame *frame)
{
    return has_pass(frame, CATCHER_LAYER) && !has_pass(frame, "Noisy " CATCHER_LAYER);
}

bool catcher_is_color(const lobecl_frame *frame)
{
    const char *source = render_source(frame, "color");
    return source && strstr(source, CATCHER_LAYER) && !strstr(source, CATCHER_LAYER ".");
}

float *catcher_albedo(const lobecl_layout *color)
{
    const size_t count = (size_t)color->width * color->height;
    float *white = malloc(count * sizeof *white);
    for (size_t i = 0; white && i < count; i++)
        white[i] = 1;
    return white;
}
