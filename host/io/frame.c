#include "io/frame.h"

#include "io/camera.h"
#include "io/format.h"

#include <stdlib.h>
#include <string.h>

static void close_input(Input *input)
{
    lcl_layers_free(&input->layers);
    lcl_picture_close(&input->picture);
    free(input);
}

static lobecl_status open_input(const char *name, const void *bytes, size_t size, const Log *log,
                                Input **out)
{
    Input *input = calloc(1, sizeof *input);
    if (!input)
        return FAIL_MEMORY();
    lobecl_status status = lcl_picture_open(name, bytes, size, &input->picture);
    if (status == LOBECL_OK)
        status = lcl_layers_build(&input->picture, &input->layers);
    if (status != LOBECL_OK) {
        close_input(input);
        return status;
    }
    lcl_recognise(&input->layers, log, &input->found);
    *out = input;
    return LOBECL_OK;
}

static lobecl_status find_input(lobecl_frame *frame, const char *path, Input **out)
{
    Input **link = &frame->inputs;
    while (path && *link && strcmp((*link)->picture.source.name, path) != 0)
        link = &(*link)->next;
    if (path && !*link)
        TRY(open_input(path, NULL, 0, &frame->log, link));
    *out = *link;
    return LOBECL_OK;
}

static void forget_pixels(Pass *pass)
{
    free(pass->pixels);
    pass->pixels = NULL;
}

static void drop_pass(Pass *pass)
{
    forget_pixels(pass);
    *pass = (Pass){0};
}

static void take_window(lobecl_frame *frame, Window data)
{
    frame->info.windows.data = data;
    frame->info.width = (uint32_t)data.width;
    frame->info.height = (uint32_t)data.height;
    for (Role role = 0; role < ROLE_COUNT; role++)
        forget_pixels(&frame->passes[role]);
}

static void align_to_color(lobecl_frame *frame)
{
    const Pass *color = &frame->passes[ROLE_COLOR];
    frame->color_picture = &color->input->picture;
    frame->color_part = color->input->layers.items[color->recipe.terms[0].layer.layer].part;
    const Part *part = &frame->color_picture->parts[frame->color_part];
    frame->info.windows.display = part->display;
    take_window(frame, part->data);
    frame->camera = lcl_header_camera(&frame->inputs->picture, frame->inputs->found.renderer, part);
}

static void describe_source(const lobecl_frame *frame, Pass *pass)
{
    pass->source[0] = '\0';
    if (pass->input != frame->inputs)
        lcl_text_append(pass->source, sizeof pass->source,
                        "%s: ", pass->input->picture.source.name);
    lcl_recipe_describe(&pass->recipe, &pass->input->layers, pass->source, sizeof pass->source);
}

static void set_pass(lobecl_frame *frame, Role role, Input *input, const Recipe *recipe)
{
    Pass *pass = &frame->passes[role];
    drop_pass(pass);
    *pass = (Pass){.input = input, .recipe = *recipe, .info = {lcl_role_name(role), pass->source}};
    pass->recipe.srgb = lcl_role_is_srgb_in(role, lcl_recipe_part(recipe, &input->picture));
    describe_source(frame, pass);
    if (role == ROLE_COLOR)
        align_to_color(frame);
}

static lobecl_status open_frame(const char *name, const void *bytes, size_t size, Log log,
                                lobecl_frame **out)
{
    lobecl_frame *frame = calloc(1, sizeof *frame);
    if (!frame)
        return FAIL_MEMORY();
    frame->log = log;
    const lobecl_status status = open_input(name, bytes, size, &log, &frame->inputs);
    if (status != LOBECL_OK) {
        free(frame);
        return status;
    }
    const Recognition *found = &frame->inputs->found;
    frame->info.format = frame->inputs->picture.format->name;
    frame->info.renderer = lcl_renderer_name(found->renderer);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (found->recipes[role].term_count)
            set_pass(frame, role, frame->inputs, &found->recipes[role]);
    *out = frame;
    return LOBECL_OK;
}

