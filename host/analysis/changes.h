/* Whether a frame continues the ones before it, so that what was found of them holds for it too. */
#ifndef LOBECL_ANALYSIS_CHANGES_H
#define LOBECL_ANALYSIS_CHANGES_H

#include "analysis/survey.h"

enum { THUMBNAIL_PASSES = 3, THUMBNAIL_SAMPLES = SURVEY_PATCHES / 5 };

/* One number from the colour, the albedo and the normal, at some of a survey's patches. */
typedef struct Thumbnail {
    float samples[THUMBNAIL_PASSES][THUMBNAIL_SAMPLES];
} Thumbnail;

/* Starts zeroed. */
typedef struct Changes {
    Thumbnail latest;
    double usual[THUMBNAIL_PASSES]; /* a running mean of the change from frame to frame */
    bool has_begun;
} Changes;

/* The survey is of the whole frame, and its normals are decoded. */
void lcl_thumbnail_take(const Survey *survey, double exposure, Thumbnail *thumbnail);
/* Takes in the next frame. True for the first, for one in which a pass changes far more than it has
 * been doing, and for one with a guide that is nothing like the last. */
bool lcl_changes_abruptly(Changes *changes, const Thumbnail *next);

#endif
