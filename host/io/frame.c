#include "io/frame.h"

#include "base/camera.h"
#include "io/eyes.h"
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

lobecl_status lcl_frame_input(lobecl_frame *frame, const char *path, Input **out)
{
    Input **link = &frame->inputs;
    while (path && *link && strcmp((*link)->picture.source.name, path) != 0)
        link = &(*link)->next;
    if (path && !*link)
        TRY(open_input(path, NULL, 0, link));
    *out = *link;
    return LOBECL_OK;
}

void lcl_pass_forget(Pass *pass)
{
    free(pass->pixels);
    pass->pixels = NULL;
}

Pass *lcl_frame_pass(lobecl_frame *frame, size_t index)
{
    if (index < ROLE_COUNT)
        return &frame->passes[index];
    if (index == ROLE_COUNT)
        return &frame->denoised;
    index -= ROLE_COUNT + 1;
    if (index / 2 >= frame->light_count)
        return NULL;
    return index % 2 ? &frame->lights[index / 2]->tint : &frame->lights[index / 2]->product;
}

void lcl_frame_take_window(lobecl_frame *frame, Window data)
{
    frame->info.windows.data = data;
    frame->info.width = (uint32_t)data.width;
    frame->info.height = (uint32_t)data.height;
    Pass *pass;
    for (size_t i = 0; (pass = lcl_frame_pass(frame, i)); i++)
        lcl_pass_forget(pass);
}

const char *lcl_frame_view_layer(const lobecl_frame *frame, Span name)
{
    for (size_t i = 0; i < frame->view_layer_count; i++)
        if (lcl_same_spelling(lcl_span(frame->view_layers[i]), name))
            return frame->view_layers[i];
    for (size_t i = 0; i < frame->view_layer_count; i++)
        if (lcl_same_name(lcl_span(frame->view_layers[i]), name))
            return frame->view_layers[i];
    return NULL;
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
        const Span prefix = layer_prefix(&layers->items[i]);
        char *name = lcl_text_format("%.*s", (int)prefix.length, prefix.start);
        if (!name)
            return FAIL_MEMORY();
        frame->view_layers[frame->view_layer_count++] = name;
    }
    return LOBECL_OK;
}

/* Leaves the first of them as the current one. */
static void list_eyes(lobecl_frame *frame)
{
    Input *input = frame->inputs;
    if (input->picture.eye_count < 2)
        return;
    for (int eye = 0; eye < input->picture.eye_count; eye++) {
        input->layers.eye = eye;
        lcl_recognise(&input->layers, &input->found);
        if (input->found.color_origin != COLOR_ABSENT)
            frame->eyes[frame->eye_count++] = eye;
    }
    input->layers.eye = frame->eyes[0];
    lcl_recognise(&input->layers, &input->found);
}

static lobecl_status open_frame(const char *name, const void *bytes, size_t size, Log log,
                                lobecl_frame **out)
{
    lobecl_frame *frame = calloc(1, sizeof *frame);
    if (!frame)
        return FAIL_MEMORY();
    frame->log = log;
    lobecl_status status = open_input(name, bytes, size, &frame->inputs);
    if (status == LOBECL_OK) {
        list_eyes(frame);
        status = list_view_layers(frame);
    }
    if (status != LOBECL_OK) {
        lobecl_frame_close(frame);
        return status;
    }
    frame->info.format = frame->inputs->picture.format->name;
    frame->info.renderer = lcl_renderer_name(frame->inputs->found.renderer);
    lcl_frame_take_recognised(frame);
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
        lcl_pass_forget(&frame->passes[role]);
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
    if (!frame || !camera || camera->struct_size < offsetof(lobecl_camera, shift_x))
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_camera: frame or camera is missing");
    if (!(camera->fov_x >= 0 && camera->fov_x < 180 && camera->fov_y >= 0 && camera->fov_y < 180 &&
          camera->fov_x + camera->fov_y > 0))
        return FAIL(LOBECL_ERROR_ARGUMENT, "the field of view must be between 0 and 180 degrees");
    frame->camera = lcl_whole_camera(camera);
    frame->camera.struct_size = sizeof *camera;
    frame->camera_is_given = true;
    lcl_pass_forget(&frame->passes[ROLE_DEPTH]);
    return LOBECL_OK;
}

const char *lobecl_frame_view_layer_at(const lobecl_frame *frame, size_t index)
{
    return frame && index < frame->view_layer_count ? frame->view_layers[index] : NULL;
}

const char *lobecl_frame_eye_at(const lobecl_frame *frame, size_t index)
{
    if (!frame || index >= frame->eye_count)
        return NULL;
    return lcl_eye_name(&frame->inputs->picture, frame->eyes[index]);
}

lobecl_status lobecl_frame_set_window(lobecl_frame *frame, const lobecl_window *data)
{
    if (!frame || !data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_window: frame or data is NULL");
    TRY(lcl_check_window("the data window", *data));
    lcl_frame_take_window(frame, *data);
    return LOBECL_OK;
}
