#include "engine/metering.h"

static Step *add_step(Plan *plan, const char *name, const char *file, Grid source, Grid target)
{
    Step *step = lcl_plan_step(plan, "meter ", name, file);
    step->grid = target;
    step->shape = SHAPE_SCALAR;
    *STEP_PARAMS(step, meter) = (MeterParams){.source = source, .height = plan->grid.height};
    return step;
}

BufferId lcl_plan_metering(Plan *plan, const Request *request, const Analysis *analysis,
                           Grid *corners)
{
    const int across = (plan->grid.width + METER_BLOCK - 1) / METER_BLOCK;
    const int down = (plan->grid.height + METER_BLOCK - 1) / METER_BLOCK;
    const Grid columns = lcl_grid(plan->grid.width, down), blocks = lcl_grid(across, down);
    *corners = lcl_grid(across + 1, down + 1);
    const BufferId sums = lcl_plan_planes(plan, &columns, COLUMN_PLANES);
    const BufferId metered = lcl_plan_planes(plan, &blocks, METERED_PLANES);
    const BufferId levels = lcl_plan_planes(plan, corners, 1);

    Step *first = add_step(plan, "columns", "meter/columns.cl", plan->grid, columns);
    MeterParams *params = &first->params.meter;
    first->shape = SHAPE_POINT;
    params->exposure = (float)analysis->exposure;
    STEP_BUFFERS(first, lcl_plan_input(plan, request, ROLE_COLOR, true, &params->color), sums);
    STEP_BUFFERS(add_step(plan, "blocks", "meter/blocks.cl", columns, blocks), sums, metered);
    STEP_BUFFERS(add_step(plan, "corners", "meter/corners.cl", blocks, *corners), metered, levels);
    return levels;
}
