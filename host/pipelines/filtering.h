/* One run of a denoiser's filter on given images. A frame can take several: for its shadow, for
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

/* A shadow catcher's shadow lies in alpha and has nothing to do with the colour, so it is filtered
 * as a picture of its own. Call this before the colour is filtered, which may be in place. If the
 * frame has a noisy shadow, it makes `alpha` a scratch image of the result's alpha, and takes alpha
 * and half of the progress from `filtering`. The caller releases `alpha`, also after a failure. */
lobecl_status lcl_filter_shadow(Filtering *filtering, Image *alpha);
/* Copies that alpha into the result. */
lobecl_status lcl_write_shadow(const Filtering *filtering, const Image *alpha);

#endif
