/* The weights of a model of version 3, in blocks that are each of half floats or of scaled bytes.
 */
#ifndef LOBECL_NET_BLOCKS_H
#define LOBECL_NET_BLOCKS_H

#include "base/error.h"

#include <stddef.h>

/* The most bytes that the blocks of `count` weights can take. */
size_t lcl_blocks_most_bytes(size_t count);
/* Writes `count` little-endian half floats. `name` begins each message. */
lobecl_status lcl_blocks_expand(const char *name, const unsigned char *bytes, size_t size,
                                size_t count, unsigned char *halves);

#endif
