/* The surveys that a frame's decisions rest on. Usually one of the whole frame serves for all.
 * Where it has too few patches on the grain or on the surfaces, those are sought and surveyed
 * apart. */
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
