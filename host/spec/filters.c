#include "spec/filters.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum {
    GUIDED = TRAIT_WANTS_NORMAL | TRAIT_WANTS_DEPTH,
    WEIGHING = TRAIT_WEIGHS | TRAIT_COMPARES | TRAIT_UPSAMPLES | GUIDED,
};

static const struct {
    lobecl_filter_info info;
    unsigned traits;
} FILTERS[FILTER_COUNT] = {
    /* The network finds edges well enough without depth. */
    [FILTER_AUTO] = {{"auto",
                      "a small network predicts the weights; the best picture, from any guides"},
                     TRAIT_WANTS_NORMAL | TRAIT_UPSAMPLES},
    [FILTER_DISTRIBUTION] = {{"distribution", "weights by the overlap of colour and normal "
                                              "distributions; fades out as noise falls"},
                             WEIGHING | TRAIT_IS_FITTED},
    [FILTER_GEOMETRY] = {{"geometry", "per-pixel Gaussian weights on distance, depth and normal"},
                         WEIGHING | TRAIT_IS_FITTED},
    [FILTER_LOBE] = {{"lobe", "weights by the overlap of specular lobes; needs normals, roughness "
                              "and a view"},
                     WEIGHING | TRAIT_IS_FITTED},
    [FILTER_GAUSSIAN] = {{"gaussian", "a Gaussian blur of the light"}, 0},
    [FILTER_ANISOTROPIC] = {{"anisotropic", "Perona-Malik diffusion, which slows at colour edges"},
                            TRAIT_COMPARES},
    [FILTER_TV] = {{"tv", "least total variation, by the model of Rudin, Osher and Fatemi"},
                   TRAIT_COMPARES},
    [FILTER_NEIGHBOURHOOD] = {{"neighbourhood", "Yaroslavsky's mean of the pixels of like colour"},
                              TRAIT_COMPARES},
    [FILTER_NLMEANS] = {{"nlmeans", "non-local means: pixels are compared by their patches"},
                        TRAIT_COMPARES},
    [FILTER_SVGF] = {{"svgf", "the spatial part of SVGF, a variance-guided wavelet filter"},
                     GUIDED},
    [FILTER_STATMC] = {{"statmc", "a joint bilateral filter of the pixels that pass a t-test"},
                       TRAIT_COMPARES | TRAIT_WANTS_NORMAL},
    [FILTER_CUSTOM] = {{"custom", "a weight of your own"}, WEIGHING},
};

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
