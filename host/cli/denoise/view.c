#include "view.h"

#include "camera_flags.h"
#include "catcher.h"
#include "render.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* For g_strfreev. */
static char **layer_names(const Arguments *arguments)
{
    const char *list = argument(arguments, "layers");
    char **names = g_strsplit(list ? list : "", ",", 0);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    return names;
}

static bool is_all(const char *name)
{
    return strcmp(name, "all") == 0;
}

static bool is_alpha(const char *name)
{
    return g_ascii_strcasecmp(name, "alpha") == 0 || g_ascii_strcasecmp(name, "A") == 0;
}

static bool layers_include(const Arguments *arguments, bool alpha)
{
    char **names = layer_names(arguments);
    bool included = false;
    for (char **name = names; *name; name++)
        included |= is_all(*name) || is_alpha(*name) == alpha;
    g_strfreev(names);
    return included;
}

bool layers_include_light(const Arguments *arguments)
{
    return layers_include(arguments, false);
}

static bool choose_light(const char *name, const View *views, size_t count)
{
    if (!name[0])
        return REFUSE("layers: expected all, or layers' names with commas between");
    bool is_taken = false;
    for (const View *view = views; view < views + count; view++) {
        const lobecl_status status =
            lobecl_frame_add_light(view->frame, is_all(name) ? NULL : name);
        is_taken |= status == LOBECL_OK;
        /* Only a layer that belongs to another view may be missing. */
        if (status != LOBECL_OK && status != LOBECL_ERROR_MISSING_INPUT)
            return succeeded(status);
    }
    return is_taken || succeeded(LOBECL_ERROR_MISSING_INPUT);
}

bool views_choose_lights(const Arguments *arguments, const View *views, size_t count)
{
    char **names = layer_names(arguments);
    bool done = *names || !argument(arguments, "layers") || choose_light("", views, count);
    for (char **name = names; done && *name; name++)
        done = is_alpha(*name) || choose_light(*name, views, count);
    g_strfreev(names);
    return done;
}

static float *allocate_like(const lobecl_layout *layout)
{
    return calloc((size_t)layout->width * layout->height, layout->channels * sizeof(float));
}

static bool read_lights(View *view)
{
    size_t count = 0;
    while (lobecl_frame_light_at(view->frame, count))
        count++;
    view->lights = g_new0(float *, count);
    view->light_count = count;
    for (size_t i = 0; i < count; i++) {
        const float *noisy;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read_light(view->frame, i, &noisy, &layout)))
            return false;
        view->lights[i] = allocate_like(&layout);
        if (!view->lights[i])
            return REFUSE("out of memory");
    }
    return true;
}

bool view_read(const Arguments *arguments, long long number, View *view)
{
    const bool is_catcher = catcher_is_color(view->frame);
    if (is_catcher && !succeeded(lobecl_frame_assign(view->frame, "albedo", NULL, NULL)))
        return false;
    if (!render_read(view->frame) || !read_lights(view) ||
        !succeeded(lobecl_frame_read(view->frame, "color", &view->noisy, &view->layout)) ||
        !camera_choose(arguments, view->frame, render_source(view->frame, "position"), number,
                       &view->camera))
        return false;
    if (is_catcher && !(view->white = catcher_albedo(&view->layout)))
        return REFUSE("out of memory");
    view->clean = allocate_like(&view->layout);
    if (view->clean && view->is_finished)
        memcpy(view->clean, view->noisy,
               (size_t)view->layout.width * view->layout.height * view->layout.channels *
                   sizeof(float));
    return view->clean || REFUSE("out of memory");
}

static bool bind_lights(const View *view, lobecl_filter *filter)
{
    for (size_t i = 0; i < view->light_count; i++) {
        const float *noisy;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read_light(view->frame, i, &noisy, &layout)) ||
            !succeeded(lobecl_filter_layer(filter, i, noisy, &layout, view->lights[i], &layout)))
            return false;
    }
    return succeeded(lobecl_filter_layer(filter, view->light_count, NULL, NULL, NULL, NULL));
}

/* Pixels and layers are paired by their places, which must mean the same in neighbouring frames. */
static uint64_t tag_of(const lobecl_frame *frame)
{
    const lobecl_window data = lobecl_frame_describe(frame)->windows.data;
    XXH64_hash_t tag = XXH64(&data, sizeof data, 0);
    const lobecl_light_info *light;
    for (size_t i = 0; (light = lobecl_frame_light_at(frame, i)); i++)
        tag = XXH64(light->layer, strlen(light->layer), tag);
    return tag;
}

bool view_bind(const Arguments *arguments, const View *view, lobecl_filter *filter)
{
    if (layers_include(arguments, true) && !argument(arguments, "alpha") &&
        !succeeded(lobecl_filter_set(filter, "alpha", "filter")))
        return false;
    const lobecl_layout grey = lobecl_packed_layout(view->layout.width, view->layout.height, 1);
    return render_bind(view->frame, filter) && bind_lights(view, filter) &&
           (!view->white || succeeded(lobecl_filter_input(filter, "albedo", view->white, &grey))) &&
           succeeded(lobecl_filter_set_tag(filter, tag_of(view->frame))) &&
           camera_bind(arguments, &view->camera, filter) &&
           succeeded(lobecl_filter_output(filter, "color", view->clean, &view->layout));
}

void view_release(View *view)
{
    for (size_t i = 0; i < view->light_count; i++)
        free(view->lights[i]);
    g_free(view->lights);
    free(view->clean);
    free(view->white);
    g_free(view->name);
    lobecl_frame_close(view->frame);
}
