/* A user's weight that depends on every field of a Pixel: as a file, and in plain C. */
#ifndef LOBECL_TESTS_REF_CUSTOM_H
#define LOBECL_TESTS_REF_CUSTOM_H

#include "ref/twin.h"

typedef struct UsersPixel {
    Vector color, mean, albedo, normal, lobe_axis;
    double variance, depth, off_plane, roughness, lobe_variance, dx, dy;
} UsersPixel;

/* Writes the file into the current folder, until the test ends, and gives the recipe that uses it.
 * One that `branches` cannot be compiled for vectors. */
const char *probe_recipe(bool branches);

/* Against the centre's weight for itself. */
Estimate probe_weight(const UsersPixel *centre, const UsersPixel *neighbour,
                      const CustomValues *values);

static inline double depth_from(double nearness)
{
    return nearness > 0 ? 1 / nearness : 1e10;
}

#endif
