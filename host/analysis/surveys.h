/* The surveys that a frame's decisions rest on. Usually one survey of the whole frame serves for
 * all of them. If too few of its patches show noise, or surfaces, the parts of the frame that do
 * are found and surveyed separately. */
#ifndef LOBECL_ANALYSIS_SURVEYS_H
#define LOBECL_ANALYSIS_SURVEYS_H

#include "analysis/survey.h"

/* A mean of fewer patches, 3% of a survey, depends on where they happen to lie. */
enum { ENOUGH_PATCHES = 64 };

typedef struct Surveys {
    Survey *whole, *grain, *surfaces; /* the last two may be the first */
    bool is_clean;
    bool lacks_pixels; /* mosaics do not suffice, and the rest is not to be used */
    Survey storage[3];
} Surveys;

lobecl_status lcl_surveys_take(const Image inputs[ROLE_COUNT], Surveys *surveys);

#endif
