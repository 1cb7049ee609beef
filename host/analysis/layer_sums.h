/* Keeps the sums among light layers when each is denoised by itself.
 *
 * A file may hold several sets of layers that each add up to the colour, such as light groups and
 * kinds of bounce, and totals beside their parts. The sums are therefore found from the pixels, as
 * the linear relations among the noisy images. */
#ifndef LOBECL_ANALYSIS_LAYER_SUMS_H
#define LOBECL_ANALYSIS_LAYER_SUMS_H

#include "base/image.h"

/* Starts zeroed. */
typedef struct LayerSums {
    size_t image_count;
    /* For each of red, green and blue: relations, each with a factor for every image. */
    size_t counts[3];
    double *factors[3];
} LayerSums;

/* `images` are the noisy layers and then the colour, on the host. Release `sums` also after a
 * failure.
 */
lobecl_status lcl_layer_sums_find(const Image *images, size_t count, LayerSums *sums);
/* `results` hold those images as the colour's weights have filtered them, which keeps every sum.
 * They become as like `own` as the sums allow. All are on the host, and the two may be the same. */
lobecl_status lcl_layer_sums_keep(const LayerSums *sums, const Image *own, const Image *results);
void lcl_layer_sums_release(LayerSums *sums);

#endif
