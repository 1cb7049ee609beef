/* A program with a user's weight, as the host joins it, for the linter. */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "methods/classic/smooth.cl"

typedef struct Parameters {
    float sigma_normal, sigma_depth, tolerance;
} Parameters;

#include "lib/weights/dialect.h"

#define weight users_weight
#include "../../data/examples/weight.cl"
/* NOLINTEND(bugprone-suspicious-include) */
