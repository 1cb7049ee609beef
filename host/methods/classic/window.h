/* How the passes of a bilateral filter cover its window: their number, reach and spacing. */
#ifndef LOBECL_METHODS_CLASSIC_WINDOW_H
#define LOBECL_METHODS_CLASSIC_WINDOW_H

#include "spec/options.h"

enum { MAX_PASSES = 8, WIDEST_DENSE_RADIUS = 32 };

typedef struct WindowPasses {
    int count;
    struct {
        int reach, spacing;
    } at[MAX_PASSES];
} WindowPasses;

lobecl_status lcl_window_passes(const Settings *settings, WindowPasses *passes);

#endif
