#include "methods/subframes/sampling.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846
#define LARGEST_WEIGHT 1e6
/* Less would vanish in a float beside the others. */
#define SMALLEST_WEIGHT 1e-12

static const char *const PATTERNS[] = {"centred", "unity"};
static const char *const ORDERS[] = {"rows", "shuffled"};
static const char *const PIXEL_FILTERS[] = {"box", "tent", "gaussian", "blackman-harris",
                                            "mitchell"};

static lobecl_status choose(const char *what, const char *name, const char *const *names,
                            uint32_t count, uint32_t *choice)
{
    for (*choice = 0; name && *choice < count; ++*choice)
        if (strcmp(name, names[*choice]) == 0)
            return LOBECL_OK;
    lcl_set_error("unknown %s '%s': expected %s", what, name ? name : "", names[0]);
    for (uint32_t i = 1; i < count; i++)
        lcl_set_error("%s%s%s", lobecl_last_error(), i + 1 < count ? ", " : " or ", names[i]);
    return LOBECL_ERROR_ARGUMENT;
}

static bool is_share(double value)
{
    return value >= 0 && value <= 1;
}

static lobecl_status check_shutter(const lobecl_sampling *given)
{
    if (!is_share(given->shutter_interval) || !is_share(given->shutter_open) ||
        !is_share(given->shutter_close))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "the shutter's interval, open and close are each from 0 to 1");
    if (given->shutter_open > given->shutter_close)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "the shutter begins to close at %g, before it is open at %g",
                    given->shutter_close, given->shutter_open);
    const double *curve = given->shutter_curve;
    if (curve && !given->curve_points)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the shutter's curve has no points");
    for (size_t i = 0; curve && i < given->curve_points; i++) {
        const double time = curve[2 * i], weight = curve[2 * i + 1];
        if (!is_share(time) || (i && time < curve[2 * i - 2]) ||
            !(weight >= 0 && weight <= LARGEST_WEIGHT))
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "the shutter's curve has weight %g at time %g: times rise from 0 to 1, and "
                        "weights are from 0 to %g",
                        weight, time, LARGEST_WEIGHT);
    }
    return LOBECL_OK;
}

/* Straight between its points, and level beyond them. `*next` is the first point after the time
 * last asked for, so that rising times cost one walk along the curve. */
static double curve_weight(const lobecl_sampling *given, double u, size_t *next)
{
    const double *curve = given->shutter_curve;
    while (*next < given->curve_points && curve[2 * *next] <= u)
        ++*next;
    if (*next == 0)
        return curve[1];
    const double *before = curve + 2 * (*next - 1), *after = before + 2;
    if (*next == given->curve_points)
        return before[1];
    return before[1] + (after[1] - before[1]) * (u - before[0]) / (after[0] - before[0]);
}

static double shutter_weight(const lobecl_sampling *given, double time, size_t *next_point)
{
    if (given->shutter_interval == 0 || given->strata == 1)
        return 1;
    if (time > given->shutter_interval)
        return 0;
    const double u = time / given->shutter_interval;
    if (given->shutter_curve)
        return curve_weight(given, u, next_point);
    if (u < given->shutter_open)
        return u / given->shutter_open;
    return u > given->shutter_close ? (1 - u) / (1 - given->shutter_close) : 1;
}

lobecl_status lcl_sampling_make(const lobecl_sampling *given, Sampling *sampling)
{
    *sampling = (Sampling){0};
    if (!given || given->struct_size < sizeof *given)
        return FAIL(LOBECL_ERROR_ARGUMENT, "sampling: struct_size must be sizeof(lobecl_sampling)");
    if (given->strata < 1 || given->strata > LOBECL_MAX_STRATA)
        return FAIL(LOBECL_ERROR_ARGUMENT, "strata: expected 1 to %d, not %u", LOBECL_MAX_STRATA,
                    given->strata);
    TRY(choose("pattern", given->pattern, PATTERNS, PATTERN_COUNT, &sampling->pattern));
    TRY(choose("order", given->order, ORDERS, ORDER_COUNT, &sampling->order));
    TRY(choose("pixel filter", given->pixel_filter, PIXEL_FILTERS, PIXEL_FILTER_COUNT,
               &sampling->pixel_filter));
    TRY(check_shutter(given));
    sampling->strata = given->strata;
    sampling->count = given->strata * given->strata;
    ShutterPoint *shutter = calloc(sampling->count, sizeof *shutter);
    if (!shutter)
        return FAIL_MEMORY();
    size_t next_point = 0;
    bool opens = false;
    for (uint32_t i = 0; i < sampling->count; i++) {
        const double time = (double)i / sampling->count;
        const double weight = shutter_weight(given, time, &next_point);
        shutter[i] = (ShutterPoint){time, weight < SMALLEST_WEIGHT ? 0 : weight};
        opens |= shutter[i].weight > 0;
    }
    if (!opens) {
        free(shutter);
        return FAIL(LOBECL_ERROR_ARGUMENT, "the shutter gives all %u subframes a weight of 0",
                    sampling->count);
    }
    sampling->shutter = shutter;
    return LOBECL_OK;
}

