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

static lobecl_status open_input(const char *name, const void *bytes, size_t size, Input **out)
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
    lcl_recognise(&input->layers, &input->found);
    *out = input;
    return LOBECL_OK;
}

static lobecl_status find_input(lobecl_frame *frame, const char *path, Input **out)
{
    Input **link = &frame->inputs;
    while (path && *link && strcmp((*link)->picture.source.name, path) != 0)
        link = &(*link)->next;
    if (path && !*link)
        TRY(open_input(path, NULL, 0, link));
    *out = *link;
    return LOBECL_OK;
}

static void forget_pixels(Pass *pass)
{
    free(pass->pixels);
    pass->pixels = NULL;
}

Pass *lcl_frame_pass(lobecl_frame *frame, size_t index)
{
    if (index < ROLE_COUNT)
        return &frame->passes[index];
    index -= ROLE_COUNT;
    if (index / 2 >= frame->light_count)
        return NULL;
    return index % 2 ? &frame->lights[index / 2]->tint : &frame->lights[index / 2]->product;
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
    Pass *pass;
    for (size_t i = 0; (pass = lcl_frame_pass(frame, i)); i++)
        forget_pixels(pass);
}

static void align_to_color(lobecl_frame *frame)
{
    const Pass *color = &frame->passes[ROLE_COLOR];
    frame->color_picture = &color->input->picture;
    frame->color_part = color->input->layers.items[color->recipe.terms[0].layer.layer].part;
    const Part *part = &frame->color_picture->parts[frame->color_part];
    frame->info.windows.display = part->display;
    take_window(frame, part->data);
    lcl_frame_drop_lights(frame);
    if (!frame->camera_is_given)
        frame->camera =
            lcl_header_camera(&frame->inputs->picture, frame->inputs->found.renderer, part);
}

static void describe_source(const lobecl_frame *frame, Pass *pass)
{
    pass->source[0] = '\0';
    if (pass->input != frame->inputs)
        lcl_text_append(pass->source, sizeof pass->source,
                        "%s: ", pass->input->picture.source.name);
    lcl_recipe_describe(&pass->recipe, pass->role, &pass->input->layers, pass->source,
                        sizeof pass->source);
    pass->info =
        (lobecl_pass_info){lcl_role_name(pass->role), pass->source,
                           pass->input->picture.source.name, pass->recipe.srgb ? "srgb" : "linear",
                           lcl_encoding_name(pass->role, pass->recipe.encoding)};
}

void lcl_pass_set(const lobecl_frame *frame, Pass *pass, Role role, Input *input,
                  const Recipe *recipe)
{
    drop_pass(pass);
    *pass = (Pass){.input = input, .role = role, .recipe = *recipe};
    pass->recipe.srgb = lcl_role_is_srgb_in(role, lcl_recipe_part(recipe, &input->picture));
    describe_source(frame, pass);
}

static void set_pass(lobecl_frame *frame, Role role, Input *input, const Recipe *recipe)
{
    lcl_pass_set(frame, &frame->passes[role], role, input, recipe);
    if (role == ROLE_COLOR)
        align_to_color(frame);
}

/* NULL if there is none of that name. One that is spelt just so comes first. */
static const char *find_view_layer(const lobecl_frame *frame, Span name)
{
    for (size_t i = 0; i < frame->view_layer_count; i++)
        if (lcl_same_spelling(lcl_span(frame->view_layers[i]), name))
            return frame->view_layers[i];
    for (size_t i = 0; i < frame->view_layer_count; i++)
        if (lcl_same_name(lcl_span(frame->view_layers[i]), name))
            return frame->view_layers[i];
    return NULL;
}

bool lcl_frame_has_view_layer(const lobecl_frame *frame, Span name)
{
    return find_view_layer(frame, name) != NULL;
}

static lobecl_status list_view_layers(lobecl_frame *frame)
{
    const Layers *layers = &frame->inputs->layers;
    frame->view_layers = calloc((size_t)layers->count, sizeof *frame->view_layers);
    if (!frame->view_layers)
        return FAIL_MEMORY();
    for (int i = 0; i < layers->count; i++) {
        if (!lcl_view_layer_starts_at(layers, frame->inputs->found.renderer, i))
            continue;
        const Span prefix = lcl_span_head(lcl_span(layers->items[i].name));
        char *name = lcl_text_format("%.*s", (int)prefix.length, prefix.start);
        if (!name)
            return FAIL_MEMORY();
        frame->view_layers[frame->view_layer_count++] = name;
    }
    return LOBECL_OK;
}

/* Gives each role that the caller has not assigned what is recognised in the main file. */
static void take_recognised(lobecl_frame *frame)
{
    const Recognition *found = &frame->inputs->found;
    frame->info.view_layer = find_view_layer(frame, found->view_layer);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (frame->passes[role].assigned)
            continue;
        if (found->recipes[role].term_count)
            set_pass(frame, role, frame->inputs, &found->recipes[role]);
        else
            drop_pass(&frame->passes[role]);
    }
}

static void take_view_layer(lobecl_frame *frame, const char *name)
{
    lcl_recognise_view_layer(&frame->inputs->layers, lcl_span(name), &frame->inputs->found);
    take_recognised(frame);
}

