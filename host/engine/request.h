/* What a user has asked of a filter. */
#ifndef LOBECL_ENGINE_REQUEST_H
#define LOBECL_ENGINE_REQUEST_H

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
    LightLayer layer;   /* the one in hand */
    bool filters_alpha; /* as the option and the frame have decided */
    bool has_camera;
    lobecl_camera camera;
} Request;

/* Sizes agree, and the filter has what it cannot do without. */
lobecl_status lcl_request_check(const Request *request);
/* Warns of missing guides, and says how the light is treated. */
void lcl_request_report(const Request *request, const Log *log);

ViewNeed lcl_view_need(const Request *request);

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

/* Alpha is filtered as one. */
static inline bool lcl_has_layers(const Request *request)
{
    return request->layer.input.data || request->filters_alpha;
}

/* Layers share one set of weights. */
static inline bool lcl_splits_light(const Request *request)
{
    return lcl_has(request, ROLE_DIFFUSE) && !lcl_has_layers(request) &&
           lcl_choice(&request->settings, OPTION_SPLIT) == SPLIT_AUTO;
}

#endif
