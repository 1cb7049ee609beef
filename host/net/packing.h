/* Reorders weights from the order of a model's file to that in which the kernels read them. */
#ifndef LOBECL_NET_PACKING_H
#define LOBECL_NET_PACKING_H

#include "net/header.h"

typedef struct Packing {
    const unsigned char *halves; /* the file's weights; with NULL, they are only counted */
    float *weights;
    size_t halves_taken, weights_made;
} Packing;

/* Fills in the layers of the header's operations. */
void lcl_pack_weights(Header *header, Packing *packing);

/* From packed weights. An ascend's outputs are the four children of each plane in turn. */
float lcl_layer_bias(const PackedWeights *layer, int output);
float lcl_layer_weight(const PackedWeights *layer, int output, int input, int tap);

#endif
