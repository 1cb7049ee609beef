/* What the parts of `lobecl accumulate` share. */
#ifndef LOBECL_CLI_ACCUMULATE_JOB_H
#define LOBECL_CLI_ACCUMULATE_JOB_H

#include "identity.h"
#include "numbering.h"
#include "sampling_flags.h"

#include <lobecl/lobecl_io.h>

/* What a state must remember of the files that went into it. */
typedef struct Bookmark {
    bool is_set;
    long long first_number; /* that of subframe 0 */
    int field;              /* as in a Series */
    lobecl_windows windows;
    uint32_t proof_index;        /* of a subframe that it holds, */
    uint64_t proof;              /* and a hash of its colour; 0 for none */
    char proof_file[PATH_BYTES]; /* absolute, with any layer; empty if unknown */
    Identity identity;
} Bookmark;

typedef struct SubframeJob {
    const Arguments *arguments;
    const char *output, *state; /* either may be NULL */
    double exposure;
    Series subframes;
    Series states; /* to merge; their numbers mean nothing */
    Bookmark bookmark;
    long long first_frame;
    int frame_count;
    ChosenSampling chosen;
    lobecl_context *context;
    lobecl_accumulator *accumulator;
    const lobecl_accumulator_info *info;
    lobecl_filter *filter; /* NULL without --denoise */
    lobecl_frame *latest;  /* subframe, whose metadata the output takes; may be NULL */
} SubframeJob;

/* states.c. Makes the accumulator from the states, of which there is at least one. */
bool job_resume(SubframeJob *job);
/* Takes the proof from the latest subframe if there is none, or else holds the subframe to it. */
bool job_prove(SubframeJob *job, const Numbered *file);
/* Makes the file of the proof the latest subframe. False, in silence, if it is gone or has changed.
 */
bool job_recall(SubframeJob *job);
lobecl_status job_save(const SubframeJob *job);

/* survey.c. They read no pixels. */
uint32_t job_likely_strata(const SubframeJob *job);
bool job_survey(SubframeJob *job);
/* Refuses files whose names show them to be of different frames. */
bool job_check_identities(SubframeJob *job);
uint32_t job_index_of(const SubframeJob *job, const Numbered *file);

/* output.c */
bool job_write(const SubframeJob *job, const char *path);

#endif
