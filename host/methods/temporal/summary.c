#include "methods/temporal/summary.h"

#include <stdlib.h>
#include <string.h>

enum { CELL_COUNT = SURVEY_CELLS * SURVEY_CELLS };

/* Of fresh noise it is near 0, and of the same seed under a still camera 1. Detail that no guide
 * shows lies between. */
#define SHARED_CORRELATION 0.7
/* A squared z-score. */
#define SIGNIFICANT_SLIDE 25
#define LEAST_SHIFT 0.1 /* pixels */

static void copy_vector(Vector from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

static Vector vector_of(const float values[3])
{
    return (Vector){values[0], values[1], values[2]};
}

/* Widened by the least change that counts. */
static void span_guides(const Patch *patch, const Analysis *analysis, float *least, float *most)
{
    for (int corner = 0; corner < 4; corner++) {
        const Vector normal = scaled(patch->normal[corner], analysis->normal_scale);
        const double values[GUIDE_VALUES] = {patch->depth[corner], patch->albedo[corner], normal.x,
                                             normal.y, normal.z};
        for (int i = 0; i < GUIDE_VALUES; i++) {
            const double margin = i ? 0.01 : 5e-4 * fabs(values[i]);
            least[i] = fminf(corner ? least[i] : INFINITY, (float)(values[i] - margin));
            most[i] = fmaxf(corner ? most[i] : -INFINITY, (float)(values[i] + margin));
        }
    }
}

static void take_tone(const Patch *patch, double exposure, float *tone, float slope[2])
{
    double corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = log1p(8 * exposure * patch->grey[i]);
    *tone = (float)((corners[0] + corners[1] + corners[2] + corners[3]) / 4);
    slope[0] = (float)((corners[1] - corners[0] + corners[3] - corners[2]) / 2);
    slope[1] = (float)((corners[2] - corners[0] + corners[3] - corners[1]) / 2);
}

/* Where the guides are even, this is mostly noise. It is bounded, so that no few patches decide. */
static double grain_of(const Patch *patch, double level)
{
    for (int corner = 1; corner < 4; corner++)
        if (fabs(patch->albedo[corner] - patch->albedo[0]) > 0.05 * patch->albedo[0] ||
            length_of(moved(patch->normal[corner], patch->normal[0], -1)) > 0.1)
            return 0;
    const double checkerboard = patch->grey[0] - patch->grey[1] - patch->grey[2] + patch->grey[3];
    return checkerboard / (fabs(checkerboard) + 0.01 * level);
}

lobecl_status lcl_summarise(const Image inputs[ROLE_COUNT], const Image *prefiltered,
                            const Analysis *analysis, FrameSummary *summary)
{
    Survey *noisy = malloc(2 * sizeof *noisy), *clean = noisy + 1;
    if (!noisy)
        return FAIL_MEMORY();
    lcl_survey_take(inputs, noisy);
    lcl_survey_take((const Image[ROLE_COUNT]){[ROLE_COLOR] = *prefiltered}, clean);
    summary->count = noisy->count;
    summary->motion_is_empty = true;
    summary->exposure = analysis->exposure;
    memset(summary->cells, 0, sizeof summary->cells);
    for (size_t i = 0; i < noisy->count; i++) {
        const Patch *patch = &noisy->patches[i];
        summary->at[i].grain =
            (float)grain_of(patch, clean->patches[i].grey[0] + 0.01 / analysis->exposure);
        summary->cells[patch->cell] +=
            clean->patches[i].grey[0] * CELL_COUNT / (double)noisy->count;
        take_tone(&clean->patches[i], analysis->exposure, &summary->at[i].tone,
                  summary->at[i].slope);
        span_guides(patch, analysis, summary->at[i].least, summary->at[i].most);
        copy_vector(patch->position[0], summary->at[i].position);
        summary->motion_is_empty &= !patch->has_motion;
    }
    summary->has_projection =
        inputs[ROLE_POSITION].data && lcl_projection_solve(noisy, &summary->projection);
    free(noisy);
    return LOBECL_OK;
}

/* The coarse pictures correlate by less than a half, and differ by more than noise would make them.
 */
bool lcl_is_cut(const FrameSummary *a, const FrameSummary *b)
{
    double sums[2] = {0}, squares = 0, change = 0;
    for (int i = 0; i < CELL_COUNT; i++) {
        const double exposure = 8 * sqrt(a->exposure * b->exposure);
        const double first = log1p(exposure * a->cells[i]), second = log1p(exposure * b->cells[i]);
        sums[0] += first / CELL_COUNT;
        sums[1] += second / CELL_COUNT;
        squares += (first * first + second * second) / CELL_COUNT;
        change += (first - second) * (first - second) / CELL_COUNT;
    }
    return change > 0.5 * (squares - sums[0] * sums[0] - sums[1] * sums[1]) + 0.01;
}

bool lcl_share_noise(const FrameSummary *a, const FrameSummary *b)
{
    double both = 0, first = 0, second = 0;
    for (size_t i = 0; i < a->count; i++) {
        both += (double)a->at[i].grain * b->at[i].grain;
        first += (double)a->at[i].grain * a->at[i].grain;
        second += (double)b->at[i].grain * b->at[i].grain;
    }
    return both > SHARED_CORRELATION * sqrt(first * second);
}

Vector lcl_project(const Projection *projection, Vector point)
{
    double parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = dot(vector_from(projection->rows[i]), point) + projection->rows[i][3];
    return (Vector){parts[0] / parts[2], parts[1] / parts[2], 0};
}

bool lcl_camera_moved(const FrameSummary *a, const FrameSummary *b)
{
    size_t seen = 0, shifted = 0;
    for (size_t i = 0; a->has_projection && b->has_projection && i < a->count; i++) {
        const Vector point = vector_of(a->at[i].position);
        if (length_of(point) == 0)
            continue;
        seen++;
        shifted += !(length_of(moved(lcl_project(&a->projection, point),
                                     lcl_project(&b->projection, point), -1)) < LEAST_SHIFT);
    }
    return 4 * shifted > seen;
}

/* Noise and jitter seldom take a patch's guides wholly out of their former span. */
bool lcl_picture_moved(const FrameSummary *a, const FrameSummary *b)
{
    size_t changed = 0;
    for (size_t i = 0; i < a->count; i++) {
        bool is_apart = false;
        for (int k = 0; k < GUIDE_VALUES; k++)
            is_apart |=
                a->at[i].least[k] > b->at[i].most[k] || b->at[i].least[k] > a->at[i].most[k];
        changed += is_apart;
    }
    return 8 * changed > a->count;
}

/* One step of Lucas and Kanade's method, on the patches and for each axis by itself. */
double lcl_picture_shift(const FrameSummary *a, const FrameSummary *b)
{
    double shifts[2] = {0};
    for (int axis = 0; axis < 2; axis++) {
        double slide = 0, slide_square = 0, gradient_square = 0;
        for (size_t i = 0; i < a->count; i++) {
            const double gradient = (a->at[i].slope[axis] + b->at[i].slope[axis]) / 2;
            const double own = (a->at[i].tone - b->at[i].tone) * gradient;
            slide += own;
            slide_square += own * own;
            gradient_square += gradient * gradient;
        }
        if (slide * slide > SIGNIFICANT_SLIDE * slide_square)
            shifts[axis] = slide / gradient_square;
    }
    return hypot(shifts[0], shifts[1]);
}
