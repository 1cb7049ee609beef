#include "methods/classic/window.h"

#include "base/error.h"

enum {
    USUAL_SPARSE_PASSES = 4,
    USUAL_DENSE_RADIUS = 7,
};

/* Some are odd, as even ones cannot see a checkerboard that the first pass leaves. Together they
 * reach as far as the widest radius. */
static const int SPACINGS[] = {1, 2, 3, 7, 18, 32};
enum { SPACING_COUNT = sizeof SPACINGS / sizeof *SPACINGS };

/* The wider of the blurs that the user has fixed; NaN for none. */
static double fixed_sigma(const Settings *settings)
{
    const double *values = settings->values, both = values[OPTION_SIGMA_SPATIAL];
    return fmax(lcl_is_set(settings, OPTION_SIGMA_X) ? values[OPTION_SIGMA_X] : both,
                lcl_is_set(settings, OPTION_SIGMA_Y) ? values[OPTION_SIGMA_Y] : both);
}

static void add(WindowPasses *passes, int reach, int spacing)
{
    passes->at[passes->count].reach = reach;
    passes->at[passes->count++].spacing = spacing;
}

static lobecl_status choose_dense(const Settings *settings, WindowPasses *passes)
{
    const double sigma = fixed_sigma(settings);
    double radius = settings->values[OPTION_RADIUS];
    if (isnan(radius))
        radius = isnan(sigma) ? USUAL_DENSE_RADIUS : fmin(ceil(3 * sigma), WIDEST_DENSE_RADIUS);
    if (radius > WIDEST_DENSE_RADIUS)
        return FAIL(LOBECL_ERROR_ARGUMENT, "radius: at most %d for a dense window, not %g",
                    WIDEST_DENSE_RADIUS, radius);
    add(passes, (int)radius, 1);
    return LOBECL_OK;
}

lobecl_status lcl_window_passes(const Settings *settings, WindowPasses *passes)
{
    passes->count = 0;
    if (lcl_choice(settings, OPTION_WINDOW) == WINDOW_DENSE)
        return choose_dense(settings, passes);

    if (!lcl_is_set(settings, OPTION_RADIUS)) {
        /* A pass supplies a variance of up to its spacing squared. */
        double lacking = pow(fixed_sigma(settings), 2);
        for (int i = 0; i < SPACING_COUNT; i++) {
            if (i < USUAL_SPARSE_PASSES || lacking > 0)
                add(passes, 2, SPACINGS[i]);
            lacking -= SPACINGS[i] * SPACINGS[i];
        }
        return LOBECL_OK;
    }
    int left = (int)settings->values[OPTION_RADIUS];
    for (int i = 0; i < SPACING_COUNT && left >= 2 * SPACINGS[i]; i++) {
        add(passes, 2, SPACINGS[i]);
        left -= 2 * SPACINGS[i];
    }
    if (left)
        add(passes, left == 1 ? 1 : 2, left == 1 ? 1 : left / 2);
    return LOBECL_OK;
}
