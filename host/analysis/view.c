#include "analysis/view.h"

/* A view in the space where it was found, and what is known of other spaces from there. */
typedef struct Scene {
    Survey *survey;
    View view;
    bool uses_position; /* for the shape of the surfaces; otherwise depth */
    bool knows_world;
    Matrix to_world, to_camera;
} Scene;

static Vector ray_at(const View *view, double x, double y)
{
    return moved(moved(view->origin, view->right, x), view->down, y);
}

/* The patch's own normal, facing the eye; 0 if it has no shape. */
static Vector geometric_normal(const Scene *scene, const Patch *patch)
{
    Vector points[3];
    for (int corner = 0; corner < 3; corner++) {
        const int x = patch->x + corner % 2, y = patch->y + corner / 2;
        points[corner] = scene->uses_position
                             ? patch->position[corner]
                             : scaled(ray_at(&scene->view, x, y), fabs(patch->depth[corner]));
        if (dot(points[corner], points[corner]) == 0)
            return (Vector){0};
    }
    const Vector normal =
        unit(cross(moved(points[1], points[0], -1), moved(points[2], points[0], -1)));
    return scaled(normal, dot(normal, ray_at(&scene->view, patch->x, patch->y)) > 0 ? -1 : 1);
}

/* 0 to 1: how well the normals match the surfaces' shape under `to_normals`. Where no shape is
 * known, how consistently they face the eye. */
static double agreement(const Scene *scene, const Matrix *to_normals, bool *has_shape)
{
    double matching = 0, shaped = 0, facing = 0, solid = 0;
    for (size_t i = 0; i < scene->survey->count; i++) {
        const Patch *patch = &scene->survey->patches[i];
        if (dot(patch->normal[0], patch->normal[0]) < 0.25)
            continue;
        const Vector normal = patch->facing, shape = patch->shape;
        const Vector ray = transformed(to_normals, ray_at(&scene->view, patch->x, patch->y));
        const double cosine = dot(normal, transformed(to_normals, shape));
        matching += cosine * cosine * cosine * cosine;
        shaped += dot(shape, shape) > 0;
        facing += dot(normal, ray) < 0 ? 1 : -1;
        solid++;
    }
    *has_shape = shaped > solid / 4;
    return *has_shape ? matching / shaped : fabs(facing) / fmax(solid, 1);
}

/* The orthogonal Procrustes problem. `prior` settles what the surfaces leave open. */
static Matrix fit_to_shape(const Scene *scene, const Matrix *prior)
{
    Matrix sum = *prior;
    for (size_t i = 0; i < scene->survey->count; i++) {
        const Patch *patch = &scene->survey->patches[i];
        const Vector normal = patch->facing, shape = patch->shape;
        sum.rows[0] = moved(sum.rows[0], shape, normal.x);
        sum.rows[1] = moved(sum.rows[1], shape, normal.y);
        sum.rows[2] = moved(sum.rows[2], shape, normal.z);
    }
    return lcl_nearest_orthogonal(&sum);
}

static void choose_space(const Scene *scene, Analysis *analysis)
{
    for (Patch *patch = scene->survey->patches;
         patch < scene->survey->patches + scene->survey->count; patch++) {
        patch->facing = unit(patch->normal[0]);
        patch->shape = geometric_normal(scene, patch);
    }
    Matrix best = scene->to_camera;
    double best_score = -1;
    bool has_shape = false;
    /* World space, then camera space with y and z either way. A ray's own sign does not matter. */
    for (int candidate = scene->knows_world ? -1 : 0; candidate < 4; candidate++) {
        Matrix matrix = candidate < 0 ? scene->to_world : scene->to_camera;
        if (candidate >= 0) {
            matrix.rows[2] = scaled(matrix.rows[2], candidate % 2 ? -1 : 1);
            matrix.rows[1] = scaled(matrix.rows[1], candidate / 2 ? -1 : 1);
        }
        const double score = agreement(scene, &matrix, &has_shape);
        if (score > best_score + 0.005) {
            best = matrix;
            best_score = score;
            analysis->normal_space = candidate < 0 ? SPACE_WORLD : SPACE_CAMERA;
        }
    }
    if (has_shape && best_score < 0.97) {
        const Matrix fitted = fit_to_shape(scene, &best);
        const double score = agreement(scene, &fitted, &has_shape);
        if (score > best_score + 0.03) {
            best = fitted;
            best_score = score;
            analysis->normal_space = SPACE_FITTED;
        }
    }
    if (best_score < (has_shape ? 0.3 : 0.8))
        analysis->normal_space = SPACE_UNKNOWN;
    analysis->view =
        (View){transformed(&best, scene->view.origin), transformed(&best, scene->view.right),
               transformed(&best, scene->view.down)};
}

static const Matrix IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

void lcl_view_from_camera(const lobecl_camera *camera, Survey *survey, Analysis *analysis)
{
    const double half_degree = 3.14159265358979323846 / 360;
    double pitch_x = 2 * tan(camera->fov_x * half_degree) / survey->width;
    double pitch_y = 2 * tan(camera->fov_y * half_degree) / survey->height;
    pitch_x = pitch_x > 0 ? pitch_x : pitch_y;
    pitch_y = pitch_y > 0 ? pitch_y : pitch_x;
    Scene scene = {.survey = survey, .to_camera = IDENTITY};
    scene.view =
        (View){{pitch_x * (camera->shift_x * survey->width - (survey->width - 1) / 2.0),
                pitch_y * (camera->shift_y * survey->height + (survey->height - 1) / 2.0), -1},
               {pitch_x, 0, 0},
               {0, -pitch_y, 0}};
    for (size_t i = 0; i < 3; i++)
        scene.to_world.rows[i] = vector_from(&camera->camera_to_world[4 * i]);
    const Vector *rows = scene.to_world.rows;
    scene.knows_world = dot(rows[0], cross(rows[1], rows[2])) != 0;
    if (scene.knows_world)
        scene.to_world = lcl_nearest_orthogonal(&scene.to_world);
    analysis->view_source = VIEW_CAMERA;
    choose_space(&scene, analysis);
}

void lcl_view_from_projection(const Projection *projection, Survey *survey, Analysis *analysis)
{
    const Vector across = vector_from(projection->rows[0]), down = vector_from(projection->rows[1]);
    const Vector deep = vector_from(projection->rows[2]);
    /* A pixel's ray lies in the planes (across - x deep) and (down - y deep). */
    View view = {cross(across, down), cross(down, deep), cross(deep, across)};
    const double middle_x = (survey->width - 1) / 2.0, middle_y = (survey->height - 1) / 2.0;
    const Vector middle = ray_at(&view, middle_x, middle_y);
    const double scale = (dot(middle, deep) < 0 ? -1 : 1) / length_of(middle);
    if (!isfinite(scale))
        return;
    view = (View){scaled(view.origin, scale), scaled(view.right, scale), scaled(view.down, scale)};
    const Scene scene = {
        .survey = survey,
        .view = view,
        .uses_position = true,
        .knows_world = true,
        .to_world = IDENTITY,
        .to_camera = {{unit(moved(across, deep, -middle_x)),
                       scaled(unit(moved(down, deep, -middle_y)), -1), scaled(middle, -scale)}}};
    analysis->view_source = projection->lens_is_guessed ? VIEW_POSITION_GUESSED : VIEW_POSITION;
    choose_space(&scene, analysis);
}
