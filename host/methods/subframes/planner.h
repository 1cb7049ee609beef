/* The graphs of an accumulator. */
#ifndef LOBECL_METHODS_SUBFRAMES_PLANNER_H
#define LOBECL_METHODS_SUBFRAMES_PLANNER_H

#include "graph/graph.h"
#include "methods/subframes/state.h"

/* The running means and tallies of each role. They lie in device buffers, which steps update in
 * place, or in host images, which pass through the device tile by tile. */
typedef struct Sums {
    FrameShape shape;
    void *on_device[ROLE_COUNT];
    Image on_host[ROLE_COUNT][SUM_PLANES];
} Sums;

/* The size of a role's device buffer; 0 if the role is absent. */
uint64_t lcl_sums_bytes(const FrameShape *shape, Role role);

/* Adds a subframe, or another accumulator's sums, to the sums. */
typedef struct Addition {
    const Sums *sums;
    double weight_before; /* of all that the sums hold */
    const Image *means[ROLE_COUNT];
    const Image *tallies[ROLE_COUNT], *cubes; /* NULL for a subframe */
    Footprint footprint;
    double weight, shutter;
} Addition;

/* `set` is as it stands before the addition, which must have weight. */
Addition lcl_subframe_addition(const Sums *sums, const SubframeSet *set,
                               const Image inputs[ROLE_COUNT], uint32_t index);
Addition lcl_state_addition(const Sums *sums, const SubframeSet *set, const State *state,
                            double weight);
lobecl_status lcl_plan_addition(const void *addition, Graph *graph);

/* Writes one plane of a role's sums, times `scale` plus `offset`, as an image. */
typedef struct Readout {
    const Sums *sums;
    Role role;
    int plane;
    double scale, offset;
    const Image *result;
} Readout;

lobecl_status lcl_plan_readout(const void *readout, Graph *graph);

#endif