lobecl_sampling lcl_sampling_public(const Sampling *sampling)
{
    lobecl_sampling given = lobecl_usual_sampling(sampling->strata);
    given.pattern = PATTERNS[sampling->pattern];
    given.order = ORDERS[sampling->order];
    given.pixel_filter = PIXEL_FILTERS[sampling->pixel_filter];
    given.shutter_curve = (const double *)sampling->shutter;
    given.curve_points = sampling->count;
    return given;
}

const char *lcl_sampling_difference(const Sampling *a, const Sampling *b)
{
    if (a->strata != b->strata)
        return "strata";
    if (a->pattern != b->pattern)
        return "pattern";
    if (a->order != b->order)
        return "order";
    if (a->pixel_filter != b->pixel_filter)
        return "pixel filter";
    /* Two machines may round the same shutter differently. */
    for (uint32_t i = 0; i < a->count; i++)
        if (fabs(a->shutter[i].weight - b->shutter[i].weight) > 1e-9 * a->shutter[i].weight)
            return "shutter";
    return NULL;
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        const uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Steps near the golden section spread any run of subframes over the whole pixel. */
static uint32_t shuffling_step(uint32_t count)
{
    uint32_t step = (618 * count + 999) / 1000;
    while (common_divisor(step, count) != 1)
        step++;
    return step;
}

lobecl_subframe lcl_subframe_at(const Sampling *sampling, uint64_t number)
{
    const uint32_t count = sampling->count, strata = sampling->strata;
    const uint32_t index = (uint32_t)(number % count);
    const bool is_unity = sampling->pattern == PATTERN_UNITY;
    const uint64_t step = sampling->order == ORDER_SHUFFLED ? shuffling_step(count) : 1;
    const uint32_t stratum = (uint32_t)((index * step + is_unity) % count);
    const uint32_t column = stratum % strata, row = stratum / strata;
    return (lobecl_subframe){.frame = number / count,
                             .index = index,
                             .count = count,
                             .offset_x = (column + (is_unity ? 0 : 0.5)) / strata - 0.5,
                             .offset_y =
                                 is_unity ? 0.5 - (double)row / strata : (row + 0.5) / strata - 0.5,
                             .time = sampling->shutter[index].time,
                             .weight = sampling->shutter[index].weight};
}

/* At a distance in pixels. */
static double filter_value(uint32_t filter, double x)
{
    if (filter == PIXEL_TENT)
        return fmax(1 - x, 0);
    if (filter == PIXEL_GAUSSIAN)
        return fmax(exp(-2 * x * x) - exp(-4.5), 0);
    if (filter == PIXEL_BLACKMAN_HARRIS) {
        const double angle = PI * x / 1.5;
        return x < 1.5 ? 0.35875 + 0.48829 * cos(angle) + 0.14128 * cos(2 * angle) +
                             0.01168 * cos(3 * angle)
                       : 0;
    }
    if (x < 1)
        return ((21 * x - 36) * x * x + 16) / 18;
    return x < 2 ? (((-7 * x + 36) * x - 60) * x + 32) / 18 : 0;
}

/* Gives their sum before scaling. */
static double axis_weights(uint32_t filter, double offset, float weights[FOOTPRINT_TAPS])
{
    double values[FOOTPRINT_TAPS], total = 0;
    for (int i = 0; i < FOOTPRINT_TAPS; i++) {
        const int tap = i - FOOTPRINT_REACH;
        values[i] = filter == PIXEL_BOX ? tap == 0 : filter_value(filter, fabs(tap + offset));
        total += values[i];
    }
    for (int i = 0; i < FOOTPRINT_TAPS; i++)
        weights[i] = (float)(values[i] / total);
    return total;
}

Footprint lcl_footprint(const Sampling *sampling, uint32_t index)
{
    const uint32_t filter = sampling->pixel_filter;
    const lobecl_subframe subframe = lcl_subframe_at(sampling, index);
    Footprint footprint = {.reach = filter == PIXEL_BOX ? 0 : filter == PIXEL_MITCHELL ? 2 : 1};
    footprint.total = axis_weights(filter, subframe.offset_x, footprint.x);
    footprint.total *= axis_weights(filter, subframe.offset_y, footprint.y);
    return footprint;
}
