/* A fixed number of 2x2 pixel patches, spread over a frame or over its subject. Whole-frame
 * decisions are drawn from them, so their cost does not grow with the frame. */
#ifndef LOBECL_ANALYSIS_SURVEY_H
#define LOBECL_ANALYSIS_SURVEY_H

#include "analysis/algebra.h"
#include "analysis/subject.h"
#include "base/image.h"
#include "spec/roles.h"

/* Patches lie in SURVEY_CELLS^2 cells of the frame. */
enum { SURVEY_SIDE = 48, SURVEY_CELLS = 12, SURVEY_PATCHES = SURVEY_SIDE * SURVEY_SIDE };

/* Corners are in reading order. Background depths, absent images and values that are not finite
 * are 0; but an absent albedo is 1, and bad greys and albedos take the mean of the other corners.
 */
typedef struct Patch {
    int x, y, cell;
    double grey[4], alpha[4], albedo[4], depth[4];
    bool has_motion; /* at the first corner */
    Vector normal[4], position[4];
    Vector facing, shape; /* for the view: its unit normal as given, and as its points have it */
} Patch;

typedef struct Survey {
    int width, height;
    size_t count;
    Patch patches[SURVEY_PATCHES];
    double scratch[SURVEY_PATCHES];
} Survey;

/* The mean of the channels' positive parts; NaN if one is not finite. */
double lcl_grey_at(const Image *image, int x, int y);

typedef struct Point {
    int x, y;
} Point;

/* A patch's window is its four corners, and then the five pixels that make it 3x3.
 *
 * A mosaic stands in for an image that is on the device. It is one row with only the pixels that a
 * survey reads: the first pixel of every patch's window, then the second, and so on. The colour's
 * mosaic holds whole windows, and that of any other pass only the corners. */
enum { PATCH_PIXELS = 4, WINDOW_PIXELS = 9 };

/* The offset of a pixel of a window from the patch's first corner. */
Point lcl_window_offset(int pixel);

int lcl_survey_count(int width, int height);
/* Where a pixel of a patch's window lies, kept within the frame. */
Point lcl_survey_point(int width, int height, int patch, int pixel);
/* Where an image, mosaic or whole, holds that pixel. */
Point lcl_survey_pixel(const Survey *survey, const Image *image, int patch, int pixel);

/* The images may be mosaics. */
void lcl_survey_take(const Image inputs[ROLE_COUNT], Survey *survey);
/* Surveys only the subject, which must not be empty. The images must be whole, not mosaics. */
void lcl_survey_focus(const Image inputs[ROLE_COUNT], const Subject *subject, Survey *survey);

#endif
