/* The filters that users can name. */
#ifndef LOBECL_SPEC_FILTERS_H
#define LOBECL_SPEC_FILTERS_H

#include <lobecl/lobecl.h>
#include <stdbool.h>

/* The default comes first. */
typedef enum FilterKind {
    FILTER_AUTO,
    FILTER_DISTRIBUTION,
    FILTER_GEOMETRY,
    FILTER_LOBE,
    FILTER_GAUSSIAN, /* the smoothers, in the order of the "smoother" option */
    FILTER_ANISOTROPIC,
    FILTER_TV,
    FILTER_NEIGHBOURHOOD,
    FILTER_NLMEANS,
    FILTER_SVGF,
    FILTER_STATMC,
    FILTER_CUSTOM, /* not listed, as it is nothing without a user's file */
    FILTER_COUNT,
    FILTER_UPSAMPLER = FILTER_COUNT /* no filter, but it has options as they do */
} FilterKind;

/* NULL names the default. */
lobecl_status lcl_filter_find(const char *name, FilterKind *kind);
const char *lcl_filter_name(FilterKind kind);

static inline bool lcl_is_smoother(FilterKind kind)
{
    return kind >= FILTER_GAUSSIAN && kind <= FILTER_NLMEANS;
}

#endif
