/* index.html: the files in page/, the pictures and the results, in one. Pictures are written as
 * they are made, so memory does not grow with their number. page/pictures.js reads them. */
#ifndef LOBECL_CLI_PAGE_H
#define LOBECL_CLI_PAGE_H

#include "comparison.h"

typedef enum Coding {
    CODING_LIGHT,   /* 64 log2(1 + 256 x), of three channels: steps of 1% */
    CODING_SHARE,   /* 127 x, for 0 to 1 */
    CODING_WEIGHT,  /* 12 log2(x), from 1 up */
    CODING_DISPLAY, /* 1020 x, for 0 to 1, of three channels: quarters of an 8-bit step */
} Coding;

bool page_begin(Comparison *comparison);
/* Adds the picture, times `gain`, and names it in `entry` under the key. */
bool page_add(Comparison *comparison, const FloatImage *picture, Coding coding, double gain,
              cJSON *entry, const char *key);
/* If a flag asks for a view transform, adds it as a 3D table for this frame's colours, through
 * which the page shows light at any exposure. */
bool page_add_view(Comparison *comparison, const lobecl_frame *frame, cJSON *entry);
bool page_end(const Comparison *comparison);

#endif
