/* A frame's work as plain data: buffers, and the kernels that run on them in order. A plan knows
 * nothing of devices. */
#ifndef LOBECL_ENGINE_PLAN_H
#define LOBECL_ENGINE_PLAN_H

#include "engine/request.h"

#include <params.h>

/* An input's buffer has its role's number. Buffers that the host fills or reads come first. */
typedef int BufferId;
enum {
    NO_BUFFER = -1,
    SECOND_INPUTS = ROLE_COUNT, /* another image for each role, where a job has two */
    BUFFER_LAYER = SECOND_INPUTS + ROLE_COUNT,
    BUFFER_RESULT,
    BUFFER_WEIGHT_MAP,
    BUFFER_LAYER_RESULT,
    BUFFER_BAD_COUNTS, /* an int for each part of the light */
    FIRST_WORKING_BUFFER
};

enum { MAX_BUFFERS = 288, MAX_STEPS = 448, MAX_DEFINES = 8, MAX_STEP_BUFFERS = 26 };

/* SHAPE_SCALAR is SHAPE_POINT without vectors, for steps whose reads do not line up. */
typedef enum Shape { SHAPE_POINT, SHAPE_SCALAR, SHAPE_WINDOW, SHAPE_BLOCKS } Shape;

/* Rows that a work-item may take at once, and so read past the last. */
enum { MAX_ROWS = 16 };

typedef struct Define {
    const char *name; /* NULL ends the list */
    int value;
} Define;

typedef struct Step {
    char name[48];
    const char *file; /* under kernels/ */
    Shape shape;
    Grid grid;
    int reach;      /* taps to each side of the pixel that it reads */
    int tap_floats; /* in the kernel's Tap, which sets the size of a tile */
    int rows;       /* that a point step makes at once, if more than one */
    int span;       /* adjacent pixels that its work-item is best given on a GPU, likewise */
    int row_cost;   /* of a layer in blocks: the registers that a row takes, against a convolution's
                     */
    const float *bakeable; /* weights that the kernel can take in its source, not from its buffer */
    size_t bakeable_count;
    WeightFile *weight_file; /* whose code follows the kernel's; NULL for none */
    Define defines[MAX_DEFINES];
    union {
        PackParams pack;
        UnpackParams unpack;
        OutlierParams outlier;
        ResidualParams residual;
        NoiseParams noise;
        SmoothParams smooth;
        VariantParams variant;
        LightLayerParams light_layer;
        MeterParams meter;
        EmbedParams embed;
        ObserveParams observe;
        LayerParams layer;
        BlendParams blend;
        AccumulateParams accumulate;
        ResolveParams resolve;
        ShrinkParams shrink;
        EnlargeParams enlarge;
        ShortfallParams shortfall;
        CorrectParams correct;
        TrackParams track;
        TrustParams trust;
        MergeParams merge;
        LimitParams limit;
    } params;
    size_t params_size;
    BufferId buffers[MAX_STEP_BUFFERS]; /* in the order of the kernel's BUFFERS */
    int buffer_count;
} Step;

typedef struct Plan {
    Grid grid;
    uint64_t buffer_bytes[MAX_BUFFERS]; /* 0 where unused */
    const float *contents[MAX_BUFFERS]; /* uploaded once, when the buffer is made */
    Image images[FIRST_WORKING_BUFFER]; /* uploaded below BUFFER_RESULT, else downloaded */
    struct {
        void *memory; /* a cl_mem that outlasts the plan */
        size_t bytes;
    } borrowed[MAX_BUFFERS];
    BufferId buffer_count;
    Area kept;           /* of its outputs; the rest is a tile's halo */
    int halo, alignment; /* pixels: how far its steps reach, and the unit of a tile's place */
    int least_halo;      /* that still gives nearly the same picture; 0 if all of it is needed */
    int step_count;
    int first_layer_step; /* those from here on serve one light layer; 0 if there are none */
    Step steps[MAX_STEPS];
} Plan;

Grid lcl_grid(int width, int height);
/* With room for a border of one pixel around each plane. */
Grid lcl_bordered_grid(int width, int height);

/* Starts a plan with no steps, for a frame of this size. */
void lcl_plan_begin(Plan *plan, int width, int height);
/* Ties a buffer to the host's image, and gives its format. NO_BUFFER for an absent image. */
BufferId lcl_plan_image(Plan *plan, BufferId id, const Image *image, Format *format);
/* Starts a plan that has the request's outputs. */
void lcl_plan_begin_request(Plan *plan, const Request *request);
/* NO_BUFFER for no planes. */
BufferId lcl_plan_planes(Plan *plan, const Grid *grid, int planes);
uint64_t lcl_planes_bytes(const Grid *grid, int planes);
/* NO_BUFFER for no memory. Borrow after making every buffer of the plan's own. */
BufferId lcl_plan_borrow(Plan *plan, void *memory, size_t bytes);
BufferId lcl_plan_constants(Plan *plan, const float *values, size_t count);
/* Has the input uploaded, and gives its format. NO_BUFFER if it is not bound or not `wanted`. */
BufferId lcl_plan_input(Plan *plan, const Request *request, Role role, bool wanted, Format *format);

/* In pixels: how far kernels/lib/raw.h seeks finite values for a clump of bad ones. */
enum { MENDING_REACH = 32 };

/* How far the steps so far can carry a pixel, with its nearest neighbours, which mend it and give
 * slopes. */
int lcl_plan_reach(const Plan *plan);

Step *lcl_plan_step(Plan *plan, const char *prefix, const char *name, const char *file);
void lcl_step_window(Step *step, int reach, int spacing, int tap_floats);
void lcl_step_define(Step *step, const char *name, int value);
void lcl_step_buffers(Step *step, const BufferId *buffers, size_t count);

#define STEP_BUFFERS(step, ...)                                                                    \
    lcl_step_buffers(step, (const BufferId[]){__VA_ARGS__},                                        \
                     sizeof((const BufferId[]){__VA_ARGS__}) / sizeof(BufferId))

/* The member of the step's params that its kernel takes. */
#define STEP_PARAMS(step, member)                                                                  \
    ((step)->params_size = sizeof((step)->params.member), &(step)->params.member)

#endif
