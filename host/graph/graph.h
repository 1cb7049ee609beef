/* The work on one tile as plain data: tensors, and the steps that run on them in order. A planner
 * makes a new tensor for each value that it computes, and memory.h finds which can share memory. */
#ifndef LOBECL_GRAPH_GRAPH_H
#define LOBECL_GRAPH_GRAPH_H

#include "base/error.h"
#include "graph/step.h"

/* A whole frame is one tile. */
typedef struct Tile {
    Area read; /* in the frame; it includes the halo */
    Area kept; /* within `read`: the pixels that go to the outputs */
} Tile;

/* Starts zeroed, and keeps its memory from one use to the next. */
typedef struct Graph {
    Tile tile;
    Grid grid; /* of the tile, and so of new steps and planes */
    Tensor *tensors;
    Step *steps;
    int tensor_count, step_count, tensor_capacity, step_capacity;

    /* A planner may set these four. */
    int alignment;  /* tiles start at multiples of so many pixels */
    int extra_halo; /* pixels that steps read at distances which their reach does not tell */
    int least_halo; /* that gives nearly the same picture; 0 if all of it is needed */
    /* Tensors with different padding may share memory. Each change of padding costs a launch. */
    bool shares_across_layouts;

    bool begins_section; /* with the next step */
    bool failed;         /* memory ran out; planners carry on, and their caller checks once */
    Step discarded;      /* stands in for a step that there was no memory for */
} Graph;

void lcl_graph_begin(Graph *graph, Tile tile);
void lcl_graph_release(Graph *graph);

/* Floats on the graph's grid, at the frame's scale. NO_TENSOR for no planes. */
TensorId lcl_graph_planes(Graph *graph, int planes);
/* Adds a tensor with the kind, element, grid, channels, scale, border and memory of `like`. */
TensorId lcl_graph_tensor(Graph *graph, const Tensor *like);
/* `values` must stay as they are for as long as the executor may remember the graph. */
TensorId lcl_graph_constant(Graph *graph, const float *values, size_t count);
TensorId lcl_graph_counters(Graph *graph);

/* The tile's part of a whole image. Both give NO_TENSOR for an image that is NULL or absent, and
 * the same tensor for the same address. They fill in `format` unless it is NULL. */
TensorId lcl_graph_input(Graph *graph, const Image *image, Format *format);
TensorId lcl_graph_output(Graph *graph, const Image *image, Format *format);
/* An area of an image of another size, whose pixels are at most `scale` of the frame's wide. */
TensorId lcl_graph_scaled_input(Graph *graph, const Image *image, Area area, int scale,
                                Format *format);

/* A point step over the graph's grid. The pointer is valid until the next step is added. */
Step *lcl_graph_step(Graph *graph, const char *prefix, const char *name, const char *file);

/* The next step starts a section. The inputs that a section is first to read are uploaded just
 * before it, and its outputs are downloaded just after, so that any number of sections need the
 * memory of one. The first section's outputs are the exception: they are downloaded last. */
void lcl_graph_begin_section(Graph *graph);

/* The pixels around a tile that its outputs depend on, if inputs are read up to `image_reach` of
 * their own pixels beyond what the steps declare. */
int lcl_graph_halo(Graph *graph, int image_reach);

/* The left, top, right and bottom of the kept pixels, as a kernel's `counted` takes them. */
void lcl_counted_pixels(Area kept, int counted[4]);

/* Fills in all but the time. The name points into the step. */
lobecl_step_info lcl_step_describe(const Graph *graph, const Step *step);

#endif
