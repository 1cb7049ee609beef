/* What the parts of `lobecl accumulate` share. */
#ifndef LOBECL_CLI_ACCUMULATION_H
#define LOBECL_CLI_ACCUMULATION_H

#include "identity.h"
#include "numbering.h"
#include "sampling_flags.h"

#include <lobecl/lobecl_io.h>

/* What a state must remember of the files that went into it. */
typedef struct StateNote {
    bool is_set;
    long long first_number; /* that of subframe 0 */
    int field;              /* as in a Series */
    lobecl_windows windows;
    uint32_t checksum_index;        /* of a subframe that it holds, */
    uint64_t checksum;              /* and a hash of its colour; 0 for none */
    char checksum_file[PATH_BYTES]; /* absolute, with any layer; empty if unknown */
    Identity identity;
} StateNote;

typedef struct Accumulation {
    const Arguments *arguments;
    const char *output, *state; /* either may be NULL */
    Series subframes;
    Series states; /* to merge; their numbers mean nothing */
    StateNote state_note;
    long long first_frame;
    int frame_count;
    ChosenSampling chosen;
    lobecl_context *context;
    lobecl_accumulator *accumulator;
    const lobecl_accumulator_info *info;
    lobecl_filter *filter; /* NULL without --denoise */
    lobecl_frame *latest;  /* subframe, whose metadata the output takes; may be NULL */
} Accumulation;

/* states.c. Makes an empty accumulator of the chosen sampling. */
bool accumulation_create(Accumulation *own);
/* Makes the accumulator from the states, of which there is at least one. */
bool accumulation_resume(Accumulation *own);
/* Takes the checksum from the latest subframe if the state has none, or else compares the two. */
bool accumulation_verify(Accumulation *own, const Numbered *file);
/* Makes the file that the checksum is of the latest subframe. False, in silence, if it is gone or
 * has changed.
 */
bool accumulation_recall(Accumulation *own);
lobecl_status accumulation_save(const Accumulation *own);

/* survey.c. They read no pixels. */
uint32_t accumulation_likely_strata(const Accumulation *own);
/* Refuses files that make no whole frames of one picture. It settles the job's view layer. */
bool accumulation_survey(Accumulation *own);
uint32_t accumulation_index_of(const Accumulation *own, const Numbered *file);

/* output.c */
bool accumulation_write(const Accumulation *own, const char *path);

#endif
