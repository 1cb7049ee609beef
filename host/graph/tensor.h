/* The arrays that a graph's steps read and write. */
#ifndef LOBECL_GRAPH_TENSOR_H
#define LOBECL_GRAPH_TENSOR_H

#include "base/image.h"

#include <lib/params.h>

/* An index into a graph's tensors. */
typedef int TensorId;
enum { NO_TENSOR = 0 };

/* A block is eight halves or four floats of one pixel. */
typedef enum ElementType {
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT16,
    ELEMENT_HALF_BLOCK,
    ELEMENT_FLOAT_BLOCK
} ElementType;

typedef enum TensorKind {
    TENSOR_PLANES,   /* one padded plane for each channel, laid out as its grid says */
    TENSOR_PACKED,   /* interleaved channels with no padding */
    TENSOR_INPUT,    /* packed, and copied from an image before it is first read */
    TENSOR_OUTPUT,   /* packed, and copied to an image after it is last written */
    TENSOR_CONSTANT, /* a row of values that is uploaded once */
    TENSOR_COUNTERS, /* the counts of bad pixels: an int for each part of the light */
} TensorKind;

/* What the steps need of the elements around each plane. */
typedef enum Padding { PADDING_FINITE, PADDING_ZERO, PADDING_UNREAD } Padding;

typedef struct Tensor {
    /* The fields before `memory` are its shape, by which a compiled graph is found again. */
    TensorKind kind;
    ElementType element;
    Grid grid;
    int channels;
    int scale; /* the side of one of its pixels, in pixels of the frame */
    Padding padding;
    bool is_external;   /* it lies in `memory`, and the executor allocates nothing for it */
    const void *values; /* of a constant */

    void *memory;         /* a device buffer that outlasts the run */
    const Image *binding; /* tells one input from another while the graph is built */
    Image image;          /* the whole image of an input or output */
    Area area;            /* the part of that image which the tensor holds */
    int margin;           /* working space of lcl_graph_halo */
} Tensor;

/* Rows that a work-item may take at once, and so may read past the last row of a plane. */
enum { MAX_ROWS = 16 };

Grid lcl_grid(int width, int height);
/* The same with room for a border of one pixel around each plane. */
Grid lcl_bordered_grid(int width, int height);

size_t lcl_element_bytes(ElementType element);
uint64_t lcl_planes_bytes(const Grid *grid, int planes, ElementType element);
uint64_t lcl_tensor_bytes(const Tensor *tensor);

bool lcl_needs_padding(const Tensor *tensor);
/* Whether one can take over the other's memory and find its padding as it needs it. */
bool lcl_same_padding(const Tensor *a, const Tensor *b);

#endif
