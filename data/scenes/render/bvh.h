/* A bounding volume hierarchy, split by the surface area heuristic. */
#ifndef TRACE_BVH_H
#define TRACE_BVH_H

#include "base/error.h"
#include "render/scene.h"

/* Holds the scene's triangles again, in the order of the leaves. */
typedef struct Bvh {
    Node *nodes;
    Triangle *triangles;
    Shading *shadings;
    int node_count;
} Bvh;

/* Free the result whether or not this succeeds. */
lobecl_status bvh_build(const Scene *scene, Bvh *bvh);
void bvh_free(Bvh *bvh);

#endif
