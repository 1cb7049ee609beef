#include "ref/images.h"
#include "ref/network.h"

// clang-format off
enum {
    DESCRIPTION, LIGHT, COARSER_DESCRIPTION, COARSER_LIGHT, COARSER_FILTERED, FILTERED,
    COLOR, EMISSION, TOTAL, RESULT, WEIGHT_MAP, LAYER_WEIGHTS, MATTE, VALUES, COARSER_CHARTS, OWN_CHARTS
};
// clang-format on

/* The head's outputs, as the model's file has them. */
enum { NEIGHBOURS = 20, PARENTS = 4, SHARPNESS = 24, TEXTURE = 29, GAIN, OUTPUTS };
enum { LEARNED_KEYS = 4, ALL_KEYS = 7, MOST_TAPS = 1 + NEIGHBOURS + PARENTS };

/* Where a level's taps lie. */
typedef struct Source {
    Call call;
    int description, normals, values, charts;
} Source;

typedef struct Traits {
    double keys[ALL_KEYS], trust;
} Traits;

typedef struct Taps {
    Estimate head[OUTPUTS];
    Traits centre;
    double chart;
    Estimate weights[MOST_TAPS];
    double values[LIGHT_PLANES][MOST_TAPS];
    int count;
} Taps;

static Traits traits_at(const Source *source, Pixel pixel)
{
    const Call *call = &source->call;
    const bool is_diffuse = PARAMS_OF(call, BlendParams)->images.part == PART_DIFFUSE;
    Traits traits = {.trust =
                         plane_at(call, source->description, LEARNED_KEYS + is_diffuse, pixel)};
    for (int k = 0; k < LEARNED_KEYS; k++)
        traits.keys[k] = plane_at(call, source->description, k, pixel);
    for (int k = 0; k < 3; k++)
        traits.keys[LEARNED_KEYS + k] = plane_at(call, source->normals, POOLED_NORMAL + k, pixel);
    return traits;
}

static void add_weighted(Taps *taps, const Source *source, Pixel pixel, Estimate weight)
{
    for (int plane = 0; plane < LIGHT_PLANES; plane++)
        taps->values[plane][taps->count] = plane_at(&source->call, source->values, plane, pixel);
    taps->weights[taps->count++] = weight;
}

static void add_tap(Taps *taps, const Source *source, Pixel pixel, int output, double penalty)
{
    if (!is_inside(&source->call, pixel) ||
        (has_charts(&source->call) &&
         plane_at(&source->call, source->charts, 0, pixel) != taps->chart))
        return;
    const Traits *own = &taps->centre, other = traits_at(source, pixel);
    penalty += PARAMS_OF(&source->call, BlendParams)->neighbour_penalty;
    double log = taps->head[output].value - penalty + other.trust - own->trust;
    double doubt = taps->head[output].doubt + ROUNDING * (fabs(other.trust) + fabs(own->trust));
    for (int k = 0; k < ALL_KEYS; k++) {
        const Estimate sharpness = taps->head[SHARPNESS + (k < LEARNED_KEYS ? k : LEARNED_KEYS)];
        /* Keys may be scaled before they are subtracted. */
        const Estimate apart = {other.keys[k] - own->keys[k],
                                ROUNDING / 4 * (fabs(other.keys[k]) + fabs(own->keys[k]))};
        const Estimate distance = product(sharpness, apart), square = product(distance, distance);
        log -= square.value;
        doubt += square.doubt;
    }
    add_weighted(taps, source, pixel,
                 weight_from_log((Estimate){fmin(log, 30), log - doubt > 30 ? 0 : doubt}));
}

static void add_neighbours(Taps *taps, const Source *source, Pixel pixel)
{
    int output = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if ((dx || dy) && dx * dx + dy * dy <= 5)
                add_tap(taps, source, (Pixel){pixel.x + dx, pixel.y + dy}, output++, 0);
}

/* The four coarser pixels around the pixel's centre. Each way, its own parent weighs 3 to 1. */
static void add_parents(Taps *taps, const Source *coarser, Pixel pixel)
{
    const Pixel first = {(pixel.x + 1) / 2 - 1, (pixel.y + 1) / 2 - 1};
    for (int i = 0; i < PARENTS; i++) {
        const Pixel parent = {first.x + i % 2, first.y + i / 2};
        const int far_sides = (parent.x != pixel.x / 2) + (parent.y != pixel.y / 2);
        add_tap(taps, coarser, parent, NEIGHBOURS + i, 1.585 * far_sides);
    }
}

static Estimate mean_of(const Taps *taps, int plane)
{
    return weighted_mean(taps->weights, taps->values[plane], taps->count);
}

static double share_of_texture(double output)
{
    return 1 / (1 + exp2(-output));
}

static bool is_second(const Call *call)
{
    return call->step->tensors[VALUES] != call->step->tensors[LIGHT];
}

