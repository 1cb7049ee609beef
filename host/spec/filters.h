/* The filters that users can name. filters.def lists them. */
#ifndef LOBECL_SPEC_FILTERS_H
#define LOBECL_SPEC_FILTERS_H

#include <lobecl/lobecl.h>
#include <stdbool.h>

typedef enum FilterKind {
#define NEURAL(id, ...) FILTER_##id,
#define CLASSIC NEURAL
#include "spec/filters.def"
#undef NEURAL
#undef CLASSIC
    FILTER_COUNT,
    FILTER_UPSAMPLER = FILTER_COUNT /* no filter, but it has options as they do */
} FilterKind;

typedef enum FilterTrait {
    TRAIT_IS_FITTED = 1 << 0,    /* it has constants in fitted.inc; the others take geometry's */
    TRAIT_COMPARES = 1 << 1,     /* it compares pixels by the statistics of their colour */
    TRAIT_WANTS_NORMAL = 1 << 2, /* users are warned if normals are missing */
    TRAIT_WANTS_DEPTH = 1 << 3,  /* and if depth is */
    TRAIT_UPSAMPLES = 1 << 4,    /* an upsampler can use its weight */
} FilterTrait;

/* NULL names the default. */
lobecl_status lcl_filter_find(const char *name, FilterKind *kind);
const char *lcl_filter_name(FilterKind kind);
bool lcl_filter_has(FilterKind kind, FilterTrait trait);

#endif
