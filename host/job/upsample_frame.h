/* Upsampling one file: a small render and large guides, to a large picture. */
#ifndef LOBECL_JOB_UPSAMPLE_FRAME_H
#define LOBECL_JOB_UPSAMPLE_FRAME_H

#include "job/filters.h"

/* What a sequence's frames share. */
typedef struct UpsampleRun {
    lobecl_job *job;
    const char *input, *output;
    lobecl_upsampler *upsampler; /* NULL until it is needed; the caller destroys it */
} UpsampleRun;

lobecl_status lcl_upsampling_open(UpsampleRun *run);
/* `number` is -1 outside a sequence. CALL_REMEMBER writes nothing. */
lobecl_status lcl_upsample_frame(UpsampleRun *run, int number, FilterCall call);

#endif
