#include "temporal/merging.h"

#include "engine/stages.h"
#include "temporal/evidence.h"

/* Chosen on our own path tracer's sequences. They are loose, as guides are noisy too. Depth may
 * change by its sigma from one frame to the next. */
#define SIGMA_NORMAL 0.8F
#define SIGMA_ALBEDO 1.0F
#define SIGMA_DEPTH 0.1F
#define BETA 0.1F
#define KAPPA 30.0F
static const TrustParams TRUST = {.around_scale = 0.5F, .own_scale = 0.1F, .drift_scale = 40};

enum { TRUST_REACH = 3, TRUST_SPACING = 2 };

/* Pixels across the boxes in which the evidence is tested. Each is an odd multiple of the last. */
static const int BOX_SIDES[] = {1, 5, 15, 45, 135};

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

uint64_t lcl_merging_bytes(int width, int height, int neighbour_count)
{
    const Grid grid = lcl_grid(width, height);
    return lcl_planes_bytes(&grid, TRACK_PLANES) + 2 * lcl_planes_bytes(&grid, EVIDENCE_PLANES) +
           (uint64_t)neighbour_count *
               (lcl_planes_bytes(&grid, PLACE_PLANES) + lcl_planes_bytes(&grid, 1));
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
    return index != ROLE_DEPTH && index != ROLE_POSITION && index != ROLE_ROUGHNESS &&
           index != ROLE_MOTION;
}

static void copy_projection(const Record *record, float rows[12])
{
    for (int i = 0; i < 12; i++)
        rows[i] = (float)record->signature.projection.rows[i / 4][i % 4];
}

typedef struct Tracking {
    const Record *own, *before, *other; /* the second lies between the others, or is the first */
    bool projects;
} Tracking;

static void add_track(const Tracking *tracking, BufferId from, BufferId places, BufferId track,
                      Plan *plan)
{
    const Record *own = tracking->own, *before = tracking->before, *other = tracking->other;
    const bool is_later = other->number > own->number;
    /* Without vectors to the next frame, that frame's own are followed backwards. */
    const bool is_reversed = is_later && before->images[ROLE_MOTION].image.channels < 4;
    Step *step = lcl_plan_step(plan, "", "track", "temporal/track.cl");
    step->shape = SHAPE_SCALAR;
    TrackParams *params = STEP_PARAMS(step, track);
    *params = (TrackParams){
        .motion_channel = is_later && !is_reversed ? 2 : 0,
        .is_aliased = own->signature.is_aliased,
        .is_reversed = is_reversed,
        .exposure = (float)own->analysis.exposure,
        .nearness_scale = (float)(other->analysis.depth_scale / own->analysis.depth_scale),
        .sigma_normal = SIGMA_NORMAL,
        .sigma_albedo = SIGMA_ALBEDO,
        .sigma_depth = SIGMA_DEPTH * sqrtf(fabsf((float)(other->number - own->number))),
        .beta = own->has_lobes && other->has_lobes ? BETA : 0,
        .smoothing = 1 / KAPPA};
    copy_projection(before, params->earlier_projection);
    copy_projection(other, params->projection);
    STEP_BUFFERS(
        step, image_of(plan, &own->images[ROLE_COLOR], true, &params->color),
        image_of(plan, &own->images[ROLE_POSITION], tracking->projects, &params->position),
        image_of(plan, &(is_reversed ? other : before)->images[ROLE_MOTION], true, &params->motion),
        borrow(plan, &own->sites), borrow(plan, &other->sites), from, places, track);
}

/* The trust between two frames misses faint changes and slow motion, which all the frames together
 * show. Lowers the weights where they do. */
