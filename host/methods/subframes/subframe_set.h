/* Which subframes an accumulator has added, and their total weight. */
#ifndef LOBECL_METHODS_SUBFRAMES_SUBFRAME_SET_H
#define LOBECL_METHODS_SUBFRAMES_SUBFRAME_SET_H

#include "methods/subframes/sampling.h"
#include "spec/roles.h"

#include <stdbool.h>

/* The size and the passes that all subframes must share. */
typedef struct FrameShape {
    int width, height;
    int channels[ROLE_COUNT]; /* 0 for an absent role */
} FrameShape;

typedef struct SubframeSet {
    Sampling sampling;
    FrameShape shape; /* all 0 while it is empty */
    uint8_t *added;   /* 1 or 0 for each subframe */
    uint32_t added_count, weighted_count;
    double weight; /* in the colour's mean: shutter times pixel filter */
    double shutter_sum, shutter_squares;
} SubframeSet;

/* Makes an empty set. Close it also after a failure. */
lobecl_status lcl_subframe_set_open(const lobecl_sampling *sampling, SubframeSet *set);
void lcl_subframe_set_close(SubframeSet *set);
void lcl_subframe_set_clear(SubframeSet *set);

/* Fails, naming the difference, unless the set is empty or has the same shape. */
lobecl_status lcl_subframe_set_check_fit(const SubframeSet *set, const FrameShape *shape);
void lcl_subframe_set_add(SubframeSet *set, const FrameShape *shape, uint32_t index);

/* The number of equal samples that the weighted subframes are worth. */
double lcl_sample_count(const SubframeSet *set);
/* The factor from the colour's tally to the variance of its mean. Two subframes must have weight.
 */
double lcl_variance_scale(const SubframeSet *set);

/* Whether subframes give the role, and its mean is kept. */
static inline bool lcl_is_averaged(Role role)
{
    return (role < STILL_ROLES && role != ROLE_VARIANCE) || role == ROLE_TRANSMISSION_ALBEDO;
}

/* The TALLY_ value that says what is kept beside the mean of a role. All three moments are kept
 * under the role of the first. */
static inline int lcl_tally_of(Role role)
{
    if (role == ROLE_COLOR || role == ROLE_MOMENT1)
        return role == ROLE_COLOR ? TALLY_SPREAD : TALLY_MOMENTS;
    return role == ROLE_DEPTH || role == ROLE_POSITION ? TALLY_WEIGHT : TALLY_NONE;
}

/* The planes of sums that a role has; 0 if it is absent. */
static inline int lcl_planes_of(const FrameShape *shape, Role role)
{
    const int tally = lcl_tally_of(role);
    return !shape->channels[role] ? 0 : tally == TALLY_NONE ? 1 : tally == TALLY_MOMENTS ? 3 : 2;
}

#endif
