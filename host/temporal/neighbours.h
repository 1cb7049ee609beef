/* Which of the remembered frames one draws on, and how their pixels are found. */
#ifndef LOBECL_TEMPORAL_NEIGHBOURS_H
#define LOBECL_TEMPORAL_NEIGHBOURS_H

#include "temporal/merging.h"

/* A frame, those within twice the largest radius before it, and as many after. */
enum { MAX_RECORDS = 2 * MAX_NEIGHBOURS + 1 };

typedef struct Records {
    Record *at[MAX_RECORDS]; /* NULL where there is none */
    unsigned warned;         /* a bit for each warning that has been given */
} Records;

/* The slot that holds this frame; NULL if none does. */
Record **lcl_records_find(Records *records, int64_t number);

/* Those that adjoin it without a gap, and warns of what keeps them from helping. */
Neighbours lcl_neighbours_choose(Records *records, const Record *record, int radius,
                                 const Log *log);

#endif
