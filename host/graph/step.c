#include "graph/step.h"

#include <assert.h>
#include <stdlib.h>

void lcl_step_window(Step *step, int reach, int spacing, int tap_floats)
{
    assert(reach * spacing <= PLANE_GUARD);
    step->loop = LOOP_WINDOW;
    step->reach = reach;
    step->grid.spacing = spacing;
    step->tap_floats = tap_floats;
}

void lcl_step_define(Step *step, const char *name, int value)
{
    Define *define = step->defines;
    while (define->name)
        define++;
    assert(define < step->defines + MAX_DEFINES - 1);
    define->name = name;
    define->value = value;
}

void lcl_step_tensors(Step *step, const TensorId *tensors, size_t count)
{
    assert(count <= MAX_STEP_TENSORS);
    for (size_t i = 0; i < count; i++) {
        step->tensors[i] = abs(tensors[i]);
        step->is_written[i] = tensors[i] < 0;
    }
    step->tensor_count = (int)count;
}

void lcl_step_charts(Step *step, TensorId charts)
{
    if (charts == NO_TENSOR)
        return;
    assert(step->tensor_count < MAX_STEP_TENSORS);
    step->tensors[step->tensor_count++] = charts;
    lcl_step_define(step, "CHARTS", 1);
}

void *lcl_step_params(Step *step, size_t size)
{
    assert(size <= PARAMS_BYTES);
    step->params_size = size;
    return step->params;
}
