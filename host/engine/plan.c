#include "engine/plan.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

Grid lcl_grid(int width, int height)
{
    /* 128 bytes: a GPU's widest memory transaction, and two CPU vectors. */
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

void lcl_plan_begin(Plan *plan, int width, int height)
{
    memset(plan, 0, offsetof(Plan, steps));
    plan->grid = lcl_grid(width, height);
    plan->buffer_bytes[BUFFER_BAD_COUNTS] = PART_COUNT * sizeof(int32_t);
    plan->kept = (Area){0, 0, width, height};
    plan->alignment = 1;
    plan->buffer_count = FIRST_WORKING_BUFFER;
}

BufferId lcl_plan_image(Plan *plan, BufferId id, const Image *image, Format *format)
{
    *format = (Format){0};
    if (!image->data)
        return NO_BUFFER;
    *format = (Format){image->channels, image->half};
    plan->images[id] = *image;
    plan->buffer_bytes[id] = lcl_image_packed_bytes(image);
    return id;
}

void lcl_plan_begin_request(Plan *plan, const Request *request)
{
    Format format;
    lcl_plan_begin(plan, request->result.width, request->result.height);
    lcl_plan_image(plan, BUFFER_RESULT, &request->result, &format);
    lcl_plan_image(plan, BUFFER_WEIGHT_MAP, &request->weight_map, &format);
}

static BufferId add_buffer(Plan *plan, uint64_t bytes)
{
    assert(plan->buffer_count < MAX_BUFFERS);
    plan->buffer_bytes[plan->buffer_count] = bytes;
    return plan->buffer_count++;
}

uint64_t lcl_planes_bytes(const Grid *grid, int planes)
{
    const uint64_t overhang = (uint64_t)(grid->origin - PLANE_GUARD) * MAX_ROWS;
    return ((uint64_t)grid->origin + (uint64_t)planes * (uint64_t)grid->plane + overhang) *
           sizeof(float);
}

BufferId lcl_plan_planes(Plan *plan, const Grid *grid, int planes)
{
    return planes ? add_buffer(plan, lcl_planes_bytes(grid, planes)) : NO_BUFFER;
}

BufferId lcl_plan_borrow(Plan *plan, void *memory, size_t bytes)
{
    if (!memory)
        return NO_BUFFER;
    BufferId id = FIRST_WORKING_BUFFER;
    while (id < plan->buffer_count && plan->borrowed[id].memory != memory)
        id++;
    if (id == plan->buffer_count)
        add_buffer(plan, 0);
    plan->borrowed[id].memory = memory;
    plan->borrowed[id].bytes = bytes;
    return id;
}

BufferId lcl_plan_constants(Plan *plan, const float *values, size_t count)
{
    const BufferId id = add_buffer(plan, count * sizeof(float));
    plan->contents[id] = values;
    return id;
}

BufferId lcl_plan_input(Plan *plan, const Request *request, Role role, bool wanted, Format *format)
{
    return lcl_plan_image(plan, (BufferId)role, wanted ? &request->inputs[role] : &(Image){0},
                          format);
}

int lcl_plan_reach(const Plan *plan)
{
    int reach = 2;
    for (int i = 0; i < plan->step_count; i++)
        reach += plan->steps[i].reach * plan->steps[i].grid.spacing;
    return reach;
}

Step *lcl_plan_step(Plan *plan, const char *prefix, const char *name, const char *file)
{
    assert(plan->step_count < MAX_STEPS);
    Step *step = &plan->steps[plan->step_count++];
    memset(step, 0, sizeof *step);
    snprintf(step->name, sizeof step->name, "%s%s", prefix, name);
    step->file = file;
    step->grid = plan->grid;
    return step;
}

void lcl_step_window(Step *step, int reach, int spacing, int tap_floats)
{
    assert(reach * spacing <= PLANE_GUARD);
    step->shape = SHAPE_WINDOW;
    step->reach = reach;
    step->grid.spacing = spacing;
    step->tap_floats = tap_floats;
}

void lcl_step_define(Step *step, const char *name, int value)
{
    Define *define = step->defines;
    while (define->name)
        define++;
    assert(define < step->defines + MAX_DEFINES - 1);
    *define = (Define){name, value};
}

void lcl_step_buffers(Step *step, const BufferId *buffers, size_t count)
{
    assert(count <= MAX_STEP_BUFFERS);
    memcpy(step->buffers, buffers, count * sizeof *buffers);
    step->buffer_count = (int)count;
}
