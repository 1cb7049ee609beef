/* The taps around a pixel, and weighted means over them. */
#ifndef LOBECL_TESTS_REF_WINDOW_H
#define LOBECL_TESTS_REF_WINDOW_H

#include "ref/twin.h"

typedef struct Neighbour {
    Pixel pixel;
    int dx, dy;      /* taps */
    Estimate weight; /* starts as 1 */
} Neighbour;

enum { WIDEST_WINDOW = 65 };

/* The taps that lie in the image and the centre's chart, the centre first. */
typedef struct Window {
    int count;
    Neighbour taps[WIDEST_WINDOW * WIDEST_WINDOW];
} Window;

void window_around(const Call *call, Pixel centre, Window *window);
Estimate window_weight(const Window *window);
Estimate window_sum(const Call *call, const Window *window, int argument, int plane);
Estimate window_mean(const Call *call, const Window *window, int argument, int plane);
/* Of the mean of independent pixels, whose variances the plane holds. Squares the weights. */
Estimate window_variance(const Call *call, Window *window, int argument, int plane);

#endif
