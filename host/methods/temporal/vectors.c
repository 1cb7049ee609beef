#include "methods/temporal/vectors.h"

#include <stdlib.h>
#include <string.h>

/* An estimate is good to about so many pixels, and so large a share of the motion. */
#define USUAL_ERROR 0.25
#define USUAL_SHARE 0.2

/* In a plain area or along a straight edge an estimate is a guess, so only the best points count.
 */
enum { FITTED_POINTS = PROBE_POINTS / 8 };

typedef struct Pair {
    float given[2], estimated[2];
} Pair;

void lcl_probe_point(int width, int height, int index, int32_t point[2])
{
    point[0] = (2 * (index % PROBE_SIDE) + 1) * width / (2 * PROBE_SIDE);
    point[1] = (2 * (index / PROBE_SIDE) + 1) * height / (2 * PROBE_SIDE);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the values. 0 for none. */
static double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return count ? values[count / 2] : 0;
}

/* Most units are a pixel or the frame's side, times a power of two for the shutter or the range.
 * Such a one is more exact than a fit, which reflections mislead. */
static double usual_scale_near(double fitted, int side)
{
    const double unit = fabs(fitted) > 20 ? side : 1;
    const double stops = log2(fabs(fitted) / unit + 1e-30);
    return fabs(stops - round(stops)) < 0.3 ? copysign(unit * exp2(round(stops)), fitted) : fitted;
}

/* The factor for one axis, by the points whose vectors are not short. */
static float fitted_scale(const Pair *pairs, size_t count, int axis, int side, float centre)
{
    double mean = 0, ratios[FITTED_POINTS];
    for (size_t i = 0; i < count; i++)
        mean += fabsf(pairs[i].given[axis] - centre) / (double)count;
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (fabsf(pairs[i].given[axis] - centre) > mean / 2)
            ratios[used++] = pairs[i].estimated[axis] / (pairs[i].given[axis] - centre);
    return (float)usual_scale_near(median_of(ratios, used), side);
}

/* The median error over what an estimate may err by; 1 or less if the two agree. Only points that
 * move by either count, since a still backdrop agrees in any unit. */
static double disagreement(const Pair *pairs, size_t count, MotionUnits units)
{
    double errors[FITTED_POINTS];
    size_t used = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        const double x = (pair->given[0] - units.centre) * units.scale[0];
        const double y = (pair->given[1] - units.centre) * units.scale[1];
        const double length = hypotf(pair->estimated[0], pair->estimated[1]);
        if (fmax(length, hypot(x, y)) > USUAL_ERROR)
            errors[used++] = hypot(x - pair->estimated[0], y - pair->estimated[1]) /
                             (USUAL_ERROR + USUAL_SHARE * length);
    }
    return 8 * used > count ? median_of(errors, used) : 0;
}

static size_t best_pairs(const ProbedMotion *given, const ProbedMotion *estimated,
                         const double *certainties, Pair *pairs)
{
    double sorted[PROBE_POINTS];
    memcpy(sorted, certainties, sizeof sorted);
    qsort(sorted, PROBE_POINTS, sizeof *sorted, compare);
    size_t count = 0;
    for (int i = 0; i < PROBE_POINTS; i++)
        if (certainties[i] > sorted[PROBE_POINTS - FITTED_POINTS - 1])
            pairs[count++] = (Pair){{given->at[i][0], given->at[i][1]},
                                    {estimated->at[i][0], estimated->at[i][1]}};
    return count;
}

LinkKind lcl_fit_vectors(const ProbedMotion *given, const ProbedMotion *estimated,
                         const double certainties[PROBE_POINTS], const int sides[2],
                         MotionUnits *units)
{
    /* Passes that are made to fit a picture's range have no motion at 0.5. */
    static const float CENTRES[] = {0, 0.5F};
    Pair pairs[FITTED_POINTS];
    const size_t count = best_pairs(given, estimated, certainties, pairs);
    if (disagreement(pairs, count, PIXEL_UNITS) <= 1)
        return LINK_GIVEN;
    double least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(CENTRES); i++) {
        const MotionUnits fitted = {{fitted_scale(pairs, count, 0, sides[0], CENTRES[i]),
                                     fitted_scale(pairs, count, 1, sides[1], CENTRES[i])},
                                    CENTRES[i]};
        const double error = disagreement(pairs, count, fitted);
        if (!i || error < least)
            least = error, *units = fitted;
    }
    return least <= 1 ? LINK_RESCALED : LINK_ESTIMATED;
}
