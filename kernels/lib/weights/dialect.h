/* Comes between a whole program and the user's weight, after the struct of its Parameters. Where
 * pixels go in vectors, the weight that follows is as host/spec/vectorise.h has rewritten it. */
#include "lib/weights/lanes.h"

INLINE vf users_weight(Pixel centre, Pixel neighbour, Parameters parameters);

INLINE vf call_weight(const Pixel *centre, const Pixel *neighbour, const CustomValues *values)
{
    const union {
        CustomValues values;
        Parameters named;
    } parameters = {*values};
    return users_weight(*centre, *neighbour, parameters.named);
}

#define PARAMETER(name, value)

#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wuninitialized"
#pragma clang diagnostic error "-Wimplicit-function-declaration"

#if LANES > 1

/* An assignment to a type that has no overload must not take another type's. */
#pragma clang diagnostic error "-Wincompatible-pointer-types"

#elif NATIVE_MATH

#undef exp2
#undef exp
#undef log2
#undef log
#undef length
#undef distance
#define exp2(x) native_exp2(x)
#define exp(x) native_exp(x)
#define log2(x) native_log2(x)
#define log(x) native_log(x)
#define length(a) native_sqrt(dot(a, a))
#define distance(a, b) length((a) - (b))

#endif
