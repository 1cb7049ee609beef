#include "analysis/projection.h"

#include <string.h>

enum { FEWEST_POINTS = 12 };

/* The least squares are posed in centred units: positions along their principal axes, flattest
 * last, and pixels in frame widths. */
typedef struct Problem {
    Survey *survey;
    Vector centre;
    Matrix axes; /* scaled by 1 / size */
    double size;
    bool is_flat;
} Problem;

typedef struct Sight {
    double point[4]; /* homogeneous */
    double x, y;
} Sight;

static bool sight_at(const Problem *problem, size_t index, Sight *sight)
{
    const Survey *survey = problem->survey;
    const Patch *patch = &survey->patches[index];
    const Vector p = transformed(&problem->axes, moved(patch->position[0], problem->centre, -1));
    *sight = (Sight){{p.x, p.y, problem->is_flat ? 0 : p.z, 1},
                     (patch->x - (survey->width - 1) / 2.0) / survey->width,
                     (patch->y - (survey->height - 1) / 2.0) / survey->width};
    return length_of(patch->position[0]) > 0;
}

static double project(const double row[4], const Sight *sight)
{
    return dot(vector_from(row), vector_from(sight->point)) + row[3];
}

/* Medians, since a sky dome or a background value may lie any distance away. */
static bool find_centre(Problem *problem)
{
    Survey *survey = problem->survey;
    double middle[4] = {0};
    for (int k = 0; k < 4; k++) {
        size_t count = 0;
        for (size_t i = 0; i < survey->count; i++) {
            const Vector p = survey->patches[i].position[0];
            const double values[4] = {p.x, p.y, p.z, length_of(moved(p, vector_from(middle), -1))};
            if (length_of(p) > 0)
                survey->scratch[count++] = values[k];
        }
        if (count < FEWEST_POINTS)
            return false;
        middle[k] = lcl_quantile(survey->scratch, count, 0.5);
    }
    problem->centre = vector_from(middle);
    problem->size = middle[3];
    return problem->size > 0;
}

static double nearness_weight(const Sight *sight)
{
    return 1 / (1 + dot(vector_from(sight->point), vector_from(sight->point)));
}

