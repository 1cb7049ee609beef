#include "analysis/variance.h"

enum { FEWEST_PATCHES = 16 };

/* A quantile of the square of a Gaussian whose variance is 1. */
#define LOWER_QUARTILE 0.1015
#define MEDIAN 0.455
#define UPPER_DECILE 2.706

/* A patch's squared checkerboard pattern over the variance that the pass predicts for it, in one
 * channel. NaN where the pass is 0, or a value is bad. */
static double ratio_at(const Image inputs[ROLE_COUNT], const Survey *survey, int index)
{
    const Image *color = &inputs[ROLE_COLOR], *pass = &inputs[ROLE_VARIANCE];
    double pattern = 0, level = 0, variance = 0;
    for (int corner = 0; corner < PATCH_PIXELS; corner++) {
        const Point own = lcl_survey_pixel(survey, color, index, corner);
        const Point given = lcl_survey_pixel(survey, pass, index, corner);
        const bool is_grey = color->channels < 3 || pass->channels < 3;
        const double value = is_grey ? lcl_grey_at(color, own.x, own.y)
                                     : lcl_image_sample(color, own.x, own.y, index % 3);
        variance += is_grey ? lcl_grey_at(pass, given.x, given.y)
                            : lcl_image_sample(pass, given.x, given.y, index % 3);
        pattern += corner % 3 ? -value : value;
        level += value;
    }
    /* Where both are too faint to tell from rounding, they agree. */
    const double faintest = FAINTEST_GRAIN * level * FAINTEST_GRAIN * level;
    return variance > 0 && isfinite(variance)
               ? (pattern * pattern + MEDIAN * faintest) / (variance + faintest)
               : NAN;
}

/* Puts the ratios in the survey's scratch, and gives their count. */
static size_t take_ratios(const Image inputs[ROLE_COUNT], Survey *survey)
{
    size_t count = 0;
    for (int i = 0; i < (int)survey->count; i++) {
        survey->scratch[count] = ratio_at(inputs, survey, i);
        count += isfinite(survey->scratch[count]) != 0;
    }
    return count;
}

/* A true pass gains about 0.1 dB, and one that is 8 times too small loses 1 dB, so the limits are
 * tight. A pass of another picture, or one that is wrong in a part of the frame, spreads the
 * ratios. So does detail in a converged frame, which cannot be told from noise that it omits. */
static bool agree(double *ratios, size_t count)
{
    const double low = lcl_quantile(ratios, count, 0.25) / LOWER_QUARTILE;
    const double middle = lcl_quantile(ratios, count, 0.5) / MEDIAN;
    const double high = lcl_quantile(ratios, count, 0.9) / UPPER_DECILE;
    return middle > 1.0 / 3 && middle < 2 && high < 3 && high < 3 * low;
}

VarianceFit lcl_variance_fit(const Image inputs[ROLE_COUNT], const Surveys *surveys)
{
    /* A clean frame's only grain is at its edges. */
    Survey *survey = surveys->is_clean ? surveys->whole : surveys->grain;
    size_t count = take_ratios(inputs, survey);
    if (count < ENOUGH_PATCHES && surveys->surfaces != surveys->whole)
        count = take_ratios(inputs, survey = surveys->surfaces);
    if (count < FEWEST_PATCHES && 2 * count <= survey->count)
        return VARIANCE_EMPTY;
    return agree(survey->scratch, count) ? VARIANCE_TRUSTED : VARIANCE_MISMATCHED;
}
