/* The auto filter's network. docs/model-format.md gives its file's format. */
#ifndef LOBECL_MODEL_MODEL_H
#define LOBECL_MODEL_MODEL_H

#include "model/operations.h"

/* One allocation, for free(). */
typedef struct Model {
    Graph graph;
    float weights[];
} Model;

/* For a value of the "quality" option. */
lobecl_status lcl_model_built_in(int quality, Model **model);
lobecl_status lcl_model_read(const char *path, Model **model);

#endif
