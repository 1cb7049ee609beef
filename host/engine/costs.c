#include "engine/costs.h"

#include <string.h>

/* A multiply-add is one operation, and an exponential, logarithm, root or reciprocal this many. */
enum { FUNCTION = 8 };

/* Of a pixel. Each float of a working plane is read or written once. */
typedef struct Cost {
    double operations, floats;
} Cost;

static int defined(const Step *step, const char *name)
{
    const Define *define = step->defines;
    while (define->name && strcmp(define->name, name) != 0)
        define++;
    return define->value;
}

static Cost convolve(const Step *step)
{
    const double width = step->params.layer.inputs;
    return (Cost){(9 * width + 3) * width, 2 * width};
}

static Cost descend(const Step *step)
{
    const double inputs = 4.0 * step->params.layer.inputs,
                 outputs = step->params.layer.blocks * BLOCK;
    return (Cost){inputs * outputs, inputs + outputs};
}

static Cost ascend(const Step *step)
{
    const double inputs = step->params.layer.inputs,
                 outputs = step->params.layer.blocks * ASCENT_BLOCK;
    return (Cost){(inputs + 1) * outputs, inputs + 2 * outputs};
}

static Cost observe(const Step *step)
{
    const double width = step->params.observe.blocks * BLOCK;
    return (Cost){(OBSERVED_FEATURES + 1) * width + 12 * FUNCTION + 40, 2 * width + POOLED_PLANES};
}

static Cost pool(const Step *step)
{
    const double inputs = step->params.layer.inputs;
    return (Cost){4 * inputs + 5 * (POOLED_PLANES + FUNCTION), inputs + 5 * POOLED_PLANES};
}

static Cost blend(const Step *step)
{
    const BlendParams *params = &step->params.blend;
    const double parents = params->coarser.width ? 4 : 0;
    const double tap = 3 + 2 * (KEYS + 3) + FUNCTION + LIGHT_PLANES + 1;
    const bool is_finest = defined(step, "FINEST");
    return (Cost){HEAD_OUTPUTS * params->inputs + (HEAD_COARSE + parents) * tap +
                      (is_finest ? 8 : 1) * FUNCTION + 20,
                  params->inputs + step->tap_floats - KEYS - 1 + parents / 16 * step->tap_floats +
                      (is_finest ? 0 : LIGHT_PLANES)};
}

/* With the passes that the benchmark binds. */
static Cost embed(const Step *step)
{
    const double width = defined(step, "WIDTH"), features = 27;
    return (Cost){features * width + 31 * FUNCTION + 140, width + POOLED_PLANES};
}

static double lobe_planes(const Step *step)
{
    const int weight = defined(step, "WEIGHT");
    return weight == WEIGHT_ASG ? ASG_PLANES : weight == WEIGHT_SG ? SG_PLANES : 0;
}

static Cost pack(const Step *step)
{
    return (Cost){7 * FUNCTION + 90 + 20 * lobe_planes(step),
                  LIGHT_PLANES + GUIDE_PLANES + lobe_planes(step)};
}

static Cost residual(const Step *step)
{
    return (Cost){8 * (22 + FUNCTION) + 8 * FUNCTION + 60, step->tap_floats + 2 + RESIDUAL_GIVEN};
}

static Cost noise(const Step *step)
{
    const bool has_statistics = defined(step, "WEIGHT") == WEIGHT_DISTRIBUTION;
    return (Cost){24 * 6 + (has_statistics ? 13 : 6) * FUNCTION + 30,
                  RESIDUAL_GIVEN + NOISE_PLANES +
                      has_statistics * (LIGHT_PLANES + STATISTIC_PLANES)};
}

