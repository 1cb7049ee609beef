/* What a user has asked of a filter. */
#ifndef LOBECL_METHODS_COMMON_REQUEST_H
#define LOBECL_METHODS_COMMON_REQUEST_H

#include "analysis/analysis.h"
#include "base/error.h"
#include "base/image.h"
#include "spec/options.h"
#include "spec/roles.h"

typedef struct LightLayer {
    Image input, output;
} LightLayer;

typedef struct Request {
    Settings settings;
    Image inputs[ROLE_COUNT];
    Image result, weight_map;
    LightLayer *layers;
    size_t layer_count;
    size_t layers_done; /* written in place by a device that then failed, so they are left out */
    bool filters_alpha; /* as the option and the frame have decided */
    bool has_camera;
    lobecl_camera camera;
    const struct EarlierFrames *earlier; /* NULL unless the filter accumulates frames by itself */
} Request;

/* Fails unless the sizes agree and the filter has the passes that it cannot do without. */
lobecl_status lcl_request_check(const Request *request);
/* Warns of missing guides, and says how the light is treated. */
void lcl_request_report(const Request *request, const Log *log);

/* `takes_lobes` says whether the network would use specular lobes. */
ViewNeed lcl_view_need(const Request *request, bool takes_lobes);
/* Applies what the analysis has decided about alpha and the variance pass to both. */
void lcl_request_resolve(Request *request, Analysis *analysis);
/* Whether any output of `outputs` shares memory with any input of `inputs`. */
bool lcl_writes_over(const Request *outputs, const Request *inputs);

static inline bool lcl_has(const Request *request, Role role)
{
    return request->inputs[role].data != NULL;
}

/* The inputs by role, and then those of the layers. */
static inline const Image *lcl_request_input(const Request *request, size_t index)
{
    return index < ROLE_COUNT ? &request->inputs[index]
                              : &request->layers[index - ROLE_COUNT].input;
}

static inline bool lcl_filters_alpha(const Request *request, const Analysis *analysis)
{
    const int choice = lcl_choice(&request->settings, OPTION_ALPHA);
    return request->inputs[ROLE_COLOR].channels == 4 &&
           (choice == ALPHA_FILTER || (choice == ALPHA_AUTO && analysis->alpha_is_noisy));
}

/* Filtered alpha counts as a layer. */
static inline bool lcl_has_layers(const Request *request)
{
    return request->layer_count || request->filters_alpha;
}

/* statmc then follows its paper, which filters the colour as it is, in one piece. */
static inline bool lcl_tests_moments(const Request *request)
{
    return request->settings.filter == FILTER_STATMC && lcl_has(request, ROLE_MOMENT1);
}

/* Whether the diffuse light and the emission may be used. Layers share one set of weights, so they
 * may not if there are any. */
static inline bool lcl_may_split(const Request *request)
{
    return !lcl_has_layers(request) && !lcl_tests_moments(request) &&
           lcl_choice(&request->settings, OPTION_SPLIT) == SPLIT_AUTO;
}

static inline bool lcl_splits_light(const Request *request)
{
    return lcl_has(request, ROLE_DIFFUSE) && lcl_may_split(request);
}

#endif