static lobecl_status open_frame(const char *name, const void *bytes, size_t size, Log log,
                                lobecl_frame **out)
{
    lobecl_frame *frame = calloc(1, sizeof *frame);
    if (!frame)
        return FAIL_MEMORY();
    frame->log = log;
    lobecl_status status = open_input(name, bytes, size, &frame->inputs);
    if (status == LOBECL_OK)
        status = list_view_layers(frame);
    if (status != LOBECL_OK) {
        lobecl_frame_close(frame);
        return status;
    }
    frame->info.format = frame->inputs->picture.format->name;
    frame->info.renderer = lcl_renderer_name(frame->inputs->found.renderer);
    take_recognised(frame);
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
    lcl_frame_drop_lights(frame);
    for (size_t i = 0; i < frame->view_layer_count; i++)
        free(frame->view_layers[i]);
    free(frame->view_layers);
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

lobecl_status lobecl_frame_set_camera(lobecl_frame *frame, const lobecl_camera *camera)
{
    if (!frame || !camera || camera->struct_size < sizeof *camera)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_camera: frame or camera is missing");
    if (!(camera->fov_x >= 0 && camera->fov_x < 180 && camera->fov_y >= 0 && camera->fov_y < 180 &&
          camera->fov_x + camera->fov_y > 0))
        return FAIL(LOBECL_ERROR_ARGUMENT, "the field of view must be between 0 and 180 degrees");
    frame->camera = *camera;
    frame->camera.struct_size = sizeof *camera;
    frame->camera_is_given = true;
    forget_pixels(&frame->passes[ROLE_DEPTH]);
    return LOBECL_OK;
}

const char *lobecl_frame_view_layer_at(const lobecl_frame *frame, size_t index)
{
    return frame && index < frame->view_layer_count ? frame->view_layers[index] : NULL;
}

lobecl_status lobecl_frame_set_view_layer(lobecl_frame *frame, const char *name)
{
    if (!frame || !name)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_view_layer: frame or name is NULL");
    const char *found = find_view_layer(frame, lcl_span(name));
    if (!found) {
        char list[1024] = "";
        for (size_t i = 0; i < frame->view_layer_count; i++)
            lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "", frame->view_layers[i]);
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: no view layer '%s'; it has %s",
                    frame->inputs->picture.source.name, name, list[0] ? list : "none");
    }
    for (Role role = 0; role < ROLE_COUNT; role++)
        frame->passes[role].assigned = false;
    take_view_layer(frame, found);
    return LOBECL_OK;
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

bool lcl_frame_is_open_to(const lobecl_frame *frame, Role role)
{
    for (Role whole = 0; whole < ROLE_COUNT; whole++)
        if (depends_on(role, whole) && frame->passes[whole].assigned)
            return false;
    return !frame->passes[role].input && !frame->passes[role].assigned;
}

lobecl_status lcl_frame_take(lobecl_frame *frame, Role role, const char *path, const char *layer,
                             Encoding encoding)
{
    Input *input;
    Recipe recipe;
    TRY(find_input(frame, path, &input));
    /* Another file's guides must be those of the colour's view layer, if it has that. */
    const Span view_layer = frame->inputs->found.view_layer;
    for (int i = 0; input != frame->inputs && view_layer.length && i < input->layers.count; i++) {
        const Span prefix = lcl_span_head(lcl_span(input->layers.items[i].name));
        if (lcl_same_name(prefix, view_layer))
            lcl_recognise_view_layer(&input->layers, prefix, &input->found);
        if (lcl_same_spelling(prefix, view_layer))
            break;
    }
    TRY(choose_recipe(input, role, layer, &recipe));
    if (recipe.encoding == AS_IS)
        recipe.encoding = encoding;
    if (role != ROLE_COLOR) {
        TRY(lcl_frame_check_fit(frame, input, &recipe, role));
    } else if (input == frame->inputs) {
        const char *name = input->layers.items[recipe.terms[0].layer.layer].name;
        const char *own = find_view_layer(frame, lcl_span_head(lcl_span(name)));
        if (own && own != frame->info.view_layer)
            take_view_layer(frame, own);
    }
    set_pass(frame, role, input, &recipe);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_assign(lobecl_frame *frame, const char *role, const char *path,
                                  const char *layer)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_assign: frame is NULL");
    Role target;
    TRY(lcl_role_find(role, &target));
    if (path || layer)
        TRY(lcl_frame_take(frame, target, path, layer, AS_IS));
    else
        drop_pass(&frame->passes[target]);
    frame->passes[target].assigned = true;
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

lobecl_status lobecl_frame_set_encoding(lobecl_frame *frame, const char *role, const char *encoding)
{
    if (!frame || !encoding)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_encoding: frame or encoding is NULL");
    Role target;
    Encoding chosen;
    TRY(lcl_role_find(role, &target));
    TRY(lcl_encoding_find(target, encoding, &chosen));
    Pass *pass = &frame->passes[target];
    if (!pass->input)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "there is no %s to give an encoding", role);
    forget_pixels(pass);
    pass->recipe.encoding = chosen;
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
    return lcl_pass_read(frame, &frame->passes[wanted], data, layout);
}
