/* A kernel's arguments. Each step first defines the type Params and BUFFERS(IN, OUT), the list of
 * its buffers; the schedule that it includes last supplies the entry point. */
#pragma once
#include "lib/params.h"

#ifndef IMAGES
#define IMAGES(args) (args)->params
#endif

/* See lib/charts.h. */
#ifndef CHARTS
#define CHARTS 0
#endif
#if CHARTS
#define ALL_BUFFERS(IN, OUT) BUFFERS(IN, OUT) IN(charts)
#else
#define ALL_BUFFERS(IN, OUT) BUFFERS(IN, OUT)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): declarators */
#define FIELD_IN(name) global const float *name;
#define FIELD_OUT(name) global float *name;
/* NOLINTEND(bugprone-macro-parentheses) */
#define ARGUMENT_IN(name) , global const float *restrict name
#define ARGUMENT_OUT(name) , global float *restrict name
#define VALUE(name) , name

typedef struct Args {
    Grid grid;
    Params params;
    ALL_BUFFERS(FIELD_IN, FIELD_OUT)
} Args;

#define KERNEL_ARGUMENTS const Grid grid, const Params params ALL_BUFFERS(ARGUMENT_IN, ARGUMENT_OUT)
#define ARGUMENT_VALUES grid, params ALL_BUFFERS(VALUE, VALUE)