static void add_veto(const Record *record, const Neighbours *neighbours, const BufferId *places,
                     const BufferId *weights, Plan *plan)
{
    /* Each step reads the one that the step before it wrote. */
    const BufferId evidence[2] = {lcl_plan_planes(plan, &plan->grid, EVIDENCE_PLANES),
                                  lcl_plan_planes(plan, &plan->grid, EVIDENCE_PLANES)};
    /* Reflections slide over surfaces that are followed, and merging still gains there. */
    bool is_followed = !record->signature.motion_is_empty;
    for (int i = 0; i < neighbours->count; i++)
        is_followed |= neighbours->at[i].projects;
    int latest = 0;
    for (int i = 0; i < neighbours->count; i++, latest = !latest) {
        const Record *other = neighbours->at[i].record;
        Step *step = lcl_plan_step(plan, "", "tally", "temporal/tally.cl");
        step->shape = SHAPE_SCALAR;
        lcl_step_define(step, "DIRECTION",
                        is_followed                      ? 0
                        : other->number > record->number ? 1
                                                         : -1);
        TrackParams *params = STEP_PARAMS(step, track);
        *params = (TrackParams){.exposure = (float)record->analysis.exposure};
        STEP_BUFFERS(step, image_of(plan, &record->images[ROLE_COLOR], true, &params->color),
                     borrow(plan, &other->images[ROLE_COLOR].buffer), borrow(plan, &record->sites),
                     borrow(plan, &other->sites), places[i], weights[i],
                     i ? evidence[latest] : NO_BUFFER, evidence[!latest]);
    }
    for (size_t i = 1; i < COUNT_OF(BOX_SIDES); i++, latest = !latest) {
        Step *step = lcl_plan_step(plan, "", "widen", "temporal/widen.cl");
        *STEP_PARAMS(step, trust) = TRUST;
        lcl_step_window(step, BOX_SIDES[i] / BOX_SIDES[i - 1] / 2, BOX_SIDES[i - 1], EVIDENCE_SUMS);
        STEP_BUFFERS(step, evidence[latest], evidence[!latest]);
    }
    Step *step = lcl_plan_step(plan, "", "veto", "temporal/veto.cl");
    *STEP_PARAMS(step, merge) = (MergeParams){.count = neighbours->count};
    lcl_step_window(step, BOX_SIDES[1] / 2, 1, 1);
    BufferId buffers[1 + MAX_NEIGHBOURS] = {evidence[latest]};
    for (int i = 0; i < MAX_NEIGHBOURS; i++)
        buffers[1 + i] = i < neighbours->count ? weights[i] : NO_BUFFER;
    lcl_step_buffers(step, buffers, COUNT_OF(buffers));
}

void lcl_plan_merging(const Record *record, const Neighbours *neighbours, size_t index,
                      const Held *result, Plan *plan)
{
    lcl_plan_begin(plan, result->image.width, result->image.height);
    const BufferId track = lcl_plan_planes(plan, &plan->grid, TRACK_PLANES);
    BufferId places[MAX_NEIGHBOURS], weights[MAX_NEIGHBOURS];
    for (int i = 0; i < neighbours->count; i++) {
        places[i] = lcl_plan_planes(plan, &plan->grid, PLACE_PLANES);
        weights[i] = lcl_plan_planes(plan, &plan->grid, 1);
    }
    for (int i = 0; i < neighbours->count; i++) {
        const Neighbour *neighbour = &neighbours->at[i];
        const bool adjoins = neighbour->earlier < 0;
        const Tracking tracking = {record,
                                   adjoins ? record : neighbours->at[neighbour->earlier].record,
                                   neighbour->record, neighbour->projects};
        add_track(&tracking, adjoins ? NO_BUFFER : places[neighbour->earlier], places[i], track,
                  plan);
        Step *step = lcl_plan_step(plan, "", "trust", "temporal/trust.cl");
        *STEP_PARAMS(step, trust) = TRUST;
        lcl_step_window(step, TRUST_REACH, TRUST_SPACING, TRACK_PLANES);
        STEP_BUFFERS(step, track, weights[i]);
    }
    add_veto(record, neighbours, places, weights, plan);

    plan->first_layer_step = plan->step_count;
    Step *step = lcl_plan_step(plan, "", "merge", "temporal/merge.cl");
    step->shape = SHAPE_SCALAR;
    MergeParams *params = STEP_PARAMS(step, merge);
    *params =
        (MergeParams){.count = neighbours->count,
                      .is_variance = index == ROLE_VARIANCE,
                      .has_texture = index >= ROLE_COUNT || lcl_role_kind((Role)index) == KIND_RGB};
    BufferId buffers[2 + 3 * MAX_NEIGHBOURS] = {
        image_of(plan, &record->images[index], true, &params->own), borrow(plan, &result->buffer)};
    for (int i = 0; i < MAX_NEIGHBOURS; i++) {
        const bool is_used = i < neighbours->count;
        BufferId *three = &buffers[2 + 3 * i];
        three[0] =
            is_used ? borrow(plan, &neighbours->at[i].record->images[index].buffer) : NO_BUFFER;
        three[1] = is_used ? places[i] : NO_BUFFER;
        three[2] = is_used ? weights[i] : NO_BUFFER;
    }
    lcl_step_buffers(step, buffers, COUNT_OF(buffers));
}