/* With its texture and its gain, at the network's exposure. */
static Estimate finished_light(const Call *call, Pixel pixel, const Taps *taps, int channel)
{
    const BlendParams *params = PARAMS_OF(call, BlendParams);
    const UnpackParams *images = &params->images;
    Reader reader = {call, pixel, false};
    const Estimate texture = taps->head[TEXTURE], gain = taps->head[GAIN];
    const double solidity = solidity_of(call, MATTE, images, pixel);
    double least = 1;
    for (int tap = 0; tap < 9; tap++)
        least = fmin(
            least, solidity_of(call, MATTE, images, beside(call, pixel, tap % 3 - 1, tap / 3 - 1)));
    const double t =
        solidity * fmax(params->has_albedo ? share_of_texture(texture.value) : 1,
                        1 - coverage_of(&reader, COLOR, images->color, images->follows_alpha));
    const double t_doubt = (images->matte ? 5 : 1) * ROUNDING + t * texture.doubt +
                           t * 10 * ROUNDING * (1 - t) * (1 + fabs(texture.value));
    double coverage = coverage_of(&reader, COLOR, images->color, images->follows_alpha);
    if (!params->has_albedo)
        coverage = fmin(coverage, mean_of(taps, LIGHT_ALBEDO).value / 1.04);
    /* The gain fades out over the last twentieth of the coverage. */
    const double share = least * params->gain_share * clamped((coverage - 0.95) / 0.05, 0, 1);
    const double share_doubt = params->has_albedo ? 0 : 20 * mean_of(taps, LIGHT_ALBEDO).doubt;
    const double stops = gain.value / (4 + fabs(gain.value));
    const Estimate scale =
        weight_from_log((Estimate){share * stops, gain.doubt / 4 + share_doubt * fabs(stops)});
    const Estimate albedo = mean_of(taps, LIGHT_ALBEDO + channel);
    const double ratio = taps->values[LIGHT_ALBEDO + channel][0] / albedo.value;
    const Estimate textured = {1 - t + t * ratio,
                               t_doubt * fabs(ratio - 1) + t * ratio * albedo.doubt / albedo.value};
    Estimate light = mean_of(taps, LIGHT_COLOR + channel);
    if (is_second(call) && images->matte) {
        const double own = taps->values[LIGHT_COLOR + channel][0];
        light = (Estimate){own + least * (light.value - own),
                           light.doubt + 20 * ROUNDING * fabs(light.value - own) +
                               ROUNDING * fabs(own)};
    }
    return product(product(light, scale), textured);
}

static void expect_textured(const Call *call, Pixel pixel, const Taps *taps)
{
    for (int channel = 0; channel < 3; channel++) {
        expect_plane(call, FILTERED, LIGHT_COLOR + channel, pixel,
                     finished_light(call, pixel, taps, channel));
        expect_plane(call, FILTERED, LIGHT_ALBEDO + channel, pixel,
                     exactly(taps->values[LIGHT_ALBEDO + channel][0]));
    }
}

static void expect_result(const Call *call, Pixel pixel, const Taps *taps)
{
    const UnpackParams *images = &PARAMS_OF(call, BlendParams)->images;
    Reader reader = {call, pixel, false};
    for (int channel = 0; channel < images->result.channels && channel < 3; channel++) {
        const Estimate light = product(finished_light(call, pixel, taps, channel),
                                       exactly(1 / (double)images->exposure));
        const double earlier =
            images->part == PART_SPECULAR ? repaired(&reader, RESULT, images->result, channel) : 0;
        expect_stored(&reader, RESULT, images->result, channel,
                      (Estimate){earlier + light.value, ROUNDING * fabs(earlier) + light.doubt});
    }
    if (images->result.channels == 4)
        expect_stored(&reader, RESULT, images->result, 3,
                      exactly(alpha_of(&reader, COLOR, MATTE, images)));
}

/* The total leaves out the centre, and goes on from that of any earlier blend of this level. */
static void expect_weight_map(const Call *call, Pixel pixel, const Taps *taps)
{
    const UnpackParams *images = &PARAMS_OF(call, BlendParams)->images;
    Estimate total = {
        images->part == PART_SPECULAR || is_second(call) ? plane_at(call, TOTAL, 0, pixel) : 0,
        2 * ROUNDING};
    for (int i = 1; i < taps->count; i++) {
        total.value += taps->weights[i].value;
        total.doubt += taps->weights[i].doubt;
    }
    expect_plane(call, TOTAL, 0, pixel, total);
    if (!define_of(call, "LAST"))
        return;
    const double share = images->part == PART_WHOLE ? 1 : 0.5;
    expect_stored(&(Reader){call, pixel, false}, WEIGHT_MAP, (Format){1, images->weight_is_half}, 0,
                  (Estimate){1 + share * total.value, share * total.doubt});
}

void twin_blend(const Call *call, Pixel pixel)
{
    const BlendParams *params = PARAMS_OF(call, BlendParams);
    const Source own = {*call, DESCRIPTION, LIGHT, VALUES, OWN_CHARTS};
    const Source coarser = {on_grid(call, params->coarser), COARSER_DESCRIPTION, COARSER_LIGHT,
                            COARSER_FILTERED, COARSER_CHARTS};
    Taps taps = {.centre = traits_at(&own, pixel), .chart = chart_of(call, pixel)};
    Estimate inputs[WIDEST];
    gather(call, DESCRIPTION, pixel, inputs);
    for (int output = 0; output < OUTPUTS; output++)
        taps.head[output] = output_of(call, output, inputs);
    add_weighted(&taps, &own, pixel, exactly(1));
    add_neighbours(&taps, &own, pixel);
    add_parents(&taps, &coarser, pixel);

    if (!define_of(call, "FINEST")) {
        for (int plane = 0; plane < LIGHT_PLANES; plane++)
            expect_plane(call, FILTERED, plane, pixel, mean_of(&taps, plane));
        return;
    }
    (define_of(call, "LAST") ? expect_result : expect_textured)(call, pixel, &taps);
    if (params->images.weight_scale > 0)
        expect_weight_map(call, pixel, &taps);
}
