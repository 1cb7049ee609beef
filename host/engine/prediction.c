/* The network runs down the levels and up again, and leaves a description of each. Then each part
 * of the light is pooled down the levels and blended up, by weights drawn from the descriptions. */
#include "engine/prediction.h"

#include "engine/stages.h"

#include <stdio.h>

enum { BLEND_TAP = POOLED_PLANES + KEYS + 1 };

/* The gain returns light that noise would cost, so a frame with less noise than this gets little.
 */
#define FAINTEST_NOISE 1e-5
/* A reluctance, in log2 weight, that no prediction overcomes. */
#define OWN_TAP_ONLY 1000

typedef struct LevelBuffers {
    Grid grid;
    BufferId description, spare; /* a block swaps them */
    BufferId light, filtered;
} LevelBuffers;

typedef struct Builder {
    Plan *plan;
    const Request *request;
    const Analysis *analysis;
    const Model *model;
    LevelBuffers levels[MAX_LEVELS];
    BufferId diffuse_light, total, matte;
    Cleaning cleaning;
    Cargo cargo;
} Builder;

static BufferId input(const Builder *builder, Role role, bool wanted, Format *format)
{
    return lcl_plan_input(builder->plan, builder->request, role, wanted, format);
}

static Step *add_step(const Builder *builder, const char *name, int level, const char *file)
{
    char numbered[40];
    snprintf(numbered, sizeof numbered, "%s %d", name, level);
    Step *step = lcl_plan_step(builder->plan, lcl_cargo_prefix(builder->cargo), numbered, file);
    step->grid = builder->levels[level].grid;
    return step;
}

static BufferId weights(const Builder *builder, const Layer *layer)
{
    return lcl_plan_constants(builder->plan, layer->weights, layer->count);
}

static void bake(Step *step, const Layer *layer)
{
    step->bakeable = layer->weights;
    step->bakeable_count = layer->count;
}

static bool has_normals(const Builder *builder)
{
    return lcl_has(builder->request, ROLE_NORMAL) &&
           builder->analysis->normal_encoding != NORMALS_EMPTY;
}

/* Gives the planes of the cleaned colour. */
static BufferId add_fireflies(Builder *builder)
{
    builder->cleaning = (Cleaning){builder->levels[0].light, NO_BUFFER, NO_BUFFER, NO_BUFFER};
    if (lcl_choice(&builder->request->settings, OPTION_FIREFLIES) == FIREFLIES_OFF)
        return NO_BUFFER;
    Plan *plan = builder->plan;
    const BufferId light = lcl_plan_planes(plan, &plan->grid, LIGHT_PLANES);
    const BufferId guides = lcl_plan_planes(plan, &plan->grid, GUIDE_PLANES);
    Step *step = lcl_plan_step(plan, "", "pack", "stages/pack.cl");
    PackParams *params = STEP_PARAMS(step, pack);
    *params = lcl_pack_params(builder->analysis);
    params->part = PART_SPECULAR; /* with no diffuse light, that is all; bad pixels count apart */
    lcl_step_define(step, "WEIGHT", WEIGHT_GEOMETRY);
    STEP_BUFFERS(
        step, input(builder, ROLE_COLOR, true, &params->color), NO_BUFFER, NO_BUFFER,
        input(builder, ROLE_ALBEDO, true, &params->albedo),
        input(builder, ROLE_NORMAL, true, &params->normal),
        input(builder, ROLE_DEPTH, true, &params->depth),
        input(builder, ROLE_POSITION, builder->analysis->has_depth_plane, &params->position),
        NO_BUFFER, NO_BUFFER, light, guides, NO_BUFFER, NO_BUFFER, BUFFER_BAD_COUNTS);
    Cleaning cleaning = {light, builder->levels[0].light, guides, NO_BUFFER};
    lcl_plan_fireflies(plan, builder->request, "", &cleaning);
    /* A layer does not pass through the network, so it goes the other way. */
    builder->cleaning = (Cleaning){cleaning.spare, light, guides, cleaning.outliers};
    return light;
}

