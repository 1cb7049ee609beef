/* The filters that one device runs for a job. */
#ifndef LOBECL_JOB_FILTERS_H
#define LOBECL_JOB_FILTERS_H

#include "job/state.h"

typedef enum FilterCall {
    CALL_RUN,       /* one frame by itself */
    CALL_STREAM,    /* the same for one of many, with less checking on the host */
    CALL_REMEMBER,  /* for neighbouring frames to draw on */
    CALL_RUN_FRAME, /* drawing on the remembered frames */
} FilterCall;

typedef struct Filters {
    const lobecl_job *job;
    lobecl_context *context;
    GHashTable *by_name;
    lobecl_upsampler *upsampler; /* in their place, when upsampling */
    lobecl_progress_fn progress; /* for every run; may be NULL */
    void *progress_user;
    int picture_count; /* the most that a frame has had */
    int run_count;     /* finished so far */
    double kernel_ms;  /* of those runs */
} Filters;

/* They are made when they are first needed. */
Filters lcl_filters_on(const lobecl_job *job, lobecl_context *context);
void lcl_filters_release(Filters *filters);

/* Call it before a frame of so many pictures. Where each picture has a filter of its own, the
 * filters then take equal shares of max-memory. */
void lcl_filters_expect(Filters *filters, int picture_count);

/* The filter for the picture of this name, such as a view layer. A filter that draws on
 * neighbouring frames remembers them, so each name then has its own. Otherwise one serves all. */
lobecl_status lcl_filters_get(Filters *filters, const char *name, lobecl_filter **filter);
/* `number` is the frame's. */
lobecl_status lcl_filters_call(Filters *filters, lobecl_filter *filter, FilterCall call,
                               int number);

#endif
