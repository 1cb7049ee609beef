#include "engine/stages.h"

enum { SPREAD_TAP = 7 };

static void copy_vector(Vector from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

PackParams lcl_pack_params(const Analysis *analysis)
{
    PackParams params = {.follows_alpha = !analysis->glows,
                         .exposure = (float)analysis->exposure,
                         .normal_scale = (float)analysis->normal_scale,
                         .normal_offset = (float)analysis->normal_offset,
                         .depth_scale = (float)analysis->depth_scale};
    for (int i = 0; i < 4; i++)
        params.depth_plane[i] = (float)analysis->depth_plane[i];
    copy_vector(analysis->view.origin, params.rays.origin);
    copy_vector(analysis->view.right, params.rays.right);
    copy_vector(analysis->view.down, params.rays.down);
    return params;
}

UnpackParams lcl_unpack_params(const Request *request, const Analysis *analysis, int part)
{
    const float share = part == PART_WHOLE ? 1 : 0.5F;
    return (UnpackParams){.result = {request->result.channels, request->result.half},
                          .part = part,
                          .follows_alpha = !analysis->glows,
                          .exposure = (float)analysis->exposure,
                          .weight_is_half = request->weight_map.half,
                          .weight_scale = request->weight_map.data ? share : 0};
}

int lcl_weight_of(const Settings *settings)
{
    if (settings->filter == FILTER_LOBE)
        return lcl_choice(settings, OPTION_LOBE) == LOBE_ASG ? WEIGHT_ASG : WEIGHT_SG;
    return settings->filter == FILTER_GEOMETRY ? WEIGHT_GEOMETRY : WEIGHT_DISTRIBUTION;
}

void lcl_plan_fireflies(Plan *plan, const Settings *settings, const char *prefix,
                        const BufferId light[2], BufferId guides)
{
    const int mode = lcl_choice(settings, OPTION_FIREFLIES);
    if (mode == FIREFLIES_OFF)
        return;
    const OutlierParams params = {.sigma_normal = 0.4F,
                                  .sigma_depth = 0.05F,
                                  .threshold = (float)settings->values[OPTION_FIREFLY_THRESHOLD],
                                  .kept = mode == FIREFLIES_SPREAD};
    Step *find = lcl_plan_step(plan, prefix, "outliers", "stages/outliers.cl");
    *STEP_PARAMS(find, outlier) = params;
    lcl_step_window(find, 2, 1, SURFACE_TAP);
    STEP_BUFFERS(find, light[0], guides, light[1]);

    Step *spread = lcl_plan_step(plan, prefix, "spread", "stages/spread.cl");
    *STEP_PARAMS(spread, outlier) = params;
    lcl_step_window(spread, 2, 1, SPREAD_TAP);
    STEP_BUFFERS(spread, light[1], guides, light[0]);
}
