/* The convolution of kernels/net/winograd/. */
#ifndef LOBECL_NET_WINOGRAD_H
#define LOBECL_NET_WINOGRAD_H

#include "net/operations.h"

/* Rounding carries each input to a tile of 4x4, which widens a tile's halo by too much on the
 * coarse levels. Those are little work in any case. */
bool lcl_winograd_suits(const Operation *convolution);

/* Gives the number of floats that the weights take, and writes them unless `weights` is NULL. */
size_t lcl_winograd_pack(const Operation *convolution, float *weights);

#endif
