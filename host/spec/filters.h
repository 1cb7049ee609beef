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

typedef enum FilterTrait {
    TRAIT_WEIGHS = 1 << 0,       /* its passes are smooth.cl's, with a weight of its own */
    TRAIT_IS_FITTED = 1 << 1,    /* it has constants in fitted.inc; the others take geometry's */
    TRAIT_COMPARES = 1 << 2,     /* by the statistics of the colour, unless its weight uses none */
    TRAIT_WANTS_NORMAL = 1 << 3, /* users are warned where these are missing */
    TRAIT_WANTS_DEPTH = 1 << 4,
    TRAIT_UPSAMPLES = 1 << 5,
} FilterTrait;

/* NULL names the default. */
lobecl_status lcl_filter_find(const char *name, FilterKind *kind);
const char *lcl_filter_name(FilterKind kind);
bool lcl_filter_has(FilterKind kind, FilterTrait trait);

#endif
