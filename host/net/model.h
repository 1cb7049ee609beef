/* The auto filter's network. docs/model-format.md gives its file's format. */
#ifndef LOBECL_NET_MODEL_H
#define LOBECL_NET_MODEL_H

#include "net/implementations.h"

/* An operation's weights in the order of a kernel that is not the portable one. */
typedef struct Reordered {
    float *weights;
    size_t count;
} Reordered;

typedef struct Model {
    Topology topology;
    bool is_built_in;
    Reordered reordered[IMPLEMENTATION_COUNT][MAX_OPERATIONS];
    float weights[];
} Model;

/* The built-in models follow the values of the "quality" option, and then come these. */
enum { TEMPORAL_MODEL = 3, UPSAMPLER_MODEL };

lobecl_status lcl_model_built_in(int which, Model **model);
/* Only a denoiser's. */
lobecl_status lcl_model_read(const char *path, Model **model);
/* NULL is allowed. */
void lcl_model_free(Model *model);

/* Reorders the weights that the implementation needs otherwise, unless that has been done. */
lobecl_status lcl_model_prepare(Model *model, const Implementation *implementation);

#endif