static Cost smooth(const Step *step)
{
    const int weight = defined(step, "WEIGHT"), side = 2 * step->reach + 1;
    const double taps = defined(step, "DENSE") ? side * side - 1 : step->reach == 1 ? 8 : 12;
    const double overlap = 14 + 2 * FUNCTION;
    const double likeness = weight == WEIGHT_GEOMETRY ? 0
                            : weight == WEIGHT_SG     ? overlap
                                                      : 2 * overlap;
    const bool renews = weight == WEIGHT_DISTRIBUTION && !step->params.smooth.is_last;
    return (Cost){taps * (20 + FUNCTION + likeness) + 10 * FUNCTION + 50,
                  step->tap_floats - (weight == WEIGHT_DISTRIBUTION) + 5 + LIGHT_PLANES +
                      renews * STATISTIC_PLANES};
}

static Cost enlarge(const Step *step)
{
    (void)step;
    return (Cost){UPSAMPLE_TAPS * (50 + 5 * FUNCTION) + 20 * FUNCTION + 150,
                  ESTIMATE_PLANES - 1 + SITE_PLANES / 4.0};
}

static const struct {
    const char *file;
    Cost (*count)(const Step *);
    Cost fixed; /* where there is no count */
} KERNELS[] = {
    {"predict/convolve.cl", .count = convolve},
    {"predict/descend.cl", .count = descend},
    {"predict/ascend.cl", .count = ascend},
    {"predict/observe.cl", .count = observe},
    {"meter/columns.cl", .fixed = {METER_BLOCK * (18 + FUNCTION / 2.0), COLUMN_PLANES}},
    {"meter/blocks.cl",
     .fixed = {5 * METER_BLOCK + 2 * FUNCTION, METER_BLOCK *COLUMN_PLANES + METERED_PLANES}},
    {"meter/corners.cl", .fixed = {12 * METER_REACH * METER_REACH + FUNCTION, METERED_PLANES + 1}},
    {"predict/pool.cl", .count = pool},
    {"predict/blend.cl", .count = blend},
    {"predict/embed.cl", .count = embed},
    {"stages/pack.cl", .count = pack},
    {"stages/residual.cl", .count = residual},
    {"stages/noise.cl", .count = noise},
    {"filters/smooth.cl", .count = smooth},
    {"stages/unpack.cl", .fixed = {3 * FUNCTION + 30, LIGHT_PLANES + 1}},
    {"upsample/describe.cl", .fixed = {12 * FUNCTION + 120, SITE_PLANES}},
    {"upsample/enlarge.cl", .count = enlarge},
    {"upsample/shortfall.cl", .fixed = {FUNCTION + 30, 4 * 4 + 6}},
    {"upsample/correct.cl", .fixed = {3 * UPSAMPLE_TAPS + 15, UPSAMPLE_TAPS + 3.75}}};

/* Steps that write the result take the colour only for its alpha, and only at the finest level. */
static double image_bytes(const Plan *plan, const Step *step)
{
    double bytes = 0;
    bool writes_result = false;
    for (int i = 0; i < step->buffer_count; i++)
        writes_result |= step->buffers[i] == BUFFER_RESULT;
    for (int i = 0; i < step->buffer_count; i++) {
        const BufferId id = step->buffers[i];
        if (id != NO_BUFFER && id < FIRST_WORKING_BUFFER && !(writes_result && id == ROLE_COLOR) &&
            plan->images[id].width == step->grid.width)
            bytes += (double)plan->buffer_bytes[id];
    }
    return bytes;
}

lobecl_step_info lcl_step_describe(const Plan *plan, const Step *step)
{
    lobecl_step_info info = {.name = step->name, .kernel = step->file};
    const double pixels = (double)step->grid.width * step->grid.height;
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        if (strcmp(KERNELS[i].file, step->file) != 0)
            continue;
        const Cost cost = KERNELS[i].count ? KERNELS[i].count(step) : KERNELS[i].fixed;
        info.operations = pixels * cost.operations;
        info.bytes = pixels * cost.floats * sizeof(float) + image_bytes(plan, step);
    }
    return info;
}
