/* The auto filter's network. docs/training.md gives its file's format. */
#ifndef LOBECL_MODEL_MODEL_H
#define LOBECL_MODEL_MODEL_H

#include "base/error.h"

enum { MAX_LEVELS = 6, MAX_BLOCKS = 8, WIDEST_FIRST_LEVEL = 64, WIDEST_LEVEL = 256 };

typedef struct Layer {
    int inputs, blocks;
    const float *weights; /* in the order in which its kernel reads them */
    size_t count;
} Layer;

typedef struct Level {
    int width, blocks_down, blocks_up;
    Layer entry; /* from the features, or from the finer level */
    Layer exit;  /* to the finer level */
    Layer blocks[MAX_BLOCKS];
    Layer pools[2], heads[2]; /* the second is for diffuse light */
} Level;

/* One allocation, for free(). */
typedef struct Model {
    int level_count;
    Level levels[MAX_LEVELS];
    float weights[];
} Model;

/* For a value of the "quality" option. */
lobecl_status lcl_model_built_in(int quality, Model **model);
lobecl_status lcl_model_read(const char *path, Model **model);

#endif
