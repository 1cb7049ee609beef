#include "analysis/survey.h"

static Vector read_unchecked(const Image *image, int x, int y)
{
    if (!image->data)
        return (Vector){0};
    const int next = image->channels >= 3;
    return (Vector){lcl_image_sample(image, x, y, 0), lcl_image_sample(image, x, y, next),
                    lcl_image_sample(image, x, y, 2 * next)};
}

static Vector read_vector(const Image *image, int x, int y)
{
    const Vector value = read_unchecked(image, x, y);
    return isfinite(value.x + value.y + value.z) ? value : (Vector){0};
}

double lcl_grey_at(const Image *image, int x, int y)
{
    const Vector value = read_unchecked(image, x, y);
    return isfinite(value.x + value.y + value.z)
               ? (fmax(value.x, 0) + fmax(value.y, 0) + fmax(value.z, 0)) / 3
               : NAN;
}

/* A bad corner takes the mean of the others: as black, it would pass for noise. */
static void mend_corners(double greys[4])
{
    double sum = 0, count = 0;
    for (int corner = 0; corner < 4; corner++) {
        sum += isnan(greys[corner]) ? 0 : greys[corner];
        count += !isnan(greys[corner]);
    }
    for (int corner = 0; corner < 4; corner++)
        if (isnan(greys[corner]))
            greys[corner] = sum / fmax(count, 1);
}

static double read_depth(const Image *image, int x, int y)
{
    const double depth = image->data ? lcl_image_sample(image, x, y, 0) : 0;
    return lcl_unmarked(depth);
}

/* Within stratum `index` of `count`, at an irregular place that no texture keeps step with. */
static int place(int index, int count, int size, double jitter)
{
    const int coordinate = (int)((index + jitter - floor(jitter)) * (size - 1) / count);
    return coordinate < size - 1 ? coordinate : 0;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

void lcl_survey_take(const Image inputs[ROLE_COUNT], Survey *survey)
{
    const int width = survey->width = inputs[ROLE_COLOR].width;
    const int height = survey->height = inputs[ROLE_COLOR].height;
    const int columns = smaller(SURVEY_SIDE, width), rows = smaller(SURVEY_SIDE, height);
    survey->count = (size_t)columns * (size_t)rows;
    for (int i = 0; i < columns * rows; i++) {
        Patch *patch = &survey->patches[i];
        const int column = i % columns, row = i / columns;
        patch->x = place(column, columns, width, i * 0.7548776662);
        patch->y = place(row, rows, height, i * 0.5698402910);
        patch->cell = row * SURVEY_CELLS / rows * SURVEY_CELLS + column * SURVEY_CELLS / columns;
        for (int corner = 0; corner < 4; corner++) {
            const int x = smaller(patch->x + corner % 2, width - 1);
            const int y = smaller(patch->y + corner / 2, height - 1);
            patch->grey[corner] = lcl_grey_at(&inputs[ROLE_COLOR], x, y);
            const double albedo =
                inputs[ROLE_ALBEDO].data ? lcl_grey_at(&inputs[ROLE_ALBEDO], x, y) : 1;
            patch->albedo[corner] = albedo > 1 ? 1 : albedo;
            patch->depth[corner] = read_depth(&inputs[ROLE_DEPTH], x, y);
            patch->normal[corner] = read_vector(&inputs[ROLE_NORMAL], x, y);
            patch->position[corner] = read_vector(&inputs[ROLE_POSITION], x, y);
        }
        patch->is_transparent = inputs[ROLE_COLOR].channels == 4 &&
                                lcl_image_sample(&inputs[ROLE_COLOR], patch->x, patch->y, 3) <= 0;
        patch->has_variance = lcl_grey_at(&inputs[ROLE_VARIANCE], patch->x, patch->y) > 0;
        mend_corners(patch->grey);
        mend_corners(patch->albedo);
    }
}
