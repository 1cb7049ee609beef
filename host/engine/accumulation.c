#include "engine/accumulation.h"

#include <string.h>

static Grid grid_of(const Contents *contents, Role role)
{
    return lcl_grid(contents->width * contents->channels[role], contents->height);
}

static void begin(const Contents *contents, BufferId sums[ROLE_COUNT], Plan *plan)
{
    lcl_plan_begin(plan, contents->width, contents->height);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Grid grid = grid_of(contents, role);
        sums[role] = lcl_plan_planes(plan, &grid, lcl_planes_of(contents, role));
    }
}

typedef struct Addition {
    const Ledger *ledger;
    const Contents *contents;
    Footprint footprint;
    double weight, shutter;
} Addition;

static void add_step(const Addition *addition, Role role, const Image *image, const Image *tally,
                     BufferId sums, Plan *plan)
{
    const double before = addition->ledger->weight;
    const double share = addition->weight / (before + addition->weight);
    Step *step = lcl_plan_step(plan, "", lcl_role_name(role), "subframes/accumulate.cl");
    step->grid = grid_of(addition->contents, role);
    AccumulateParams *params = STEP_PARAMS(step, accumulate);
    *params = (AccumulateParams){.pixels_across = addition->contents->width,
                                 .is_first = before == 0,
                                 .has_other_tally = tally->data != NULL,
                                 .share = (float)share,
                                 .spread_weight = (float)(share * before),
                                 .weight = (float)addition->shutter};
    memcpy(params->x_weights, addition->footprint.x, sizeof params->x_weights);
    memcpy(params->y_weights, addition->footprint.y, sizeof params->y_weights);
    lcl_step_define(step, "TALLY", lcl_tally_of(role));
    /* Depths of different surfaces are mixed no further than a pixel. */
    lcl_step_define(step, "REACH",
                    lcl_tally_of(role) == TALLY_WEIGHT ? 0 : addition->footprint.reach);
    Format floats;
    STEP_BUFFERS(step, lcl_plan_image(plan, (BufferId)role, image, &params->image),
                 lcl_plan_image(plan, SECOND_INPUTS + (BufferId)role, tally, &floats), sums,
                 BUFFER_BAD_COUNTS);
}

void lcl_plan_subframe(const Ledger *ledger, const Contents *contents,
                       const Image inputs[ROLE_COUNT], uint32_t index, Plan *plan)
{
    BufferId sums[ROLE_COUNT];
    begin(contents, sums, plan);
    const Footprint footprint = lcl_footprint(&ledger->sampling, index);
    const double shutter = ledger->sampling.shutter[index].weight;
    const Addition addition = {ledger, contents, footprint, shutter * footprint.total, shutter};
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (contents->channels[role])
            add_step(&addition, role, &inputs[role], &(Image){0}, sums[role], plan);
}

void lcl_plan_merge(const Ledger *ledger, const Ledger *other, const State *state, Plan *plan)
{
    BufferId sums[ROLE_COUNT];
    begin(&other->contents, sums, plan);
    const Addition addition = {
        .ledger = ledger, .contents = &other->contents, .weight = other->weight};
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (other->contents.channels[role])
            add_step(&addition, role, &state->planes[role][SUM_MEAN],
                     &state->planes[role][SUM_TALLY], sums[role], plan);
}

void lcl_plan_resolve(const Contents *contents, Role role, int plane, double scale,
                      const Image *result, Plan *plan)
{
    BufferId sums[ROLE_COUNT];
    begin(contents, sums, plan);
    Step *step = lcl_plan_step(plan, "", "resolve", "subframes/resolve.cl");
    step->shape = SHAPE_SCALAR;
    ResolveParams *params = STEP_PARAMS(step, resolve);
    *params = (ResolveParams){.sums = grid_of(contents, role),
                              .channels = contents->channels[role],
                              .plane = plane,
                              .scale = (float)scale};
    STEP_BUFFERS(step, sums[role], lcl_plan_image(plan, BUFFER_RESULT, result, &params->result));
}
