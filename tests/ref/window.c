#include "ref/window.h"

void window_around(const Call *call, Pixel centre, Window *window)
{
    const Grid *grid = &call->grid;
    const int reach = call->step->reach;
    window->taps[0] = (Neighbour){centre, 0, 0, exactly(1)};
    window->count = 1;
    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            const Pixel at = {centre.x + dx * grid->spacing, centre.y + dy * grid->spacing};
            if ((dx || dy) && is_reachable(call, centre, at))
                window->taps[window->count++] = (Neighbour){at, dx, dy, exactly(1)};
        }
    }
}

Estimate window_weight(const Window *window)
{
    Estimate sum = {0};
    for (int i = 0; i < window->count; i++) {
        sum.value += window->taps[i].weight.value;
        sum.doubt += window->taps[i].weight.doubt;
    }
    return sum;
}

Estimate window_sum(const Call *call, const Window *window, int argument, int plane)
{
    Estimate sum = {0};
    for (int i = 0; i < window->count; i++) {
        const Neighbour *tap = &window->taps[i];
        const double value = plane_at(call, argument, plane, tap->pixel);
        sum.value += tap->weight.value * value;
        sum.doubt += (tap->weight.doubt + ROUNDING * tap->weight.value) * fabs(value);
    }
    return sum;
}

Estimate window_mean(const Call *call, const Window *window, int argument, int plane)
{
    const Estimate weight = window_weight(window);
    return product(window_sum(call, window, argument, plane),
                   (Estimate){1 / weight.value, weight.doubt / squared(weight.value)});
}

Estimate window_variance(const Call *call, Window *window, int argument, int plane)
{
    const Estimate total = window_weight(window);
    const Estimate share = {1 / total.value, total.doubt / squared(total.value)};
    for (int i = 0; i < window->count; i++) {
        const Estimate normalised = product(window->taps[i].weight, share);
        window->taps[i].weight = product(normalised, normalised);
    }
    return window_sum(call, window, argument, plane);
}
