#include "analysis/levels.h"

static double mean_of_corners(const double values[4])
{
    return (values[0] + values[1] + values[2] + values[3]) / 4;
}

/* The checkerboard pattern shows noise, since gradients and edges along the axes have none. */
static double checkerboard(const double values[4])
{
    return fabs(values[0] - values[1] - values[2] + values[3]) / 2;
}

/* A backdrop's patch is lit, and is either smooth to the precision of a half float, or lacks some
 * of its normals in a frame that has them. */
static bool is_backdrop(const Patch *patch, bool has_normals)
{
    bool lacks_normal = false;
    for (int corner = 0; corner < 4; corner++)
        lacks_normal |= has_normals && length_of(patch->normal[corner]) == 0;
    return lacks_normal || checkerboard(patch->grey) < 1e-3 * mean_of_corners(patch->grey);
}

/* The geometric mean of the cells' means, in stops. Black cells are left out, and none counts as
 * more than 7 stops from the median. False if too little is lit. */
static bool typical_level(Survey *survey, bool skips_backdrop, bool has_normals, double *level)
{
    enum { CELLS = SURVEY_CELLS * SURVEY_CELLS, FEWEST_PATCHES = 8 };
    double sums[CELLS] = {0}, counts[CELLS] = {0};
    int lit_patches = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Patch *patch = &survey->patches[i];
        if (skips_backdrop && is_backdrop(patch, has_normals))
            continue;
        sums[patch->cell] += mean_of_corners(patch->grey);
        counts[patch->cell]++;
        lit_patches += mean_of_corners(patch->grey) > 0;
    }
    if (lit_patches < (skips_backdrop ? FEWEST_PATCHES : 1))
        return false;
    double *stops = survey->scratch;
    size_t lit = 0;
    for (int cell = 0; cell < CELLS; cell++)
        if (sums[cell] > 0)
            stops[lit++] = log2(sums[cell] / counts[cell]);
    const double median = lcl_quantile(stops, lit, 0.5);
    *level = 0;
    for (size_t i = 0; i < lit; i++)
        *level += fmin(fmax(stops[i], median - 7), median + 7) / (double)lit;
    return true;
}

static size_t count_lit(const Survey *survey, bool skips_backdrop, bool has_normals)
{
    size_t count = 0;
    for (const Patch *patch = survey->patches; patch < survey->patches + survey->count; patch++)
        count += mean_of_corners(patch->grey) > 0 &&
                 !(skips_backdrop && is_backdrop(patch, has_normals));
    return count;
}

/* Uses the survey of the whole frame, unless that is nearly black. */
static Survey *lit_survey(const Surveys *surveys)
{
    return surveys->grain == surveys->whole ||
                   count_lit(surveys->whole, false, false) >= ENOUGH_PATCHES
               ? surveys->whole
               : surveys->grain;
}

/* A backdrop can be any number of stops from the subject, and needs no filtering. */
double lcl_exposure(const Surveys *surveys, bool has_normals)
{
    Survey *subject = surveys->grain;
    if (surveys->surfaces != subject &&
        count_lit(surveys->surfaces, true, has_normals) > count_lit(subject, true, has_normals))
        subject = surveys->surfaces;
    double level;
    if (!typical_level(subject, true, has_normals, &level) &&
        !typical_level(lit_survey(surveys), false, false, &level))
        return 1;
    return 0.18 * exp2(-fmin(fmax(level, -100), 100));
}

bool lcl_glows(const Surveys *surveys)
{
    const Survey *survey = lit_survey(surveys);
    size_t lit = 0, glowing = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Patch *patch = &survey->patches[i];
        lit += patch->grey[0] > 0;
        glowing += patch->grey[0] > 0 && patch->alpha[0] <= 0;
    }
    return glowing * 20 > lit;
}

bool lcl_has_transparency(const Survey *survey)
{
    for (size_t i = 0; i < survey->count; i++)
        if (mean_of_corners(survey->patches[i].alpha) < 1)
            return true;
    return false;
}

/* Near 1 where a patch's guides show no detail. */
static double smoothness(const Patch *patch)
{
    const double albedo = mean_of_corners(patch->albedo) + 0.04;
    double detail = 0;
    for (int corner = 1; corner < 4; corner++) {
        const Vector turn = moved(patch->normal[corner], patch->normal[0], -1);
        const double contrast = (patch->albedo[corner] - patch->albedo[0]) / albedo;
        detail += dot(turn, turn) + contrast * contrast;
    }
    return 1 / (1 + 300 * detail);
}

/* From each patch's checkerboard pattern, which gradients and straight edges lack. Patches that
 * have none are background or lights, and say nothing of the number of samples. An empty film
 * counts for nothing, however much of the frame it takes. */
double lcl_noise_variance(const Surveys *surveys, bool has_normals, double exposure)
{
    const Survey *survey = surveys->grain;
    /* Such a survey has found only edges. */
    if (surveys->is_clean && survey != surveys->whole)
        return 0;
    double sum = 0, total_weight = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Patch *patch = &survey->patches[i];
        if (!lcl_is_grainy(patch->grey) && (mean_of_corners(patch->grey) == 0 ||
                                            (has_normals && length_of(patch->normal[0]) == 0)))
            continue;
        double light[4];
        for (int corner = 0; corner < 4; corner++)
            light[corner] = exposure * patch->grey[corner] / (patch->albedo[corner] + 0.04);
        const double pattern = checkerboard(light) / (mean_of_corners(light) + 0.25);
        const double weight = smoothness(patch) * (0.02 + pattern / (pattern + 1e-3));
        sum += weight * pattern;
        total_weight += weight;
    }
    const double mean_to_deviation = 1.2533; /* of a Gaussian's absolute value */
    return total_weight > 0 ? pow(mean_to_deviation * sum / total_weight, 2) : 0;
}

double lcl_depth_scale(Survey *survey)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (survey->patches[i].depth[0] > 0)
            survey->scratch[count++] = survey->patches[i].depth[0];
    if (count)
        return 1 / fmax(lcl_quantile(survey->scratch, count, 0.5), 1e-30);
    for (size_t i = 0; i < survey->count; i++)
        if (survey->patches[i].depth[0] < 0)
            survey->scratch[count++] = survey->patches[i].depth[0];
    return count ? 1 / fmin(lcl_quantile(survey->scratch, count, 0.5), -1e-30) : 1;
}