static void add_embed(Builder *builder)
{
    const Analysis *analysis = builder->analysis;
    const BufferId cleaned = add_fireflies(builder);
    const bool is_split = lcl_splits_light(builder->request), normals = has_normals(builder);
    const bool uses_parts = lcl_choice(&builder->request->settings, OPTION_SPLIT) == SPLIT_AUTO;
    Step *step = add_step(builder, "embed", 0, "predict/embed.cl");
    EmbedParams *params = STEP_PARAMS(step, embed);
    *params = (EmbedParams){.images = lcl_pack_params(analysis),
                            .has_view = normals && lcl_knows_view(analysis),
                            .has_cleaned_color = cleaned != NO_BUFFER};
    PackParams *images = &params->images;
    bake(step, &builder->model->levels[0].entry);
    lcl_step_define(step, "WIDTH", builder->model->levels[0].width);
    STEP_BUFFERS(step, input(builder, ROLE_COLOR, true, &images->color),
                 input(builder, ROLE_DIFFUSE, is_split, &images->diffuse),
                 input(builder, ROLE_EMISSION, uses_parts, &images->emission),
                 input(builder, ROLE_ALBEDO, true, &images->albedo),
                 input(builder, ROLE_NORMAL, normals, &images->normal),
                 input(builder, ROLE_DEPTH, true, &images->depth),
                 input(builder, ROLE_POSITION, analysis->has_depth_plane, &images->position),
                 input(builder, ROLE_ROUGHNESS, true, &images->roughness),
                 input(builder, ROLE_VARIANCE, true, &images->variance),
                 input(builder, ROLE_FOLLOWED_NORMAL, normals, &images->followed_normal),
                 input(builder, ROLE_DIFFUSE_ALBEDO, is_split, &images->diffuse_albedo), cleaned,
                 builder->levels[0].light, builder->diffuse_light, builder->levels[0].description,
                 BUFFER_BAD_COUNTS, weights(builder, &builder->model->levels[0].entry));
}

static void add_layer(const Builder *builder, Step *step, const Layer *layer, int level,
                      int row_cost, BufferId source, BufferId target)
{
    const int blocks = layer->blocks;
    step->shape = SHAPE_BLOCKS;
    step->row_cost = row_cost;
    *STEP_PARAMS(step, layer) = (LayerParams){builder->levels[level ? level - 1 : 0].grid,
                                              layer->inputs, blocks, (int)layer->count / blocks};
    STEP_BUFFERS(step, source, target, weights(builder, layer));
}

static void add_blocks(Builder *builder, int level, int first, int count)
{
    LevelBuffers *own = &builder->levels[level];
    for (int block = first; block < first + count; block++) {
        char name[24];
        snprintf(name, sizeof name, "block %c", 'a' + block);
        const BufferId source = own->description;
        add_layer(builder, add_step(builder, name, level, "predict/convolve.cl"),
                  &builder->model->levels[level].blocks[block], level, 1, source, own->spare);
        own->description = own->spare;
        own->spare = source;
    }
}

/* In pixels, of the network and the blends. A level's pixels never straddle tiles. */
static int reach_of(const Model *model)
{
    int down[MAX_LEVELS + 1] = {0}, described = 0, blended = 0;
    int level = 0;
    for (; level < model->level_count; level++)
        down[level + 1] = down[level] + (model->levels[level].blocks_down << level);
    while (level-- > 0) {
        const int from_coarser = described ? described + (1 << level) : 0;
        described = (down[level + 1] > from_coarser ? down[level + 1] : from_coarser) +
                    (model->levels[level].blocks_up << level);
        blended = (blended > described ? blended : described) + (2 << level);
    }
    return blended;
}

static void add_network(Builder *builder)
{
    const Model *model = builder->model;
    const LevelBuffers *buffers = builder->levels;
    add_embed(builder);
    builder->plan->halo = lcl_plan_reach(builder->plan) + reach_of(model);
    for (int level = 1; level < model->level_count; level++)
        builder->plan->alignment *= 2;
    for (int level = 0; level < model->level_count; level++) {
        if (level)
            add_layer(builder, add_step(builder, "descend", level, "predict/descend.cl"),
                      &model->levels[level].entry, level, 2, buffers[level - 1].description,
                      buffers[level].description);
        add_blocks(builder, level, 0, model->levels[level].blocks_down);
    }
    for (int level = model->level_count - 1; level >= 0; level--) {
        add_blocks(builder, level, model->levels[level].blocks_down,
                   model->levels[level].blocks_up);
        if (level)
            add_layer(builder, add_step(builder, "ascend", level, "predict/ascend.cl"),
                      &model->levels[level].exit, level, 4, buffers[level].description,
                      buffers[level - 1].description);
    }
}

static BufferId light_of(const Builder *builder, int level, int part)
{
    return !level && part == PART_DIFFUSE ? builder->diffuse_light : builder->levels[level].light;
}

