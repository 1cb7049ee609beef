#include "spec/filters.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

static const lobecl_filter_info FILTERS[FILTER_COUNT] = {
    [FILTER_AUTO] = {"auto",
                     "a small network predicts the weights; the best picture, from any guides"},
    [FILTER_DISTRIBUTION] = {"distribution", "weights by the overlap of colour and normal "
                                             "distributions; fades out as noise falls"},
    [FILTER_GEOMETRY] = {"geometry", "per-pixel Gaussian weights on distance, depth and normal"},
    [FILTER_LOBE] = {"lobe", "weights by the overlap of specular lobes; needs normals, roughness "
                             "and a view"},
    [FILTER_GAUSSIAN] = {"gaussian", "a Gaussian blur of the light"},
    [FILTER_ANISOTROPIC] = {"anisotropic", "Perona-Malik diffusion, which slows at colour edges"},
    [FILTER_TV] = {"tv", "least total variation, by the model of Rudin, Osher and Fatemi"},
    [FILTER_NEIGHBOURHOOD] = {"neighbourhood", "Yaroslavsky's mean of the pixels of like colour"},
    [FILTER_NLMEANS] = {"nlmeans", "non-local means: pixels are compared by their patches"},
    [FILTER_SVGF] = {"svgf", "the spatial part of SVGF, a variance-guided wavelet filter"},
    [FILTER_STATMC] = {"statmc", "a joint bilateral filter of the pixels that pass a t-test"},
    [FILTER_CUSTOM] = {"custom", "a weight of your own"},
};

const lobecl_filter_info *lobecl_filter_at(size_t index)
{
    return index < FILTER_CUSTOM ? &FILTERS[index] : NULL;
}

const char *lcl_filter_name(FilterKind kind)
{
    return FILTERS[kind].name;
}

lobecl_status lcl_filter_find(const char *name, FilterKind *kind)
{
    char names[256] = "";
    for (*kind = 0; *kind < FILTER_COUNT; ++*kind) {
        if (!name || strcmp(name, FILTERS[*kind].name) == 0)
            return LOBECL_OK;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? "|" : "", FILTERS[*kind].name);
    }
    return FAIL(LOBECL_ERROR_ARGUMENT, "unknown filter '%s': expected %s", name, names);
}
