#include "io/passes/frame.h"

#include "base/camera.h"
#include "io/codecs/eyes.h"
#include "io/codecs/format.h"

#include <stdlib.h>
#include <string.h>

static void close_input(Input *input)
{
    lcl_layers_free(&input->layers);
    if (input->file == &input->own_file)
        lcl_image_file_close(input->file);
    g_free(input);
}

static Input *find_input(const lobecl_frame *frame, const char *path)
{
    Input *input = frame ? frame->inputs : NULL;
    while (input && strcmp(input->file->source.name, path) != 0)
        input = input->next;
    return input;
}

lobecl_status lcl_frame_add_input(lobecl_frame *frame, const char *name, const void *bytes,
                                  size_t size, Input **out)
{
    const Input *shared = find_input(frame->origin, name);
    Input *input = g_new0(Input, 1);
    input->file = shared ? shared->file : &input->own_file;
    input->is_main = !frame->inputs;
    lobecl_status status = shared ? LOBECL_OK : lcl_image_file_open(name, bytes, size, input->file);
    if (status == LOBECL_OK)
        status = lcl_layers_build(input->file, &input->layers);
    if (status != LOBECL_OK) {
        close_input(input);
        return status;
    }
    lcl_recognise(&input->layers, &input->found);
    Input **link = &frame->inputs;
    while (*link)
        link = &(*link)->next;
    *out = *link = input;
    return LOBECL_OK;
}

lobecl_status lcl_frame_input(lobecl_frame *frame, const char *path, Input **out)
{
    *out = path ? find_input(frame, path) : frame->inputs;
    return *out || !path ? LOBECL_OK : lcl_frame_add_input(frame, path, NULL, 0, out);
}

Pass *lcl_frame_pass(lobecl_frame *frame, size_t index)
{
    if (index < ROLE_COUNT)
        return &frame->passes[index];
    if (index == ROLE_COUNT)
        return &frame->denoised;
    if (index == ROLE_COUNT + 1)
        return &frame->straight;
    index -= ROLE_COUNT + 2;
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
        lcl_image_free(&frame->resources, &pass->image);
}

void lcl_frame_drop_lights(lobecl_frame *frame)
{
    for (size_t i = 0; i < frame->light_count; i++) {
        lcl_image_free(&frame->resources, &frame->lights[i]->product.image);
        lcl_image_free(&frame->resources, &frame->lights[i]->tint.image);
        g_free(frame->lights[i]);
    }
    g_clear_pointer(&frame->lights, g_free);
    frame->light_count = 0;
}

static bool same_size(Window a, Window b)
{
    return a.width == b.width && a.height == b.height;
}

/* Display windows are what correspond; a format without windows may instead hold just the colour's
 * crop. */
bool lcl_frame_locate(const lobecl_frame *frame, const Part *part, Window *area)
{
    const lobecl_windows *color = &frame->info.windows;
    *area = (Window){0, 0, color->data.width, color->data.height};
    if (!same_size(part->display, color->display))
        return same_size(part->data, color->data);
    const int64_t x = (int64_t)color->data.x - color->display.x + part->display.x - part->data.x;
    const int64_t y = (int64_t)color->data.y - color->display.y + part->display.y - part->data.y;
    /* Any larger distance leaves just as little overlap, and might not fit an int. */
    area->x = llabs(x) < LOBECL_MAX_SIDE ? (int)x : LOBECL_MAX_SIDE;
    area->y = llabs(y) < LOBECL_MAX_SIDE ? (int)y : LOBECL_MAX_SIDE;
    return true;
}

lobecl_status lcl_frame_check_fit(const lobecl_frame *frame, const Input *input,
                                  const Formula *formula, Role role)
{
    const Part *part = lcl_formula_part(formula, input->file);
    Window area;
    if (lcl_frame_locate(frame, part, &area))
        return LOBECL_OK;
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s is %dx%d, but the color in %s is %dx%d",
                input->file->source.name, lcl_role_name(role), part->data.width, part->data.height,
                frame->color_file->source.name, area.width, area.height);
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

void lobecl_frame_close(lobecl_frame *frame)
{
    if (!frame)
        return;
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_image_free(&frame->resources, &frame->passes[role].image);
    lcl_image_free(&frame->resources, &frame->straight.image);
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
    lcl_image_free(&frame->resources, &frame->passes[ROLE_DEPTH].image);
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
    return lcl_eye_name(frame->inputs->file, frame->eyes[index]);
}

lobecl_status lobecl_frame_set_window(lobecl_frame *frame, const lobecl_window *data)
{
    if (!frame || !data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_window: frame or data is NULL");
    TRY(lcl_check_window("the data window", *data));
    lcl_frame_take_window(frame, *data);
    return LOBECL_OK;
}
