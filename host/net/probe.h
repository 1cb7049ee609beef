/* One layer on made-up activations, by which an implementation is compared with the portable one.
 */
#ifndef LOBECL_NET_PROBE_H
#define LOBECL_NET_PROBE_H

#include "graph/graph.h"
#include "net/model.h"

typedef struct Probe {
    const Model *model; /* prepared for the implementation */
    const Implementation *implementation;
    int index;        /* of the operation */
    Image buffers[3]; /* two operands and the result, as the bytes of images of one size */
} Probe;

/* Each shape of convolve, descend and ascend does. The other kernels differ from the portable ones
 * only in how they load and store activations, and the first observe stands for them all. */
bool lcl_needs_probe(const Topology *topology, int index);

/* Fills the operands. The caller releases the probe, also after a failure. */
lobecl_status lcl_probe_begin(const Model *model, const Implementation *implementation, int index,
                              Probe *probe);
void lcl_probe_release(Probe *probe);
/* A planner, for a graph of the buffers' size. */
lobecl_status lcl_plan_probe(const void *probe, Graph *graph);

/* Whether the results of two probes of one layer differ by no more than halves' rounding. */
bool lcl_probes_agree(const Probe *portable, const Probe *other);

#endif