static void find_axes(Problem *problem)
{
    const double scale = 1 / problem->size;
    problem->axes = (Matrix){{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
    Symmetric moments = {.order = 4};
    Sight sight;
    for (size_t i = 0; i < problem->survey->count; i++)
        if (sight_at(problem, i, &sight))
            lcl_symmetric_add(&moments, sight.point, nearness_weight(&sight));
    Symmetric spread = {.order = 3};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            spread.at[i][j] =
                moments.at[i][j] - moments.at[i][3] * moments.at[j][3] / moments.at[3][3];
    const Eigen eigen = lcl_symmetric_eigen(spread);
    problem->centre =
        moved(problem->centre, vector_from(moments.at[3]), problem->size / moments.at[3][3]);
    for (int k = 0; k < 3; k++)
        problem->axes.rows[k] = scaled(vector_from(eigen.vectors[2 - k]), scale);
    /* Halves round a plane to about a thousandth of its size. */
    problem->is_flat = eigen.values[0] < 1e-5 * eigen.values[2];
}

/* The result is in frame widths. */
static double miss(const Projection *projection, const Sight *sight)
{
    const double depth = project(projection->rows[2], sight);
    const double distance = hypot(project(projection->rows[0], sight) / depth - sight->x,
                                  project(projection->rows[1], sight) / depth - sight->y);
    return isfinite(distance) ? distance : 1;
}

/* The direct linear transform. Points that `projection` misses by more than `tolerance` hardly
 * count: antialiased positions at silhouettes lie nowhere. Gives the new median miss. */
static double refit(const Problem *problem, double tolerance, Projection *projection)
{
    Survey *survey = problem->survey;
    Symmetric equations = {.order = 12};
    Sight sight;
    for (size_t i = 0; i < survey->count; i++) {
        if (!sight_at(problem, i, &sight))
            continue;
        const double weight =
            nearness_weight(&sight) / (1 + pow(miss(projection, &sight) / tolerance, 2));
        double across[12] = {0}, down[12] = {0};
        for (int k = 0; k < 4; k++) {
            across[k] = down[4 + k] = sight.point[k];
            across[8 + k] = -sight.x * sight.point[k];
            down[8 + k] = -sight.y * sight.point[k];
        }
        lcl_symmetric_add(&equations, across, weight);
        lcl_symmetric_add(&equations, down, weight);
    }
    for (int row = 0; row < 3 && problem->is_flat; row++)
        equations.at[4 * row + 2][4 * row + 2] =
            equations.at[3][3]; /* pins the third column to 0 */
    const Eigen eigen = lcl_symmetric_eigen(equations);
    for (int k = 0; k < 12; k++)
        projection->rows[k / 4][k % 4] = eigen.vectors[0][k] * (eigen.vectors[0][11] < 0 ? -1 : 1);

    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (sight_at(problem, i, &sight))
            survey->scratch[count++] = miss(projection, &sight);
    return lcl_quantile(survey->scratch, count, 0.5);
}

/* A plane looks the same from the eye's mirror image. Normals that lie along its axis face the true
 * eye; failing those, the world is taken to be right-handed. `third` is that axis as a right-handed
 * one would appear to the camera, and `centre` the plane's; gives 1 to keep it, or -1. */
static double side_of_plane(const Problem *problem, Vector third, Vector centre)
{
    const Vector *axes = problem->axes.rows;
    Vector normals = {0};
    for (size_t i = 0; i < problem->survey->count; i++)
        normals = moved(normals, problem->survey->patches[i].normal[0], 1);
    const double along = dot(unit(normals), unit(axes[2]));
    if (fabs(along) > 0.9)
        return along * dot(third, centre) < 0 ? 1 : -1;
    return dot(cross(axes[0], axes[1]), axes[2]) > 0 ? 1 : -1;
}

/* A plane leaves the third column open. With square pixels and a centred lens, the first two are
 * perpendicular and equally long once the focal length is divided out, which gives that length. */
static void complete_flat(const Problem *problem, Projection *projection)
{
    double(*rows)[4] = projection->rows;
    const double aa = pow(rows[0][0], 2) + pow(rows[1][0], 2);
    const double bb = pow(rows[0][1], 2) + pow(rows[1][1], 2);
    const double skew = 2 * (rows[0][0] * rows[0][1] + rows[1][0] * rows[1][1]);
    const double distortion = skew * skew + (aa - bb) * (aa - bb);
    double focal = sqrt(-distortion / (skew * 2 * rows[2][0] * rows[2][1] +
                                       (aa - bb) * (pow(rows[2][0], 2) - pow(rows[2][1], 2))));
    if (distortion < 1e-5 * pow(aa + bb, 2) || !(focal > 0.05 && focal < 1e3)) {
        const Patch *middle = &problem->survey->patches[problem->survey->count / 2];
        const double depth = fabs(middle->depth[0]) / problem->size;
        projection->lens_is_guessed = depth == 0;
        focal = depth > 0 ? depth * sqrt(fmax(aa, bb)) / rows[2][3] : 50.0 / 36;
    }
    const Vector first = {rows[0][0] / focal, rows[1][0] / focal, rows[2][0]};
    const Vector second = {rows[0][1] / focal, rows[1][1] / focal, rows[2][1]};
    const Vector centre = {rows[0][3] / focal, rows[1][3] / focal, rows[2][3]};
    Vector third = unit(cross(first, second));
    third = scaled(third, side_of_plane(problem, third, centre) * length_of(first));
    rows[0][2] = third.x * focal;
    rows[1][2] = third.y * focal;
    rows[2][2] = third.z;
}

static void restore_units(const Problem *problem, Projection *projection)
{
    const Survey *survey = problem->survey;
    for (int k = 0; k < 4; k++) {
        double(*rows)[4] = projection->rows;
        rows[0][k] = rows[0][k] * survey->width + rows[2][k] * (survey->width - 1) / 2;
        rows[1][k] = rows[1][k] * survey->width + rows[2][k] * (survey->height - 1) / 2;
    }
    for (int i = 0; i < 3; i++) {
        double *row = projection->rows[i];
        Vector along = {0};
        for (int k = 0; k < 3; k++)
            along = moved(along, problem->axes.rows[k], row[k]);
        memcpy(row, (double[]){along.x, along.y, along.z, row[3] - dot(along, problem->centre)},
               sizeof projection->rows[i]);
    }
}

bool lcl_projection_solve(Survey *survey, Projection *projection)
{
    Problem problem = {.survey = survey};
    if (!find_centre(&problem))
        return false;
    find_axes(&problem);
    *projection = (Projection){0};
    const double pixel = 1.0 / survey->width;
    double median_miss = refit(&problem, 1, projection);
    for (int round = 0; round < 5 && median_miss > 0.05 * pixel; round++)
        median_miss = refit(&problem, median_miss, projection);
    /* A degree or so of error does lobes no harm. */
    if (median_miss > fmax(0.01, pixel))
        return false;
    if (problem.is_flat)
        complete_flat(&problem, projection);
    restore_units(&problem, projection);
    return true;
}
