/* Filtering a noisy alpha. Where the colour varies with it, as in smoke, the filter's graph gives
 * it the colour's weights. A shadow catcher's has nothing to do with the colour, and is filtered as
 * a picture of its own. Either way, the clean parts of alpha are then put back. */
#ifndef LOBECL_PIPELINES_ALPHA_H
#define LOBECL_PIPELINES_ALPHA_H

#include "pipelines/filtering.h"

/* Starts zeroed. Release it also after a failure. */
typedef struct AlphaWork {
    bool is_noisy, is_filtered_apart;
    float *clean;   /* see analysis/clean_alpha.h; NULL if the filter's result is final */
    Image filtered; /* a scratch image on the host, if alpha is filtered apart */
} AlphaWork;

/* Looks for noise in alpha, and amends the analysis of `filtering` to suit. */
lobecl_status lcl_alpha_examine(Filtering *filtering, AlphaWork *work);
/* Call this before the colour is filtered, which may be in place. If alpha is filtered apart, it
 * takes half of the progress from `filtering`. */
lobecl_status lcl_alpha_begin(Filtering *filtering, AlphaWork *work);
/* Corrects the outputs, which must be complete if `work` has clean values. */
lobecl_status lcl_alpha_finish(const Filtering *filtering, const AlphaWork *work);
void lcl_alpha_release(const OpenCl *cl, AlphaWork *work);

#endif
