#include "io/passes/open.h"

#include "io/codecs/format.h"
#include "io/passes/assign.h"

#include <stdlib.h>

static lobecl_status list_view_layers(lobecl_frame *frame)
{
    const FileLayers *layers = &frame->inputs->layers;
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
    if (input->file->eye_count < 2)
        return;
    for (int eye = 0; eye < input->file->eye_count; eye++) {
        input->layers.eye = eye;
        lcl_recognise(&input->layers, &input->found);
        if (input->found.color_origin != COLOR_ABSENT)
            frame->eyes[frame->eye_count++] = eye;
    }
    input->layers.eye = frame->eyes[0];
    lcl_recognise(&input->layers, &input->found);
}

lobecl_status lcl_frame_open(const char *name, const void *bytes, size_t size,
                             const FrameSetup *setup, lobecl_frame **out)
{
    lobecl_frame *frame = calloc(1, sizeof *frame);
    if (!frame)
        return FAIL_MEMORY();
    frame->log = setup->log;
    frame->resources = setup->resources;
    frame->origin = setup->origin;
    Input *input;
    lobecl_status status = lcl_frame_add_input(frame, name, bytes, size, &input);
    if (status == LOBECL_OK) {
        list_eyes(frame);
        status = list_view_layers(frame);
    }
    if (status != LOBECL_OK) {
        lobecl_frame_close(frame);
        return status;
    }
    frame->info.format = frame->inputs->file->format->name;
    frame->info.frame_number = lcl_image_file_frame_number(frame->inputs->file);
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
    return lcl_frame_open(path, NULL, 0, &(FrameSetup){.log = {log, user}}, out);
}

lobecl_status lobecl_frame_open_memory(const char *name, const void *bytes, size_t size,
                                       lobecl_log_fn log, void *user, lobecl_frame **out)
{
    if (out)
        *out = NULL;
    if (!name || !bytes || !out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_open_memory: name, bytes or out is NULL");
    return lcl_frame_open(name, bytes, size, &(FrameSetup){.log = {log, user}}, out);
}
