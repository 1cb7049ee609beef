/* One launch of a kernel, described without reference to any device. */
#ifndef LOBECL_GRAPH_STEP_H
#define LOBECL_GRAPH_STEP_H

#include "base/user_code.h"
#include "graph/tensor.h"

/* The loop around a kernel's formula, which is one of kernels/schedules/. */
typedef enum Loop {
    LOOP_POINT,  /* over pixels, in vectors on a CPU */
    LOOP_SCALAR, /* the same without vectors, for reads that do not line up */
    LOOP_WINDOW, /* over the taps around each pixel */
    LOOP_BLOCKS, /* over pixels and over blocks of a network layer's outputs */
    LOOP_GROUPS, /* the kernel's own, in the step's `group` */
} Loop;

/* A work-group of so many work-items in a row, and the pixels that it makes. */
typedef struct Group {
    int items, width, height;
} Group;

/* The least that a formula needs for one pixel, to compare its time with the device's limits. */
typedef struct Cost {
    double operations; /* a multiply-add is one */
    double floats;     /* of planes, read or written; the graph adds the images */
} Cost;

/* The operations that an exponential, logarithm, root or reciprocal counts as. */
enum { FUNCTION_COST = 8 };

enum { MAX_DEFINES = 12, MAX_STEP_TENSORS = 49, STEP_NAME_BYTES = 48, PARAMS_BYTES = 544 };

typedef struct Define {
    const char *name; /* NULL ends a list */
    int value;
} Define;

typedef struct Step {
    /* The fields before `name` are its shape, by which a compiled graph is found again. */
    const char *file; /* under kernels/ */
    Loop loop;
    Grid grid;
    int scale;        /* the side of one of its pixels, in pixels of the frame */
    int reach;        /* the taps that it reads to each side of a pixel, `grid.spacing` apart */
    int coarse_reach; /* the same in its own pixels, for tensors of a larger scale */
    Cost cost;        /* 0 if it is not known */
    bool starts_section;
    bool needs_one_lane; /* its tensors are laid out for no wider vectors */
    Group group;

    /* Hints for the schedule. Each may be 0. */
    int tap_floats; /* in a window kernel's Tap, which sets the local memory that it needs */
    int rows;       /* that a point kernel makes at once */
    int span;       /* adjacent pixels that a GPU's work-item should take */
    int blocks, block_floats; /* of a layer's outputs, and the weights that each block has */
    int row_cost;             /* the registers that a layer's row takes; a convolution's is 1 */
    const float *bakeable;    /* weights that may be compiled into the kernel */
    size_t bakeable_count;

    UserCode *user_code; /* NULL for none */
    Define defines[MAX_DEFINES];
    TensorId tensors[MAX_STEP_TENSORS]; /* in the order of the kernel's BUFFERS */
    bool is_written[MAX_STEP_TENSORS];
    int tensor_count;
    size_t params_size;

    /* These may change from frame to frame at no cost. */
    char name[STEP_NAME_BYTES];
    _Alignas(float) unsigned char params[PARAMS_BYTES];
} Step;

/* Makes it a window of `reach` taps to each side, which lie `spacing` pixels apart. */
void lcl_step_window(Step *step, int reach, int spacing, int tap_floats);
void lcl_step_define(Step *step, const char *name, int value);
void lcl_step_tensors(Step *step, const TensorId *tensors, size_t count);
/* Keeps the step's light within charts, as kernels/lib/charts.h describes, unless they are
 * NO_TENSOR. Call it after STEP_TENSORS. */
void lcl_step_charts(Step *step, TensorId charts);
void *lcl_step_params(Step *step, size_t size);

/* Marks an argument of STEP_TENSORS that the kernel writes, as OUT does in its BUFFERS. */
#define WRITTEN(tensor) (-(tensor))

#define STEP_TENSORS(step, ...)                                                                    \
    lcl_step_tensors(step, (const TensorId[]){__VA_ARGS__},                                        \
                     sizeof((const TensorId[]){__VA_ARGS__}) / sizeof(TensorId))

/* Points to the step's parameters, zeroed at first, as the struct that its kernel takes. */
#define STEP_PARAMS(step, Type) ((Type *)lcl_step_params(step, sizeof(Type)))

#endif
