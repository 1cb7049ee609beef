#include "io/passes/camera.h"

#include <math.h>
#include <string.h>

static const double DEGREE = 3.14159265358979323846 / 180;

/* For column vectors. */
typedef struct Matrix {
    double at[4][4];
} Matrix;

/* Tangents of half the angles across the display window; 0 where unknown. */
typedef struct Lens {
    double x, y;
    double forward; /* +1 if the header's camera looks down +z, else -1 */
} Lens;

/* Where attributes are sought first. Each eye of a stereo file may have a camera of its own. */
typedef struct Header {
    const ImageFile *file;
    int part;
} Header;

/* The OpenEXR standard stores matrices for row vectors; pbrt stores them for column vectors. */
static bool read_matrix(Header header, Renderer renderer, const char *name, Matrix *matrix)
{
    const Attribute *attribute = lcl_part_attribute(header.file, header.part, name);
    if (!attribute || attribute->count != 16)
        return false;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            matrix->at[row][column] =
                attribute->numbers[renderer == RENDERER_PBRT ? 4 * row + column : 4 * column + row];
    return true;
}

static double read_number(Header header, const char *name)
{
    const Attribute *attribute = lcl_part_attribute(header.file, header.part, name);
    return attribute && attribute->count == 1 ? attribute->numbers[0] : 0;
}

static double cofactor(const Matrix *m, int row, int column)
{
    const int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return m->at[r1][c1] * m->at[r2][c2] - m->at[r1][c2] * m->at[r2][c1];
}

static bool invert_affine(const Matrix *m, Matrix *inverse)
{
    double determinant = 0;
    for (int column = 0; column < 3; column++)
        determinant += m->at[0][column] * cofactor(m, 0, column);
    if (!isnormal(determinant))
        return false;
    *inverse = (Matrix){.at[3][3] = 1};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse->at[row][column] = cofactor(m, column, row) / determinant;
            inverse->at[row][3] -= inverse->at[row][column] * m->at[column][3];
        }
    }
    return true;
}

static double product_at(const Matrix *a, const Matrix *b, int row, int column)
{
    double sum = 0;
    for (int k = 0; k < 4; k++)
        sum += a->at[row][k] * b->at[k][column];
    return sum;
}

/* False for a parallel projection. */
static bool lens_of_projection(const Matrix *world_to_screen, const Matrix *camera_to_world,
                               Lens *lens)
{
    const double w = product_at(world_to_screen, camera_to_world, 3, 2);
    if (!(fabs(w) > 1e-6))
        return false;
    /* The standard's screen runs from 0 to 1, Arnold's from -1 to 1: see where the axis lands. */
    const double centre = product_at(world_to_screen, camera_to_world, 0, 2) / w;
    const double half_screen = fabs(centre - 0.5) < 0.25 ? 0.5 : 1;
    lens->x = fabs(half_screen * w / product_at(world_to_screen, camera_to_world, 0, 0));
    lens->y = fabs(half_screen * w / product_at(world_to_screen, camera_to_world, 1, 1));
    lens->forward = w > 0 ? 1 : -1;
    return true;
}

/* A square screen over an oblong image spans its width, or for pbrt its shorter side. */
static void fit_square_screen(Renderer renderer, Window display, Lens *lens)
{
    if (fabs(lens->x - lens->y) > 1e-4 * lens->x)
        return;
    if (renderer == RENDERER_PBRT && display.width > display.height)
        lens->x = lens->y * display.width / display.height;
    else
        lens->y = lens->x * display.height / display.width;
}

static double angle_across(double tangent, int data_size, int display_size)
{
    return 2 * atan(tangent * data_size / display_size) / DEGREE;
}

lobecl_camera lcl_header_camera(const ImageFile *file, Renderer renderer, const Part *color)
{
    /* Accumulated subframes keep their renderer's matrices. */
    if (renderer == RENDERER_LOBECL && lcl_image_file_attribute(file, "renderTimeSeconds"))
        renderer = RENDERER_PBRT;
    Header header = {file, 0};
    for (int i = 0; i < file->part_count; i++)
        header.part = color == &file->parts[i] ? i : header.part;
    const lobecl_camera none = {0};
    Matrix stored, placement = {0};
    Lens lens = {.forward = 1};
    if (read_matrix(header, renderer, "worldToCamera", &stored) &&
        invert_affine(&stored, &placement)) {
        if ((read_matrix(header, renderer, "worldToNDC", &stored) ||
             read_matrix(header, renderer, "worldToScreen", &stored)) &&
            !lens_of_projection(&stored, &placement, &lens))
            return none;
        fit_square_screen(renderer, color->display, &lens);
    } else if (read_matrix(header, renderer, "cameraTransform", &placement)) {
        lens.forward = -1;
    }
    /* Arnold's and V-Ray's horizontal angles. V-Ray numbers the perspective projection 0. */
    const double fov = fmax(read_number(header, "CameraFov"), read_number(header, "cameraFov"));
    if (lens.x == 0 && fov > 0 && fov < 180 && read_number(header, "cameraProjection") == 0)
        lens.x = tan(fov / 2 * DEGREE);
    if (!isnormal(lens.x) || !isfinite(lens.y))
        return none;

    lobecl_camera camera = {.struct_size = sizeof camera,
                            .fov_x = angle_across(lens.x, color->data.width, color->display.width),
                            .fov_y =
                                angle_across(lens.y, color->data.height, color->display.height)};
    const Window data = color->data, display = color->display;
    camera.shift_x = ((double)data.x - display.x + (data.width - display.width) / 2.0) / data.width;
    camera.shift_y =
        ((double)display.y - data.y + (display.height - data.height) / 2.0) / data.height;
    for (int row = 0; row < 3; row++)
        placement.at[row][2] *= -lens.forward;
    memcpy(camera.camera_to_world, placement.at, sizeof camera.camera_to_world);
    for (size_t i = 0; i < COUNT_OF(camera.camera_to_world); i++)
        if (!isfinite(camera.camera_to_world[i]))
            return none;
    return camera;
}
