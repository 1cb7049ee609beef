/* The auto filter's network. docs/model-format.md gives its file's format. */
#ifndef LOBECL_NET_MODEL_H
#define LOBECL_NET_MODEL_H

#include "net/operations.h"

/* One allocation, for free(). */
typedef struct Model {
    Topology topology;
    float weights[];
} Model;

/* For a value of the "quality" option. */
lobecl_status lcl_model_built_in(int quality, Model **model);
lobecl_status lcl_model_read(const char *path, Model **model);

#endif
