/* How a window is covered by passes. */
#ifndef LOBECL_ENGINE_PASSES_H
#define LOBECL_ENGINE_PASSES_H

#include "spec/options.h"

enum { MAX_PASSES = 8, WIDEST_DENSE_RADIUS = 32 };

typedef struct Passes {
    int count;
    struct {
        int reach, spacing;
    } at[MAX_PASSES];
} Passes;

lobecl_status lcl_passes_choose(const Settings *settings, Passes *passes);

#endif
