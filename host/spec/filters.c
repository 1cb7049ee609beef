#include "spec/filters.h"

#include "base/error.h"
#include "spec/options.h"

#include <stdio.h>
#include <string.h>

#define BILATERAL (TRAIT_COMPARES | TRAIT_UPSAMPLES | TRAIT_WANTS_NORMAL | TRAIT_WANTS_DEPTH)

/* Sets of options. */
_Static_assert(OPTION_COUNT <= 64, "a set of options is a 64-bit mask");
#define TAKES(option) (UINT64_C(1) << OPTION_##option)
#define COMMON                                                                                     \
    (TAKES(SPLIT) | TAKES(FIREFLIES) | TAKES(FIREFLY_THRESHOLD) | TAKES(TEMPORAL_RADIUS) |         \
     TAKES(MAX_MEMORY) | TAKES(SCHEDULE))
#define BLUR_WIDTHS (TAKES(RADIUS) | TAKES(SIGMA_SPATIAL) | TAKES(SIGMA_X) | TAKES(SIGMA_Y))
#define WINDOWED (BLUR_WIDTHS | TAKES(WINDOW))
#define SURFACE_SIGMAS (TAKES(SIGMA_DEPTH) | TAKES(SIGMA_NORMAL))
#define COLOR_TOLERANCE (TAKES(STRENGTH) | TAKES(SIGMA_COLOR))
#define UPSAMPLING                                                                                 \
    (TAKES(WEIGHT_FILE) | TAKES(QUALITY) | TAKES(MODEL) | SURFACE_SIGMAS | TAKES(SIGMA_ALBEDO) |   \
     TAKES(BETA) | TAKES(KAPPA) | TAKES(FIXED_ROUGHNESS) | TAKES(TEXTURE) | TAKES(DENOISE) |       \
     TAKES(LOBE_TERM) | TAKES(RESHADE_BUDGET))

static const struct {
    lobecl_filter_info info;
    unsigned traits;
    uint64_t options;
} FILTERS[FILTER_COUNT + 1] = {
#define NEURAL(id, name, traits, options, summary)                                                 \
    {{name, summary}, traits, COMMON | TAKES(ALPHA) | TAKES(WRAP) | (options)},
#define CLASSIC(id, name, traits, options, summary, planner)                                       \
    NEURAL(id, name, traits, TAKES(TEXTURE) | (options), summary)
#include "spec/filters.def"
    [FILTER_UPSAMPLER] = {.options = COMMON | UPSAMPLING}};

bool lcl_filter_takes(FilterKind filter, Option option)
{
    return FILTERS[filter].options >> option & 1;
}

const lobecl_filter_info *lobecl_filter_at(size_t index)
{
    return index < FILTER_CUSTOM ? &FILTERS[index].info : NULL;
}

const char *lcl_filter_name(FilterKind kind)
{
    return FILTERS[kind].info.name;
}

bool lcl_filter_has(FilterKind kind, FilterTrait trait)
{
    return FILTERS[kind].traits & trait;
}

lobecl_status lcl_filter_find(const char *name, FilterKind *kind)
{
    char names[256] = "";
    for (*kind = 0; *kind < FILTER_COUNT; ++*kind) {
        if (!name || strcmp(name, lcl_filter_name(*kind)) == 0)
            return LOBECL_OK;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? "|" : "",
                 lcl_filter_name(*kind));
    }
    return FAIL(LOBECL_ERROR_ARGUMENT, "unknown filter '%s': expected %s", name, names);
}
