#include "methods/upsample/jitter.h"

#include "base/integers.h"

#include <lobecl/lobecl_upsample.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 32, CELLS = SIDE * SIDE }; /* of the grid of small pixels */
enum { MIDDLE = JITTER_STEPS / 2, WIDEST_WINDOW = 3 * LOBECL_MAX_FACTOR };
/* In small pixels: half of the widest filter, at the largest jitter. */
#define REACH 1.25

static const float WIDTHS[JITTER_WIDTHS] = {1, 0, 1.5F};

/* The pixels of an image that one small pixel can draw on, along one axis. */
typedef struct Window {
    int first, count;
    double centre, factor;
} Window;

static Window window_of(int cell, int small_size, int size)
{
    const int small = (2 * cell + 1) * small_size / (2 * SIDE);
    const double factor = (double)size / small_size, centre = (small + 0.5) * factor;
    return (Window){(int)floor(centre - REACH * factor), (int)ceil(2 * REACH * factor) + 1, centre,
                    factor};
}

int lcl_jitter_points(const Image *small, const Image *image, int32_t **points)
{
    const bool is_small = image == small;
    const int across = is_small ? 1 : window_of(0, small->width, image->width).count;
    const int each = is_small ? 1 : across * window_of(0, small->height, image->height).count;
    int32_t *next = *points = malloc(2 * sizeof **points * CELLS * (size_t)each);
    for (int cell = 0; next && cell < CELLS; cell++) {
        const Window x = window_of(cell % SIDE, small->width, image->width);
        const Window y = window_of(cell / SIDE, small->height, image->height);
        for (int i = 0; i < each; i++) {
            *next++ =
                lcl_clamp_index(is_small ? (int)x.centre : x.first + i % across, image->width);
            *next++ =
                lcl_clamp_index(is_small ? (int)y.centre : y.first + i / across, image->height);
        }
    }
    return *points ? CELLS * each : 0;
}

/* One number stands for a pixel. Its factors differ, so that few edges cancel. */
static double value_at(const Image *row, int index)
{
    static const double FACTORS[3] = {1, 0.7, 0.45};
    double sum = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double value = lcl_image_sample(row, index, 0, row->channels >= 3 ? channel : 0);
        sum += FACTORS[channel] * fmin(fmax(value, -1), 1);
    }
    return sum;
}

static double filtered(const Window *window, int step, double width, const double *values)
{
    const double centre = window->centre + window->factor * (step - MIDDLE) / (JITTER_STEPS - 1);
    const double half = fmax(width * window->factor, 1) / 2;
    double sum = 0;
    for (int i = 0; i < window->count; i++) {
        const double left = window->first + i - centre;
        const double part = (left + 1 < half ? left + 1 : half) - (left > -half ? left : -half);
        sum += part > 0 ? part * values[i] : 0;
    }
    return sum / (2 * half);
}

void lcl_jitter_add(JitterFit *fit, const Image *small, const Image *large, const Image rows[2])
{
    for (int cell = 0; cell < CELLS; cell++) {
        const Window x = window_of(cell % SIDE, small->width, large->width);
        const Window y = window_of(cell / SIDE, small->height, large->height);
        const double own = value_at(&rows[0], cell);
        double pixels[WIDEST_WINDOW][WIDEST_WINDOW] = {{0}}, contrast = 0;
        for (int i = 0; i < x.count * y.count; i++) {
            pixels[i / x.count][i % x.count] = value_at(&rows[1], cell * x.count * y.count + i);
            contrast = fmax(contrast, fabs(pixels[i / x.count][i % x.count] - pixels[0][0]));
        }
        for (int guess = 0; contrast > 0.01 && guess < JITTER_WIDTHS * JITTER_STEPS; guess++) {
            const int width = guess / JITTER_STEPS, across = guess % JITTER_STEPS;
            double column[WIDEST_WINDOW] = {0};
            for (int row = 0; row < y.count; row++)
                column[row] = filtered(&x, across, WIDTHS[width], pixels[row]);
            for (int down = 0; down < JITTER_STEPS; down++) {
                const double error = filtered(&y, down, WIDTHS[width], column) - own;
                fit->errors[width][down][across] += error * error;
            }
        }
    }
}

/* The least of a parabola through the errors at a step and beside it, which lie `pitch` apart. */
static float offset_at(const double *error, int step, int pitch)
{
    double more = 0;
    if (step > 0 && step < JITTER_STEPS - 1) {
        const double bend = error[-pitch] - 2 * *error + error[pitch];
        more = bend > 0 ? (error[-pitch] - error[pitch]) / (2 * bend) : 0;
    }
    return (float)((step + more - MIDDLE) / (JITTER_STEPS - 1));
}

Jitter lcl_jitter_best(const JitterFit *fit, bool *is_clear)
{
    enum { EACH = JITTER_STEPS * JITTER_STEPS, NO_JITTER = EACH / 2 };
    const double *errors = (const double *)fit->errors;
    int best = NO_JITTER;
    double unjittered = INFINITY;
    for (int guess = 0; guess < JITTER_WIDTHS * EACH; guess++) {
        best = errors[guess] < (1 - 1e-9) * errors[best] ? guess : best;
        if (guess % EACH == NO_JITTER)
            unjittered = fmin(unjittered, errors[guess]);
    }
    *is_clear = errors[best] < 0.7 * unjittered;
    return (Jitter){{offset_at(errors + best, best % JITTER_STEPS, 1),
                     offset_at(errors + best, best % EACH / JITTER_STEPS, JITTER_STEPS)},
                    WIDTHS[best / EACH]};
}
