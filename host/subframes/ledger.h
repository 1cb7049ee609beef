/* Which subframes a sum holds, and what each of them held. */
#ifndef LOBECL_SUBFRAMES_LEDGER_H
#define LOBECL_SUBFRAMES_LEDGER_H

#include "spec/roles.h"
#include "subframes/sampling.h"

#include <stdbool.h>

typedef struct Contents {
    int width, height;
    int channels[ROLE_COUNT]; /* 0 for an absent role */
} Contents;

typedef struct Ledger {
    Sampling sampling;
    Contents contents; /* all 0 while it is empty */
    uint8_t *held;     /* 1 or 0 for each subframe */
    uint32_t held_count, weighed_count;
    double weight; /* in the colour's mean: shutter times pixel filter */
    double shutter_sum, shutter_squares;
} Ledger;

/* An empty one. It is closed also after a failure. */
lobecl_status lcl_ledger_open(const lobecl_sampling *sampling, Ledger *ledger);
void lcl_ledger_close(Ledger *ledger);
void lcl_ledger_clear(Ledger *ledger);

/* Fails, naming the difference, unless the ledger is empty or has the same contents. */
lobecl_status lcl_ledger_check_fit(const Ledger *ledger, const Contents *contents);
void lcl_ledger_enter(Ledger *ledger, const Contents *contents, uint32_t index);

/* From the colour's spread to the variance of its mean. It needs two subframes with weight. */
double lcl_variance_scale(const Ledger *ledger);

/* A TALLY_ value. */
static inline int lcl_tally_of(Role role)
{
    if (role == ROLE_COLOR)
        return TALLY_SPREAD;
    return role == ROLE_DEPTH || role == ROLE_POSITION ? TALLY_WEIGHT : TALLY_NONE;
}

/* That are kept for the role: 0 if it is absent. */
static inline int lcl_planes_of(const Contents *contents, Role role)
{
    return !contents->channels[role] ? 0 : lcl_tally_of(role) == TALLY_NONE ? 1 : SUM_PLANES;
}

#endif