static void add_pool(const Builder *builder, int level, int part)
{
    const bool is_diffuse = part == PART_DIFFUSE;
    const LevelBuffers *own = &builder->levels[level];
    const Layer *layer = &builder->model->levels[level].pools[is_diffuse];
    Step *step = add_step(builder, is_diffuse ? "diffuse pool" : "pool", level, "predict/pool.cl");
    *STEP_PARAMS(step, layer) = (LayerParams){.finer = own[-1].grid, .inputs = layer->inputs};
    STEP_BUFFERS(step, own->description, light_of(builder, level - 1, part), own->light,
                 weights(builder, layer));
}

static void add_blend(const Builder *builder, int level, int part)
{
    const bool is_diffuse = part == PART_DIFFUSE;
    const bool has_albedo = lcl_has(builder->request, ROLE_ALBEDO) ||
                            (is_diffuse && lcl_has(builder->request, ROLE_DIFFUSE_ALBEDO));
    const double noise = builder->analysis->noise_variance;
    const bool is_clean = builder->analysis->is_clean;
    const LevelBuffers none = {.description = NO_BUFFER, .light = NO_BUFFER, .filtered = NO_BUFFER};
    const LevelBuffers *own = &builder->levels[level];
    const LevelBuffers *coarser = level + 1 < builder->model->level_count ? own + 1 : &none;
    const Layer *layer = &builder->model->levels[level].heads[is_diffuse];
    Step *step =
        add_step(builder, is_diffuse ? "diffuse blend" : "blend", level, "predict/blend.cl");
    BlendParams *params = STEP_PARAMS(step, blend);
    *params = (BlendParams){
        .images = lcl_unpack_params(builder->request, builder->analysis, part, builder->cargo),
        .coarser = coarser->grid,
        .inputs = layer->inputs,
        .trust_plane = is_diffuse ? TRUST_DIFFUSE : TRUST_REST,
        .has_albedo = has_albedo,
        .gain_share = is_clean ? 0 : (float)(noise / (noise + FAINTEST_NOISE)),
        .reluctance = is_clean ? OWN_TAP_ONLY : 0,
        .is_first = part != PART_SPECULAR};
    lcl_step_window(step, 2, 1, BLEND_TAP);
    bake(step, layer);
    lcl_step_define(step, "FINEST", level == 0);
    STEP_BUFFERS(step, own->description, light_of(builder, level, part), coarser->description,
                 coarser->light, coarser->filtered, own->filtered,
                 input(builder, ROLE_COLOR, true, &params->images.color), NO_BUFFER, builder->total,
                 lcl_cargo_result(builder->cargo, builder->matte), BUFFER_WEIGHT_MAP,
                 weights(builder, layer), lcl_cargo_matte(builder->cargo, builder->matte));
}

static void add_part(const Builder *builder, int part)
{
    for (int level = 1; level < builder->model->level_count; level++)
        add_pool(builder, level, part);
    for (int level = builder->model->level_count - 1; level >= 0; level--)
        add_blend(builder, level, part);
}

void lcl_plan_prediction(const Request *request, const Analysis *analysis, const Model *model,
                         Plan *plan)
{
    Builder builder = {.plan = plan, .request = request, .analysis = analysis, .model = model};
    lcl_plan_begin_request(plan, request);
    Grid grid = plan->grid = lcl_bordered_grid(plan->grid.width, plan->grid.height);
    for (int level = 0; level < model->level_count; level++) {
        const int width = model->levels[level].width;
        LevelBuffers *own = &builder.levels[level];
        own->grid = grid;
        own->description = lcl_plan_planes(plan, &grid, width);
        own->spare = lcl_plan_planes(plan, &grid, width);
        own->light = lcl_plan_planes(plan, &grid, POOLED_PLANES);
        own->filtered = lcl_plan_planes(plan, &grid, level ? LIGHT_PLANES : 0);
        grid = lcl_bordered_grid((grid.width + 1) / 2, (grid.height + 1) / 2);
    }
    const bool is_split = lcl_splits_light(request);
    builder.diffuse_light = lcl_plan_planes(plan, &plan->grid, is_split ? POOLED_PLANES : 0);
    builder.total = lcl_plan_planes(plan, &plan->grid, request->weight_map.data != NULL);
    builder.matte = lcl_plan_matte(plan, request);
    add_network(&builder);
    if (is_split)
        add_part(&builder, PART_DIFFUSE);
    add_part(&builder, is_split ? PART_SPECULAR : PART_WHOLE);
    for (builder.cargo = CARGO_ALPHA; builder.cargo < CARGO_COUNT; builder.cargo++) {
        if (!lcl_has_cargo(request, builder.cargo))
            continue;
        lcl_plan_layer(plan, request, analysis, &builder.cleaning, builder.cargo);
        add_part(&builder, PART_WHOLE);
    }
}
