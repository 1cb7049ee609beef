#include "temporal/merging.h"

#include "engine/stages.h"

#include <stdlib.h>
static float knob(const char *name, double usual)
{
    return (float)(getenv(name) ? atof(getenv(name)) : usual);
}

/* Chosen on our own path tracer's sequences. Depth may change this much from frame to frame. */
#define SIGMA_NORMAL knob("SN", 0.4)
#define SIGMA_ALBEDO knob("SA", 0.2)
#define SIGMA_DEPTH knob("SD", 0.1)
#define BETA knob("BE", 1)
#define KAPPA knob("KA", 300)
/* Of a change of light against the noise, around the pixel and at it. */
#define AROUND_SCALE knob("AR", 3)
#define OWN_SCALE knob("OW", 1)

enum { TRUST_TAP = 3, TRUST_REACH = 2 };

static BufferId borrow(Plan *plan, const Buffer *buffer)
{
    return lcl_plan_borrow(plan, buffer->memory, buffer->bytes);
}

static BufferId image_of(Plan *plan, const Held *held, bool wanted, Format *format)
{
    *format = wanted ? (Format){held->image.channels, held->image.half} : (Format){0};
    return borrow(plan, wanted ? &held->buffer : &(Buffer){0});
}

uint64_t lcl_sites_bytes(int width, int height)
{
    const Grid grid = lcl_grid(width, height);
    return lcl_planes_bytes(&grid, SITE_PLANES);
}

void lcl_plan_sites(const Record *record, const Held *denoised, Plan *plan)
{
    const Held *images = record->images;
    lcl_plan_begin(plan, denoised->image.width, denoised->image.height);
    Step *step = lcl_plan_step(plan, "", "describe", "upsample/describe.cl");
    PackParams *params = STEP_PARAMS(step, pack);
    *params = lcl_pack_params(&record->analysis);
    params->exposure = 1;
    lcl_step_define(step, "WEIGHT", record->has_lobes ? WEIGHT_SG : WEIGHT_GEOMETRY);
    STEP_BUFFERS(
        step, image_of(plan, denoised, true, &params->color), NO_BUFFER, NO_BUFFER,
        image_of(plan, &images[ROLE_ALBEDO], true, &params->albedo),
        image_of(plan, &images[ROLE_NORMAL], true, &params->normal),
        image_of(plan, &images[ROLE_DEPTH], true, &params->depth),
        image_of(plan, &images[ROLE_POSITION], record->analysis.has_depth_plane, &params->position),
        image_of(plan, &images[ROLE_ROUGHNESS], true, &params->roughness), NO_BUFFER,
        borrow(plan, &record->sites), BUFFER_BAD_COUNTS);
}

bool lcl_is_merged(size_t index)
{
    if (getenv("NG") &&
        (index == ROLE_ALBEDO || index == ROLE_NORMAL || index == ROLE_DIFFUSE_ALBEDO))
        return false;
    return index != ROLE_DEPTH && index != ROLE_POSITION && index != ROLE_ROUGHNESS &&
           index != ROLE_MOTION;
}

static void copy_projection(const Record *record, float rows[3][4])
{
    for (int i = 0; i < 12; i++)
        rows[i / 4][i % 4] = (float)record->signature.projection.rows[i / 4][i % 4];
}

static void add_track(const Record *own, const Neighbours *neighbours, int index,
                      const BufferId *tracks, Plan *plan)
{
    const Neighbour *neighbour = &neighbours->at[index];
    const Record *other = neighbour->record;
    const Record *before = neighbour->earlier < 0 ? own : neighbours->at[neighbour->earlier].record;
    const bool is_later = other->number > own->number;
    /* Without vectors to the next frame, that frame's own are followed backwards. */
    const bool is_reversed = is_later && before->images[ROLE_MOTION].image.channels < 4;
    Step *step = lcl_plan_step(plan, "", "track", "temporal/track.cl");
    step->shape = SHAPE_SCALAR;
    TrackParams *params = STEP_PARAMS(step, track);
    *params = (TrackParams){
        .motion_channel = is_later && !is_reversed ? 2 : 0,
        .is_reversed = is_reversed,
        .exposure = (float)own->analysis.exposure,
        .nearness_scale = (float)(other->analysis.depth_scale / own->analysis.depth_scale),
        .sigma_normal = SIGMA_NORMAL,
        .sigma_albedo = SIGMA_ALBEDO,
        .sigma_depth = SIGMA_DEPTH * sqrtf(fabsf((float)(other->number - own->number))),
        .beta = own->has_lobes && other->has_lobes ? BETA : 0,
        .smoothing = 1 / KAPPA};
    copy_projection(own, params->own_projection);
    copy_projection(other, params->projection);
    STEP_BUFFERS(
        step, image_of(plan, &own->images[ROLE_COLOR], true, &params->color),
        image_of(plan, &own->images[ROLE_POSITION], neighbour->projects, &params->position),
        image_of(plan, &(is_reversed ? other : before)->images[ROLE_MOTION], true, &params->motion),
        borrow(plan, &own->sites), borrow(plan, &other->sites),
        neighbour->earlier < 0 ? NO_BUFFER : tracks[neighbour->earlier], tracks[index]);
}

void lcl_plan_merging(const Record *record, const Neighbours *neighbours, size_t index,
                      const Held *result, Plan *plan)
{
    lcl_plan_begin(plan, result->image.width, result->image.height);
    BufferId tracks[MAX_NEIGHBOURS], weights[MAX_NEIGHBOURS];
    for (int i = 0; i < neighbours->count; i++) {
        tracks[i] = lcl_plan_planes(plan, &plan->grid, TRACK_PLANES);
        weights[i] = lcl_plan_planes(plan, &plan->grid, 1);
    }
    for (int i = 0; i < neighbours->count; i++) {
        add_track(record, neighbours, i, tracks, plan);
        Step *step = lcl_plan_step(plan, "", "trust", "temporal/trust.cl");
        *STEP_PARAMS(step, trust) = (TrustParams){AROUND_SCALE, OWN_SCALE};
        lcl_step_window(step, (int)knob("TR", TRUST_REACH), 1, TRUST_TAP);
        STEP_BUFFERS(step, tracks[i], weights[i]);
    }

    plan->first_layer_step = plan->step_count;
    Step *step = lcl_plan_step(plan, "", "merge", "temporal/merge.cl");
    step->shape = SHAPE_SCALAR;
    MergeParams *params = STEP_PARAMS(step, merge);
    *params = (MergeParams){.count = neighbours->count, .is_variance = index == ROLE_VARIANCE};
    BufferId buffers[2 + 3 * MAX_NEIGHBOURS] = {
        image_of(plan, &record->images[index], true, &params->own), borrow(plan, &result->buffer)};
    for (int i = 0; i < MAX_NEIGHBOURS; i++) {
        const bool is_used = i < neighbours->count;
        BufferId *three = &buffers[2 + 3 * i];
        three[0] =
            is_used ? borrow(plan, &neighbours->at[i].record->images[index].buffer) : NO_BUFFER;
        three[1] = is_used ? tracks[i] : NO_BUFFER;
        three[2] = is_used ? weights[i] : NO_BUFFER;
    }
    lcl_step_buffers(step, buffers, COUNT_OF(buffers));
}
