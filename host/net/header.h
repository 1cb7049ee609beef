/* What a model's file says before its weights. */
#ifndef LOBECL_NET_HEADER_H
#define LOBECL_NET_HEADER_H

#include "net/operations.h"

#include <stddef.h>
#include <stdint.h>

enum {
    PREAMBLE_BYTES = 16,
    OPERATION_BYTES = 44,
    LARGEST_HEADER = PREAMBLE_BYTES + MAX_OPERATIONS * OPERATION_BYTES
};

typedef struct Header {
    Topology topology; /* without layers */
    size_t bytes;
    bool has_blocks;           /* or else its weights are all half floats */
    int feature_count;         /* that the file has weights for; later ones count for nothing */
    int order[MAX_OPERATIONS]; /* of the operations' weights in the file */
} Header;

static inline uint32_t number_at(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Parses a header of any version. `name` begins each message. */
lobecl_status lcl_header_parse(const char *name, const unsigned char *bytes, size_t size,
                               Header *header);
/* Version 1 lists levels, which stand for a fixed pattern of operations. */
lobecl_status lcl_header_parse_v1(const char *name, const unsigned char *bytes, size_t size,
                                  Header *header);

#endif
