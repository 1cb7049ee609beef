/* What the planners of the hand-set and the learned upsampler share. */
#ifndef LOBECL_METHODS_UPSAMPLE_BUILDER_H
#define LOBECL_METHODS_UPSAMPLE_BUILDER_H

#include "methods/upsample/planner.h"

#include <methods/upsample/params.h>

typedef struct UpsampleBuilder {
    const Enlargement *given;
    Graph *graph;
    Tile small_tile;
    Grid small;
    int scale; /* the most large pixels across a small one */
    Scaling scaling;
    TensorId counters, descriptors, estimate, shortfall;
} UpsampleBuilder;

/* Tells a step which descriptors there are, and how they are stored. */
void lcl_step_descriptors(Step *step, const Enlargement *given);
/* 0 at a factor of 1, and 1 from a factor of 2. */
float lcl_spline_share(const Scaling *scaling, int axis);
PackParams lcl_upsample_images(const UpsampleBuilder *builder, Tile tile);

/* A large guide; NO_TENSOR if it is not used. */
TensorId lcl_upsample_guide(const UpsampleBuilder *builder, Role role, Format *format);
TensorId lcl_small_input(const UpsampleBuilder *builder, const Image *image, Format *format);
TensorId lcl_small_planes(const UpsampleBuilder *builder, int planes);

Step *lcl_add_small_step(const UpsampleBuilder *builder, const char *name, const char *file);
Step *lcl_add_large_step(const UpsampleBuilder *builder, const char *name, const char *file);

/* Gives the small light with its lost texture, in the same format. */
TensorId lcl_add_retexturing(const UpsampleBuilder *builder, TensorId denoised, Format format);
/* All steps after the descriptors, up to the result. */
void lcl_add_upsampler_network(const UpsampleBuilder *builder);

#endif
