/* A fixed number of 2x2 pixel patches, spread over a frame. Whole-frame decisions look at nothing
 * else, so their cost does not grow with the frame. */
#ifndef LOBECL_ANALYSIS_SURVEY_H
#define LOBECL_ANALYSIS_SURVEY_H

#include "analysis/algebra.h"
#include "base/image.h"
#include "spec/roles.h"

/* Patches lie in SURVEY_CELLS^2 cells of the frame. */
enum { SURVEY_SIDE = 48, SURVEY_CELLS = 12, SURVEY_PATCHES = SURVEY_SIDE * SURVEY_SIDE };

/* Corners are in reading order. Background depths, absent images and values that are not finite
 * are 0; but an absent albedo is 1, and bad greys and albedos are mended. */
typedef struct Patch {
    int x, y, cell;
    double grey[4], alpha[4], albedo[4], depth[4];
    bool has_variance, has_motion; /* at the first corner */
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

typedef struct Spot {
    int x, y;
} Spot;

int lcl_survey_count(int width, int height);
Spot lcl_survey_spot(int width, int height, int patch, int corner);

/* The images may be mosaics. */
void lcl_survey_take(const Image inputs[ROLE_COUNT], Survey *survey);

#endif
