/* What a network's operations depend on. */
#ifndef LOBECL_NET_DEPENDENCIES_H
#define LOBECL_NET_DEPENDENCIES_H

#include "net/operations.h"

/* The side in pixels of the largest squares that the network treats as one. */
int lcl_topology_alignment(const Topology *topology);

/* Whether an operation reads that tensor's planes. */
bool lcl_operation_reads(const Topology *topology, int index, int tensor);

/* The guides that only the network sees. One whose weights are all 0 need not be read. */
typedef struct GuideUse {
    bool followed_normal, depth, roughness, lobes, variance, emission;
} GuideUse;

GuideUse lcl_topology_guide_use(const Topology *topology);

#endif
