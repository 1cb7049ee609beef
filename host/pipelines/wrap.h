/* Filtering an image whose opposite edges meet, as a panorama's and a tiling texture's do. The
 * filter runs on a copy that goes on past those edges. */
#ifndef LOBECL_PIPELINES_WRAP_H
#define LOBECL_PIPELINES_WRAP_H

#include "pipelines/filtering.h"

/* Returns when the outputs are written. */
lobecl_status lcl_run_wrapped(const Filtering *filtering);

#endif
