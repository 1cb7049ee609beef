#include "pipelines/wrap.h"

#include "base/integers.h"

#include <stdlib.h>

/* Pixels added beyond each edge that wraps: the widest window of a hand-set filter and the fade. A
 * multiple of 32 leaves the network's coarse pixels where they are without wrapping. */
enum { MARGIN = 160 };
/* The network's picture depends a little on where a pixel lies among its coarse ones, so the two
 * results for the seam differ. They are faded into each other over so many pixels to each side. */
enum { FADE = 16 };

/* A request's images, the inputs first. */
static size_t input_count(const Request *request)
{
    return ROLE_COUNT + request->layer_count;
}

static size_t image_count(const Request *request)
{
    return input_count(request) + request->layer_count + 2;
}

static Image *image_at(Request *request, size_t index)
{
    if (index < input_count(request))
        return (Image *)lcl_request_input(request, index);
    index -= input_count(request);
    return index < request->layer_count    ? &request->layers[index].output
           : index == request->layer_count ? &request->weight_map
                                           : &request->result;
}

/* Repeats `image` over all of `wide`, where it lies at `frame`. Both are on the host. */
static void repeat(const Image *image, Area frame, const Image *wide)
{
    for (Area to = {0}; to.y < wide->height; to.y += to.height) {
        const int top = ((to.y - frame.y) % frame.height + frame.height) % frame.height;
        to.height = lcl_min(frame.height - top, wide->height - to.y);
        for (to.x = 0; to.x < wide->width; to.x += to.width) {
            const int left = ((to.x - frame.x) % frame.width + frame.width) % frame.width;
            to.width = lcl_min(frame.width - left, wide->width - to.x);
            const Image source = lcl_image_crop(image, (Area){left, top, to.width, to.height});
            const Image target = lcl_image_crop(wide, to);
            lcl_image_copy(&source, &target);
        }
    }
}

/* Along x, between the columns around the frame's left edge and those a `period` further on. */
static void fade_seam(const Image *wide, int period)
{
    const int reach = lcl_min(FADE, period / 2);
    for (int y = 0; y < wide->height; y++) {
        for (int offset = -reach; offset < reach; offset++) {
            const int x = MARGIN + offset;
            const double share = (reach + offset + 0.5) / (2 * reach);
            for (int channel = 0; channel < wide->channels; channel++) {
                const double at_start = lcl_image_sample(wide, x, y, channel);
                const double at_end = lcl_image_sample(wide, x + period, y, channel);
                lcl_image_store(wide, offset < 0 ? x + period : x, y, channel,
                                (float)(at_end + share * (at_start - at_end)));
            }
        }
    }
}

static Image transposed(const Image *image)
{
    Image other = *image;
    other.width = image->height, other.height = image->width;
    other.pixel_stride = image->row_stride, other.row_stride = image->pixel_stride;
    return other;
}

static lobecl_status widen(const Queue *queue, const Image *image, Area frame, bool is_input,
                           Image *wide)
{
    Image like = *image, on_host, copy = {0};
    like.width += 2 * frame.x;
    like.height += 2 * frame.y;
    TRY(lcl_scratch_resize(queue, &like, false, wide));
    if (!is_input)
        return LOBECL_OK;
    const lobecl_status status = lcl_image_on_host(queue, image, &copy, &on_host);
    if (status == LOBECL_OK)
        repeat(&on_host, frame, wide);
    lcl_scratch_release(queue->runtime->cl, &copy);
    return status;
}

static lobecl_status narrow(const Queue *queue, const Image *wide, Area frame, const Image *output)
{
    const Image columns = transposed(wide), kept = lcl_image_crop(wide, frame);
    fade_seam(wide, frame.width);
    if (frame.y)
        fade_seam(&columns, frame.height);
    return lcl_copy_image(queue, &kept, output);
}

/* `wide` starts with no images. */
static lobecl_status run(Request request, Filtering *wide)
{
    const Queue *queue = &wide->denoiser->executor->queue;
    const Area frame = wide->frame;
    for (size_t i = 0; i < image_count(&request); i++)
        if (image_at(&request, i)->data)
            TRY(widen(queue, image_at(&request, i), frame, i < input_count(&request),
                      image_at(&wide->request, i)));
    const Task task = lcl_filter_task(wide);
    TRY(lcl_executor_run(wide->denoiser->executor, &task, false));
    for (size_t i = input_count(&request); i < image_count(&request); i++)
        if (image_at(&request, i)->data)
            TRY(narrow(queue, image_at(&wide->request, i), frame, image_at(&request, i)));
    return LOBECL_OK;
}

lobecl_status lcl_run_wrapped(const Filtering *filtering)
{
    const Image *color = &filtering->request.inputs[ROLE_COLOR];
    const bool wraps_y = lcl_choice(&filtering->request.settings, OPTION_WRAP) == WRAP_XY;
    Filtering wide = *filtering;
    wide.frame = (Area){MARGIN, wraps_y ? MARGIN : 0, color->width, color->height};
    View *view = &wide.analysis.view;
    view->origin =
        moved(moved(view->origin, view->right, -wide.frame.x), view->down, -wide.frame.y);
    if (!(wide.request.layers = calloc(wide.request.layer_count + 1, sizeof(LightLayer))))
        return FAIL_MEMORY();
    for (size_t i = 0; i < image_count(&wide.request); i++)
        *image_at(&wide.request, i) = (Image){0};
    const lobecl_status status = run(filtering->request, &wide);
    for (size_t i = 0; i < image_count(&wide.request); i++)
        lcl_scratch_release(&wide.denoiser->executor->backend->cl, image_at(&wide.request, i));
    free(wide.request.layers);
    return status;
}
