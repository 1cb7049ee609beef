/* Light layers with weights of their own. The colour's weights leave a dim layer blotchy, so each
 * layer is also denoised as a picture, and then changed as little as keeps the layers' sums. */
#ifndef LOBECL_PIPELINES_LAYERS_H
#define LOBECL_PIPELINES_LAYERS_H

#include "analysis/layer_sums.h"
#include "pipelines/filtering.h"

/* Starts zeroed. Release it also after a failure. */
typedef struct LayerWork {
    /* A scratch image on the host for each layer, and room for a view of the result. It is NULL if
     * the layers share weights. */
    Image *own;
    LayerSums sums;
    size_t count;
} LayerWork;

/* Call this before the colour is filtered, which may be in place. It takes its share of the
 * progress from `filtering`. */
lobecl_status lcl_layers_begin(Filtering *filtering, LayerWork *work);
/* Corrects the result and the layers' outputs, which must be complete if `work` has images. */
lobecl_status lcl_layers_finish(const Filtering *filtering, const LayerWork *work);
void lcl_layers_release(const OpenCl *cl, LayerWork *work);

#endif
