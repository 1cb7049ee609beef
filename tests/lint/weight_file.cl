/* A program with a user's weight, as the host joins it, for the linter. */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "methods/classic/smooth.cl"

typedef struct Parameters {
    float sigma_normal, sigma_depth, tolerance;
} Parameters;

#include "lib/weights/dialect.h"

/* For vectors, the host would rewrite it. */
#if LANES == 1
#define weight users_weight
#include "../../data/examples/weight.cl"
#else
INLINE vf users_weight(Pixel centre, Pixel neighbour, Parameters parameters)
{
    return lanes_divide(simd_distance(centre.normal, neighbour.normal), parameters.sigma_normal);
}
#endif
/* NOLINTEND(bugprone-suspicious-include) */
