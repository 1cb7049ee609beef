/* One run of a denoiser's filter on given images. A frame can take several: for its alpha, for
 * itself alone, and for its average with its neighbours. */
#ifndef LOBECL_PIPELINES_FILTERING_H
#define LOBECL_PIPELINES_FILTERING_H

#include "pipelines/denoiser.h"

/* The executor's workspace for each kind of task. */
enum { WORKSPACE_FILTER, WORKSPACE_MERGE, WORKSPACE_SHRINK, WORKSPACE_ENLARGE };

typedef struct Filtering {
    Denoiser *denoiser;
    Request request;
    Analysis analysis;
    Progress progress;
} Filtering;

/* Analyses its request's inputs. */
lobecl_status lcl_filtering_analyse(const Filtering *filtering, Analysis *analysis);
/* A task of the request's size and settings, for any planner. */
Task lcl_filtering_task(const Filtering *filtering, Planner plan, const void *subject,
                        int workspace);
/* The task that runs the filter. It points to `filtering`. */
Task lcl_filter_task(const Filtering *filtering);

#endif
