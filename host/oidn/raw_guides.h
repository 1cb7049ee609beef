/* The latest albedo and normals as they were before the program had them prefiltered.
 *
 * OIDN's best network needs clean guides. lobecl's were trained on noisy ones, and give a better
 * picture from those. So a prefilter does its work, and a filter that is later given exactly that
 * result as a guide takes the raw guide in its place. The store belongs to the process, because
 * Blender's compositor prefilters on another device than it filters on. */
#ifndef LOBECL_OIDN_RAW_GUIDES_H
#define LOBECL_OIDN_RAW_GUIDES_H

#include "oidn/filter.h"

/* Takes over `raw`, which is from rgb_image_like, in place of the slot's earlier guide. */
void raw_guide_keep(Slot slot, Image raw, const Image *prefiltered);

/* If `guide` holds what the latest prefilter made, this copies the raw guide to `*rgb`, which it
 * allocates unless it has data. */
bool raw_guide_find(Slot slot, const Image *guide, Image *rgb);

#endif
