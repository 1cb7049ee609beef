/* Where a frame's alpha is noisy. The test is local, so it depends neither on how much of the frame
 * the noise takes nor on the colour there. docs/filter-internals.md describes it. */
#ifndef LOBECL_ANALYSIS_ALPHA_NOISE_H
#define LOBECL_ANALYSIS_ALPHA_NOISE_H

#include "base/error.h"
#include "base/image.h"

/* A block's side, and how far around it its tests read, in pixels. */
enum { ALPHA_BLOCK = 8, ALPHA_BORDER = 4, ALPHA_SPAN = ALPHA_BLOCK + 2 * ALPHA_BORDER };

typedef enum BlockNoise {
    BLOCK_CLEAN,
    BLOCK_COVERAGE, /* the colour rises and falls with alpha, as in smoke or a blurred outline */
    BLOCK_SHADOW,   /* it does not, as on a shadow catcher */
} BlockNoise;

typedef struct AlphaNoise {
    int columns, rows;
    uint8_t *blocks; /* a BlockNoise for each, row by row; NULL if alpha is clean everywhere */
    bool has_shadow;
} AlphaNoise;

/* The colour is on the host and has four channels. `exposure` is the frame's. The caller frees
 * `blocks`. */
lobecl_status lcl_alpha_noise_find(const Image *color, double exposure, AlphaNoise *noise);

/* The alpha of a block and its border. The frame's outermost pixels repeat, and values that are not
 * finite are 0. */
void lcl_alpha_block_read(const Image *color, int column, int row,
                          float alpha[ALPHA_SPAN][ALPHA_SPAN]);

#endif
