#include "graph/graph.h"

#include "base/integers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for one more item. Gives NULL, and leaves the array alone, if memory runs out. */
static void *grow(void *items, int count, int *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    void *grown = realloc(items, (size_t)(2 * count + 64) * item_size);
    if (grown)
        *capacity = 2 * count + 64;
    return grown;
}

void lcl_graph_begin(Graph *graph, Tile tile)
{
    *graph = (Graph){.tile = tile,
                     .grid = lcl_grid(tile.read.width, tile.read.height),
                     .tensors = graph->tensors,
                     .steps = graph->steps,
                     .tensor_capacity = graph->tensor_capacity,
                     .step_capacity = graph->step_capacity,
                     .alignment = 1,
                     .begins_section = true};
    /* NO_TENSOR is an entry of no size, so that loops need not skip it. */
    lcl_graph_tensor(graph, &(Tensor){.kind = TENSOR_PACKED, .scale = 1});
}

void lcl_graph_release(Graph *graph)
{
    free(graph->tensors);
    free(graph->steps);
    *graph = (Graph){0};
}

TensorId lcl_graph_tensor(Graph *graph, const Tensor *like)
{
    Tensor *tensors =
        grow(graph->tensors, graph->tensor_count, &graph->tensor_capacity, sizeof *tensors);
    graph->failed |= !tensors;
    if (!tensors)
        return NO_TENSOR;
    graph->tensors = tensors;
    /* Field by field, since the bytes between the fields are hashed too. */
    Tensor *tensor = memset(&tensors[graph->tensor_count], 0, sizeof *tensor);
    tensor->kind = like->kind;
    tensor->element = like->element;
    tensor->grid = like->grid;
    tensor->channels = like->channels;
    tensor->scale = like->scale ? like->scale : 1;
    tensor->padding = like->padding;
    tensor->is_external = like->memory != NULL;
    tensor->values = like->values;
    tensor->memory = like->memory;
    return graph->tensor_count++;
}

TensorId lcl_graph_planes(Graph *graph, int planes)
{
    const Tensor like = {TENSOR_PLANES, ELEMENT_FLOAT32, graph->grid, .channels = planes};
    return planes ? lcl_graph_tensor(graph, &like) : NO_TENSOR;
}

TensorId lcl_graph_constant(Graph *graph, const float *values, size_t count)
{
    return lcl_graph_tensor(graph, &(Tensor){.kind = TENSOR_CONSTANT,
                                             .grid = {.width = (int)count, .height = 1},
                                             .channels = 1,
                                             .values = values});
}

TensorId lcl_graph_counters(Graph *graph)
{
    return lcl_graph_tensor(graph, &(Tensor){.kind = TENSOR_COUNTERS,
                                             .grid = {.width = PART_COUNT, .height = 1},
                                             .channels = 1});
}

/* Kernels work directly on a whole, packed image that is on the device already. A user's output is
 * always copied, since it may be an input too, or closed to reading. */
static bool needs_no_copy(TensorKind kind, const Image *image, Area area)
{
    return image->memory && !image->offset && lcl_image_is_packed(image) &&
           area.width == image->width && area.height == image->height &&
           (kind == TENSOR_INPUT || image->is_scratch);
}

static TensorId add_image(Graph *graph, TensorKind kind, const Image *image, Area area, int scale,
                          Format *format)
{
    const bool is_present = image && image->data;
    if (format)
        *format = is_present ? (Format){image->channels, image->half} : (Format){0};
    if (!is_present)
        return NO_TENSOR;
    for (TensorId id = 1; id < graph->tensor_count; id++)
        if (graph->tensors[id].binding == image && graph->tensors[id].kind == kind)
            return id;
    const TensorId id = lcl_graph_tensor(
        graph, &(Tensor){.kind = kind,
                         .element = image->half ? ELEMENT_FLOAT16 : ELEMENT_FLOAT32,
                         .grid = {.width = area.width, .height = area.height},
                         .channels = image->channels,
                         .scale = scale,
                         .memory = needs_no_copy(kind, image, area) ? image->memory : NULL});
    if (id != NO_TENSOR) {
        graph->tensors[id].binding = image;
        graph->tensors[id].image = *image;
        graph->tensors[id].area = area;
    }
    return id;
}

TensorId lcl_graph_input(Graph *graph, const Image *image, Format *format)
{
    return add_image(graph, TENSOR_INPUT, image, graph->tile.read, 1, format);
}

TensorId lcl_graph_output(Graph *graph, const Image *image, Format *format)
{
    return add_image(graph, TENSOR_OUTPUT, image, graph->tile.read, 1, format);
}

TensorId lcl_graph_scaled_input(Graph *graph, const Image *image, Area area, int scale,
                                Format *format)
{
    return add_image(graph, TENSOR_INPUT, image, area, scale, format);
}

Step *lcl_graph_step(Graph *graph, const char *prefix, const char *name, const char *file)
{
    Step *steps = grow(graph->steps, graph->step_count, &graph->step_capacity, sizeof *steps);
    graph->failed |= !steps;
    graph->steps = steps ? steps : graph->steps;
    Step *step = memset(steps ? &steps[graph->step_count++] : &graph->discarded, 0, sizeof *step);
    snprintf(step->name, sizeof step->name, "%s%s", prefix, name);
    step->file = file;
    step->grid = graph->grid;
    step->scale = 1;
    step->starts_section = graph->begins_section;
    graph->begins_section = false;
    return step;
}

void lcl_graph_begin_section(Graph *graph)
{
    graph->begins_section = true;
}

/* Walks the steps backwards. A tensor's margin is how far beyond the kept pixels it must be right.
 */
int lcl_graph_halo(Graph *graph, int image_reach)
{
    int halo = 0;
    for (TensorId id = 0; id < graph->tensor_count; id++)
        graph->tensors[id].margin = 0;
    for (const Step *step = graph->steps + graph->step_count; step-- > graph->steps;) {
        int needed = 0;
        for (int i = 0; i < step->tensor_count; i++)
            if (step->is_written[i])
                needed = lcl_max(needed, graph->tensors[step->tensors[i]].margin);
        for (int i = 0; i < step->tensor_count; i++) {
            Tensor *read = &graph->tensors[step->tensors[i]];
            if (step->is_written[i])
                continue;
            const int reach =
                read->scale > step->scale ? step->coarse_reach : step->reach * step->grid.spacing;
            const int pixels = (needed + reach * step->scale + read->scale - 1) / read->scale;
            read->margin = lcl_max(read->margin, pixels * read->scale);
            if (read->kind == TENSOR_INPUT)
                halo = lcl_max(halo, read->margin + image_reach * read->scale);
        }
    }
    return halo + graph->extra_halo;
}

void lcl_counted_pixels(Area kept, int counted[4])
{
    counted[0] = kept.x;
    counted[1] = kept.y;
    counted[2] = kept.x + kept.width;
    counted[3] = kept.y + kept.height;
}

lobecl_step_info lcl_step_describe(const Graph *graph, const Step *step)
{
    const double pixels = (double)step->grid.width * step->grid.height;
    lobecl_step_info info = {.name = step->name,
                             .kernel = step->file,
                             .operations = pixels * step->cost.operations,
                             .bytes = pixels * step->cost.floats * sizeof(float)};
    for (int i = 0; i < step->tensor_count && step->cost.floats > 0; i++) {
        const Tensor *tensor = &graph->tensors[step->tensors[i]];
        if (tensor->kind == TENSOR_INPUT || tensor->kind == TENSOR_OUTPUT)
            info.bytes += (double)lcl_tensor_bytes(tensor);
    }
    return info;
}
