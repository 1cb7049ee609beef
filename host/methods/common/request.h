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
} Request;

/* Fails unless the sizes agree and the filter has the passes that it cannot do without. */
lobecl_status lcl_request_check(const Request *request);
/* Warns of missing guides, and says how the light is treated. */
void lcl_request_report(const Request *request, const Log *log);

/* `takes_lobes` says whether the network or the neighbouring frames would use specular lobes. */
ViewNeed lcl_view_need(const Request *request, bool takes_lobes);
/* Applies what the analysis has decided about alpha and the variance pass to both. */
void lcl_request_resolve(Request *request, Analysis *analysis);
/* Whether any output of `outputs` shares memory with any input of `inputs`. */
bool lcl_writes_over(const Request *outputs, const Request *inputs);

static inline bool lcl_has(const Request *request, Role role)
{
    return request->inputs[role].data != NULL;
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

/* Layers share one set of weights, so the light is not split if there are any. */
static inline bool lcl_splits_light(const Request *request)
{
    return lcl_has(request, ROLE_DIFFUSE) && !lcl_has_layers(request) &&
           lcl_choice(&request->settings, OPTION_SPLIT) == SPLIT_AUTO;
}

#endif
