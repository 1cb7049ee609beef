#include "analysis/survey.h"

#include "base/error.h"
#include "base/integers.h"

static Vector read_unchecked(const Image *image, int x, int y)
{
    if (!image->data)
        return (Vector){0};
    float values[3];
    lcl_image_triple(image, x, y, values);
    return (Vector){values[0], values[1], values[2]};
}

static Vector read_vector(const Image *image, int x, int y)
{
    const Vector value = read_unchecked(image, x, y);
    return isfinite(value.x + value.y + value.z) ? value : (Vector){0};
}

/* Unlike fmax, it is no call. */
static double positive(double value)
{
    return value > 0 ? value : 0;
}

double lcl_grey_at(const Image *image, int x, int y)
{
    const Vector value = read_unchecked(image, x, y);
    return isfinite(value.x + value.y + value.z)
               ? (positive(value.x) + positive(value.y) + positive(value.z)) / 3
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

int lcl_survey_count(int width, int height)
{
    return lcl_min(SURVEY_SIDE, width) * lcl_min(SURVEY_SIDE, height);
}

Point lcl_window_offset(int pixel)
{
    static const Point OFFSETS[WINDOW_PIXELS] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0},
                                                 {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    return OFFSETS[pixel];
}

Point lcl_survey_point(int width, int height, int patch, int pixel)
{
    const int columns = lcl_min(SURVEY_SIDE, width), rows = lcl_min(SURVEY_SIDE, height);
    const int x = place(patch % columns, columns, width, patch * 0.7548776662);
    const int y = place(patch / columns, rows, height, patch * 0.5698402910);
    const Point offset = lcl_window_offset(pixel);
    return (Point){lcl_min(x + offset.x, width - 1), lcl_min(y + offset.y, height - 1)};
}

Point lcl_survey_pixel(const Survey *survey, const Image *image, int patch, int pixel)
{
    if (image->is_mosaic)
        return (Point){pixel * (int)survey->count + patch, 0};
    const Point offset = lcl_window_offset(pixel);
    return (Point){lcl_min(survey->patches[patch].x + offset.x, survey->width - 1),
                   lcl_min(survey->patches[patch].y + offset.y, survey->height - 1)};
}

static bool has_motion(const Image *image, Point at)
{
    bool moves = false;
    for (int channel = 0; channel < image->channels; channel++)
        moves |= fabsf(lcl_image_sample(image, at.x, at.y, channel)) > 0;
    return moves;
}

static void read_corner(const Image inputs[ROLE_COUNT], Survey *survey, int index, int corner)
{
    Patch *patch = &survey->patches[index];
    const Image *color = &inputs[ROLE_COLOR];
    Point at[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++)
        at[role] = lcl_survey_pixel(survey, &inputs[role], index, corner);
#define PIXEL(role) &inputs[role], at[role].x, at[role].y
    patch->grey[corner] = lcl_grey_at(PIXEL(ROLE_COLOR));
    patch->alpha[corner] = color->channels == 4 ? lcl_image_sample(PIXEL(ROLE_COLOR), 3) : 1;
    const double albedo = inputs[ROLE_ALBEDO].data ? lcl_grey_at(PIXEL(ROLE_ALBEDO)) : 1;
    patch->albedo[corner] = albedo > 1 ? 1 : albedo;
    patch->depth[corner] = read_depth(PIXEL(ROLE_DEPTH));
    patch->normal[corner] = read_vector(PIXEL(ROLE_NORMAL));
    patch->position[corner] = read_vector(PIXEL(ROLE_POSITION));
    if (!corner)
        patch->has_motion = has_motion(&inputs[ROLE_MOTION], at[ROLE_MOTION]);
#undef PIXEL
}

/* Every patch lies outside the caches, and waiting for one at a time takes milliseconds. */
enum { PATCHES_AHEAD = 4 };

static void fetch_patch(const Image inputs[ROLE_COUNT], const Patch *patch)
{
    static const Role READ[] = {ROLE_COLOR, ROLE_ALBEDO,   ROLE_NORMAL,
                                ROLE_DEPTH, ROLE_POSITION, ROLE_VARIANCE};
    for (size_t i = 0; i < COUNT_OF(READ); i++) {
        const Image *image = &inputs[READ[i]];
        for (int y = patch->y;
             image->data && !image->is_mosaic && y < lcl_min(patch->y + 2, image->height); y++)
            lcl_image_prefetch(image, patch->x, y);
    }
}

static void read_patches(const Image inputs[ROLE_COUNT], Survey *survey)
{
    const int count = (int)survey->count;
    for (int i = 0; i < count; i++) {
        Patch *patch = &survey->patches[i];
        if (i + PATCHES_AHEAD < count)
            fetch_patch(inputs, patch + PATCHES_AHEAD);
        for (int corner = 0; corner < 4; corner++)
            read_corner(inputs, survey, i, corner);
        mend_corners(patch->grey);
        mend_corners(patch->albedo);
    }
}

void lcl_survey_take(const Image inputs[ROLE_COUNT], Survey *survey)
{
    const int width = survey->width = inputs[ROLE_COLOR].width;
    const int height = survey->height = inputs[ROLE_COLOR].height;
    const int columns = lcl_min(SURVEY_SIDE, width), rows = lcl_min(SURVEY_SIDE, height);
    survey->count = (size_t)columns * (size_t)rows;
    for (int i = 0; i < columns * rows; i++) {
        Patch *patch = &survey->patches[i];
        patch->cell =
            i / columns * SURVEY_CELLS / rows * SURVEY_CELLS + i % columns * SURVEY_CELLS / columns;
        const Point spot = lcl_survey_point(width, height, i, 0);
        patch->x = spot.x;
        patch->y = spot.y;
    }
    read_patches(inputs, survey);
}

void lcl_survey_focus(const Image inputs[ROLE_COUNT], const Subject *subject, Survey *survey)
{
    survey->width = inputs[ROLE_COLOR].width;
    survey->height = inputs[ROLE_COLOR].height;
    const int count = subject->pixels < SURVEY_PATCHES ? (int)subject->pixels : SURVEY_PATCHES;
    survey->count = (size_t)count;
    /* As many patches to a cell as in a whole frame. */
    const int cells = (int)fmax(sqrt(count) * SURVEY_CELLS / SURVEY_SIDE, 1);
    const Area bounds = subject->bounds, *box = subject->boxes;
    int64_t passed = 0; /* pixels, in the boxes before this one */
    for (int i = 0; i < count; i++) {
        const double jitter = fmod(i * 0.6180339887, 1);
        const int64_t index = (int64_t)((i + jitter) * (double)subject->pixels / count);
        for (; index - passed >= (int64_t)box->width * box->height; box++)
            passed += (int64_t)box->width * box->height;
        Patch *patch = &survey->patches[i];
        patch->x = box->x + (int)(index - passed) % box->width;
        patch->y = box->y + (int)(index - passed) / box->width;
        patch->cell = (patch->y - bounds.y) * cells / bounds.height * SURVEY_CELLS +
                      (patch->x - bounds.x) * cells / bounds.width;
    }
    read_patches(inputs, survey);
}
