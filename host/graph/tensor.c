#include "graph/tensor.h"

#include <string.h>

Grid lcl_grid(int width, int height)
{
    /* 128 bytes of floats: a GPU's widest memory transaction, and two CPU vectors. */
    const int pitch = (width + 31) / 32 * 32;
    /* Planes an odd number of those apart fall into different sets of a cache. */
    return (Grid){width, height, pitch, (pitch * height + PLANE_GUARD) | 32, 1, PLANE_GUARD};
}

Grid lcl_bordered_grid(int width, int height)
{
    Grid grid = lcl_grid(width + 1, height + 1);
    grid.width = width;
    grid.height = height;
    grid.origin += grid.pitch;
    return grid;
}

size_t lcl_element_bytes(ElementType element)
{
    return element == ELEMENT_FLOAT32 ? 4 : element == ELEMENT_FLOAT16 ? 2 : 16;
}

uint64_t lcl_planes_bytes(const Grid *grid, int planes, ElementType element)
{
    /* Kernels do not clamp the rows of a bordered grid. */
    const uint64_t overhang = (uint64_t)(grid->origin - PLANE_GUARD) * MAX_ROWS;
    return ((uint64_t)grid->origin + (uint64_t)planes * (uint64_t)grid->plane + overhang) *
           lcl_element_bytes(element);
}

uint64_t lcl_tensor_bytes(const Tensor *tensor)
{
    if (tensor->kind == TENSOR_PLANES)
        return lcl_planes_bytes(&tensor->grid, tensor->channels, tensor->element);
    return (uint64_t)tensor->grid.width * (uint64_t)tensor->grid.height *
           (uint64_t)tensor->channels * lcl_element_bytes(tensor->element);
}

bool lcl_needs_padding(const Tensor *tensor)
{
    return tensor->kind == TENSOR_PLANES && tensor->padding != PADDING_UNREAD;
}

bool lcl_same_padding(const Tensor *a, const Tensor *b)
{
    if (!lcl_needs_padding(a) || !lcl_needs_padding(b))
        return lcl_needs_padding(a) == lcl_needs_padding(b);
    return a->element == b->element && a->padding == b->padding &&
           memcmp(&a->grid, &b->grid, sizeof a->grid) == 0;
}
