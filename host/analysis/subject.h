/* Where in a frame there is anything to see. It takes a read of every pixel, so it is sought only
 * when the survey finds next to nothing. */
#ifndef LOBECL_ANALYSIS_SUBJECT_H
#define LOBECL_ANALYSIS_SUBJECT_H

#include "base/image.h"
#include "spec/roles.h"

typedef struct Subject {
    Area *boxes; /* tight around what each block of the frame holds; they do not overlap */
    size_t box_count;
    Area bounds;
    int64_t pixels; /* in the boxes */
} Subject;

/* The largest checkerboard pattern that rounding to halves leaves in a 2x2 patch, over its sum. */
#define FAINTEST_GRAIN 5e-4

/* Whether a 2x2 patch of greys has a stronger pattern than that. Gradients and edges along the axes
 * have none. */
bool lcl_is_grainy(const double greys[4]);
/* Whether a pixel of the normal, depth or position pass, as stored, is other than background. */
bool lcl_is_solid(Role role, double x, double y, double z);

/* Finds the boxes around the colour's grainy patches, or around a guide's solid pixels. The image
 * is on the host. The caller frees `boxes`, even after a failure. */
lobecl_status lcl_subject_find(const Image *image, Role role, Subject *subject);

#endif
