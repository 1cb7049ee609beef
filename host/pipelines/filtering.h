/* One run of a denoiser's filter on given images. A frame can take several: for its alpha, for
 * each light layer, for itself alone, and for its average with its neighbours. */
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
    Area frame; /* the user's pixels, if the request's images go on past them; else empty */
} Filtering;

/* A like run on one image: without layers and a weight map, and not yet analysed. */
Filtering lcl_filtering_of(const Filtering *like, Image color, Image result, Progress progress);

/* Analyses its request's inputs. */
lobecl_status lcl_filtering_analyse(const Filtering *filtering, Analysis *analysis);
/* A task of the request's size and settings, for any planner. */
Task lcl_filtering_task(const Filtering *filtering, Planner plan, const void *subject,
                        int workspace);
/* The task that runs the filter. It points to `filtering`. */
Task lcl_filter_task(const Filtering *filtering);
/* Runs that task as lcl_executor_run does, and wraps the images if the option says so. */
lobecl_status lcl_filtering_run(const Filtering *filtering, bool is_async);

#endif
