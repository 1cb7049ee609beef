/* The filters that users can name. */
#ifndef LOBECL_SPEC_FILTERS_H
#define LOBECL_SPEC_FILTERS_H

#include <lobecl/lobecl.h>

/* The default comes first. */
typedef enum FilterKind {
    FILTER_AUTO,
    FILTER_DISTRIBUTION,
    FILTER_GEOMETRY,
    FILTER_LOBE,
    FILTER_COUNT,
    FILTER_UPSAMPLER = FILTER_COUNT /* no filter, but it has options as they do */
} FilterKind;

/* NULL names the default. */
lobecl_status lcl_filter_find(const char *name, FilterKind *kind);

#endif