lobecl_status lobecl_frame_open(const char *path, lobecl_log_fn log, void *user, lobecl_frame **out)
{
    if (out)
        *out = NULL;
    if (!path || !out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_open: path or out is NULL");
    return open_frame(path, NULL, 0, (Log){log, user}, out);
}

lobecl_status lobecl_frame_open_memory(const char *name, const void *bytes, size_t size,
                                       lobecl_log_fn log, void *user, lobecl_frame **out)
{
    if (out)
        *out = NULL;
    if (!name || !bytes || !out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_open_memory: name, bytes or out is NULL");
    return open_frame(name, bytes, size, (Log){log, user}, out);
}

void lobecl_frame_close(lobecl_frame *frame)
{
    if (!frame)
        return;
    for (Role role = 0; role < ROLE_COUNT; role++)
        forget_pixels(&frame->passes[role]);
    while (frame->inputs) {
        Input *next = frame->inputs->next;
        close_input(frame->inputs);
        frame->inputs = next;
    }
    free(frame);
}

const lobecl_frame_info *lobecl_frame_describe(const lobecl_frame *frame)
{
    return frame ? &frame->info : NULL;
}

const lobecl_layer_info *lobecl_frame_layer_at(const lobecl_frame *frame, size_t index)
{
    if (!frame || index >= (size_t)frame->inputs->layers.count)
        return NULL;
    return &frame->inputs->layers.items[index].info;
}

const lobecl_pass_info *lobecl_frame_pass_at(const lobecl_frame *frame, size_t index)
{
    for (Role role = 0; frame && role < ROLE_COUNT; role++)
        if (frame->passes[role].input && index-- == 0)
            return &frame->passes[role].info;
    return NULL;
}

const lobecl_camera *lobecl_frame_camera(const lobecl_frame *frame)
{
    return frame && frame->camera.struct_size ? &frame->camera : NULL;
}

/* Whether the file's main image is a finished picture, and so no pass saved on its own. */
static bool is_whole_render(const Input *input)
{
    const Recipe *recipes = input->found.recipes;
    const int picture = recipes[ROLE_COLOR].terms[0].layer.layer;
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++) {
        /* Some programs save depth with every image. */
        if (role != ROLE_DEPTH && recipes[role].term_count &&
            recipes[role].terms[0].layer.layer != picture)
            return true;
    }
    return false;
}

static lobecl_status choose_recipe(const Input *input, Role role, const char *layer, Recipe *recipe)
{
    const Recognition *found = &input->found;
    if (layer) {
        Selection selection;
        TRY(lcl_layers_choose(&input->layers, found->view_layer, layer, &selection));
        *recipe = lcl_recognise_as(&input->layers, found->renderer, role, selection);
    } else if (found->recipes[role].term_count) {
        *recipe = found->recipes[role];
    } else if (is_whole_render(input)) {
        return FAIL(LOBECL_ERROR_MISSING_INPUT,
                    "%s: holds several passes, and none is recognised as %s: name its layer",
                    input->picture.source.name, lcl_role_name(role));
    } else {
        *recipe = lcl_recognise_as(&input->layers, found->renderer, role,
                                   found->recipes[ROLE_COLOR].terms[0].layer);
    }
    const int count = recipe->terms[0].layer.count;
    if (count < lcl_fewest_values(role))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s needs %d channels, but %s has %d",
                    input->picture.source.name, lcl_role_name(role), lcl_fewest_values(role),
                    layer ? layer : "the image", count ? count : 1);
    return LOBECL_OK;
}

/* Whether `role` holds only for the `whole` that it was rendered with. */
static bool depends_on(Role role, Role whole)
{
    if (whole == ROLE_COLOR)
        return role == ROLE_DIFFUSE || role == ROLE_EMISSION || role == ROLE_VARIANCE;
    return whole == ROLE_ALBEDO && (role == ROLE_DIFFUSE_ALBEDO || role == ROLE_SPECULAR_ALBEDO);
}

lobecl_status lobecl_frame_assign(lobecl_frame *frame, const char *role, const char *path,
                                  const char *layer)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_assign: frame is NULL");
    Role target;
    TRY(lcl_role_find(role, &target));
    if (path || layer) {
        Input *input;
        Recipe recipe;
        TRY(find_input(frame, path, &input));
        TRY(choose_recipe(input, target, layer, &recipe));
        if (target != ROLE_COLOR)
            TRY(lcl_frame_check_fit(frame, input, &recipe, target));
        set_pass(frame, target, input, &recipe);
        frame->passes[target].assigned = true;
    } else {
        drop_pass(&frame->passes[target]);
    }
    for (Role other = 0; other < ROLE_COUNT; other++)
        if (depends_on(other, target) && !frame->passes[other].assigned)
            drop_pass(&frame->passes[other]);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_set_curve(lobecl_frame *frame, const char *role, const char *curve)
{
    if (!frame || !curve)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_curve: frame or curve is NULL");
    Role target;
    TRY(lcl_role_find(role, &target));
    Pass *pass = &frame->passes[target];
    if (!lcl_name_in(lcl_span(curve), "srgb|linear"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "unknown curve '%s': expected srgb or linear", curve);
    if (!pass->input)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "there is no %s to give a curve", role);
    forget_pixels(pass);
    pass->recipe.srgb = lcl_name_in(lcl_span(curve), "srgb");
    describe_source(frame, pass);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_set_window(lobecl_frame *frame, const lobecl_window *data)
{
    if (!frame || !data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_window: frame or data is NULL");
    TRY(lcl_check_window("the data window", *data));
    take_window(frame, *data);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_read(lobecl_frame *frame, const char *role, const float **data,
                                lobecl_layout *layout)
{
    if (!frame || !data || !layout)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_read: frame, data or layout is NULL");
    *data = NULL;
    *layout = lobecl_packed_layout(0, 0, 0);
    Role wanted;
    TRY(lcl_role_find(role, &wanted));
    const Pass *pass = &frame->passes[wanted];
    if (!pass->input)
        return LOBECL_OK;
    if (!pass->pixels)
        TRY(lcl_frame_load(frame, wanted));
    *data = pass->pixels;
    *layout = lobecl_packed_layout(frame->info.width, frame->info.height,
                                   (uint32_t)lcl_recipe_channels(&pass->recipe, wanted));
    return LOBECL_OK;
}
