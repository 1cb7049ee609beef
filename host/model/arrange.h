/* From the order of a model's file to the order of the kernels. */
#ifndef LOBECL_MODEL_ARRANGE_H
#define LOBECL_MODEL_ARRANGE_H

#include "model/header.h"

typedef struct Arrangement {
    const unsigned char *halves; /* NULL only counts */
    float *weights;
    size_t halves_taken, weights_made;
} Arrangement;

/* Fills in the layers of the header's operations. */
void lcl_model_arrange(Header *header, Arrangement *arrangement);

#endif
