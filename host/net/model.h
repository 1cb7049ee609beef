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

/* For a value of the "quality" option. */
lobecl_status lcl_model_built_in(int quality, Model **model);
lobecl_status lcl_model_read(const char *path, Model **model);
/* NULL is allowed. */
void lcl_model_free(Model *model);

/* Reorders the weights that the implementation needs otherwise, unless that has been done. */
lobecl_status lcl_model_prepare(Model *model, const Implementation *implementation);

#endif
