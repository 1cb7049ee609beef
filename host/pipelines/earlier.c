#include "pipelines/earlier.h"

#include <stdlib.h>

bool lcl_takes_earlier_frames(const Request *request)
{
    /* Wrapping widens only the frame's own images. */
    return request->settings.filter == FILTER_SVGF &&
           lcl_choice(&request->settings, OPTION_WRAP) == WRAP_OFF;
}

/* It is filtered with the present frame's exposure and scale of depth, so that the two compare. */
static EarlierFrame earlier_frame(const Filtering *filtering, const Neighbour *neighbour,
                                  LightLayer *layers)
{
    const StoredFrame *stored = neighbour->frame;
    const Image *position =
        lcl_projects(neighbour) ? &neighbour->before->images[ROLE_POSITION] : NULL;
    const BackwardMotion motion = {neighbour->motion, position, lcl_motion_into(neighbour)};
    EarlierFrame frame = {filtering->request, filtering->analysis, motion};
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (lcl_has(&frame.request, role))
            frame.request.inputs[role] = stored->images[role];
    for (size_t i = 0; i < frame.request.layer_count; i++)
        layers[i] = (LightLayer){.input = stored->images[ROLE_COUNT + i]};
    frame.request.layers = layers;
    for (int i = 0; i < 4 && stored->analysis.has_depth_plane; i++)
        frame.analysis.depth_plane[i] = stored->analysis.depth_plane[i];
    lcl_request_resolve(&frame.request, &frame.analysis);
    return frame;
}

lobecl_status lcl_give_earlier_frames(Filtering *filtering, const StoredFrame *frame,
                                      const Neighbours *neighbours, EarlierFrames **frames)
{
    Neighbours earlier = {0};
    for (int i = 0; i < neighbours->count && earlier.count < MAX_EARLIER_FRAMES; i++)
        if (neighbours->at[i].frame->number < frame->number)
            earlier.at[earlier.count++] = neighbours->at[i];
    const size_t layer_count = filtering->request.layer_count;
    free(*frames);
    EarlierFrames *all = *frames =
        calloc(1, sizeof *all + MAX_EARLIER_FRAMES * layer_count * sizeof(LightLayer));
    if (!all)
        return FAIL_MEMORY();
    all->count = earlier.count;
    for (int i = 0; i < earlier.count; i++)
        all->at[earlier.count - 1 - i] =
            earlier_frame(filtering, &earlier.at[i], all->layers + (size_t)i * layer_count);
    /* Frames stay on the device only while there is room to filter them whole. */
    if (!frame->images[ROLE_COLOR].memory)
        all->largest_motion = lcl_largest_motion(frame, &earlier);
    filtering->request.earlier = all;
    return LOBECL_OK;
}
