/* Filters one level's light: a normalised weighted sum of each pixel, its neighbours, and the
 * nearest filtered pixels of the coarser level. A tap's log2 weight is what the head predicts for
 * its place, plus how much more it is trusted than the pixel, less the distance between their keys
 * and normals. At the FINEST level the sum gets its texture back, and the LAST blend writes it to
 * the user's image. */
#include "net/layer.h"
#include "net/levels.h"

typedef BlendParams Params;
#define IMAGES(args) (args)->params.images
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(description) IN(light) IN(coarser_description) IN(coarser_light) IN(coarser_filtered) OUT(filtered)              \
    IN(color) IN(emission) OUT(total) OUT(result) OUT(weight) IN(weights) IN(matte) IN(values) \
    IN(coarser_charts)
// clang-format on
#include "lib/args.h"

#include "lib/charts.h"
#include "lib/result.h"

/* Keeps sums of the brightest light finite. */
#define LARGEST_LOG_WEIGHT 30.0f

/* The normal is compared as three more keys. */
enum { ALL_KEYS = KEYS + 3 };

typedef struct Tap {
    vf values[LIGHT_PLANES], keys[ALL_KEYS], trust;
} Tap;
#define TAP_WORD float2
#define AVOIDS_PADDING (ACTIVATIONS == HALF_BLOCKS)

typedef struct Sums {
    vf head[HEAD_PITCH];
    vf keys[ALL_KEYS], trust; /* the centre's; keys times their sharpness */
    vf3 own_albedo;
    vf values[LIGHT_PLANES], weight;
} Sums;

typedef struct Source {
    const Grid *grid;
    global const float *values, *light, *description;
    bool is_coarser;
} Source;

INLINE vf in_lanes(const Source *source, vf values)
{
    return source->is_coarser ? as_parents(values) : values;
}

INLINE Tap read_tap(const Args *args, const Source *source, int at)
{
    const Grid *grid = source->grid;
    Tap tap;
    UNROLLED
    for (int i = 0; i < LIGHT_PLANES; i++)
        tap.values[i] = in_lanes(source, load(grid, source->values, i, at));
    UNROLLED
    for (int k = 0; k < ALL_KEYS; k++)
        tap.keys[k] =
            in_lanes(source, k < KEYS ? load_activation(grid, source->description, k, at)
                                      : load(grid, source->light, POOLED_NORMAL + k - KEYS, at));
#if ACTIVATIONS == HALF_BLOCKS
    /* A place in the block that is not constant would keep the block out of the registers. */
    tap.trust = args->params.trust_plane == TRUST_REST
                    ? load_activation(grid, source->description, TRUST_REST, at)
                    : load_activation(grid, source->description, TRUST_DIFFUSE, at);
#else
    tap.trust =
        in_lanes(source, load_activation(grid, source->description, args->params.trust_plane, at));
#endif
    return tap;
}

INLINE Tap fetch(const Args *args, int at)
{
    const Source own = {&args->grid, args->values, args->light, args->description, false};
    return read_tap(args, &own, at);
}

/* Keeps later loads behind this value. A CPU's compiler would begin those of all taps at once, and
 * spill them. An empty assembler statement would do the same, but crashes PoCL 5. */
INLINE void finish_first(vf value)
{
#if LANES > 1
    volatile vf kept = value;
    (void)&kept;
#else
    (void)value;
#endif
}

INLINE vf sharpness_of(const Sums *sums, int key)
{
    return sums->head[key < KEYS ? HEAD_SHARPNESS + key : HEAD_NORMAL_SHARPNESS];
}

INLINE vf log_weight_of(const Sums *sums, const Tap *tap, vf predicted)
{
    /* Two chains, which a CPU runs side by side. */
    vf parts[2] = {predicted, tap->trust - sums->trust};
    UNROLLED
    for (int k = 0; k < ALL_KEYS; k++) {
        const vf distance = sharpness_of(sums, k) * tap->keys[k] - sums->keys[k];
        parts[k % 2] -= distance * distance;
    }
    const vf log_weight = lesser(parts[0] + parts[1], LARGEST_LOG_WEIGHT);
    finish_first(log_weight);
    return log_weight;
}

INLINE void add_tap(Sums *sums, const Tap *tap, vf log_weight)
{
    const vf weight = power_of_two(log_weight);
    UNROLLED
    for (int i = 0; i < LIGHT_PLANES; i++)
        sums->values[i] += weight * tap->values[i];
    sums->weight += weight;
    finish_first(sums->values[LIGHT_PLANES - 1]);
#if defined(__AMDGCN__) && TILED
    /* AMD's compiler would put off these sums until they are stored, and hold every tap so long. */
    UNROLLED
    for (int i = 0; i < LIGHT_PLANES; i++)
        __asm__ volatile("" : "+v"(sums->values[i]));
#endif
}

#ifdef BAKED_WEIGHTS
#define INPUTS(args) (BAKED_COUNT / HEAD_PITCH - 1)
#else
#define INPUTS(args) (args)->params.inputs
#endif

INLINE void predict(const Args *args, int at, vf *head)
{
    enum { COUNT = SUMS_AT_ONCE(HEAD_PITCH) };
    UNROLLED
    for (int first = 0; first < HEAD_PITCH; first += COUNT) {
        vf sums[COUNT];
        start_sums(sums, COUNT, WEIGHTS_OF(args) + first);
        UNROLLED_IF_BAKED
        for (int block = 0; block < INPUTS(args) / BLOCK; block++)
            accumulate_block(sums, COUNT, &args->grid, args->description, block, at,
                             WEIGHTS_OF(args) + HEAD_PITCH + first, HEAD_PITCH);
        UNROLLED
        for (int i = 0; i < COUNT; i++)
            head[first + i] = sums[i];
    }
}

/* Before any learning the two nearest parents weigh 3 to 1, as in bilinear enlargement. */
INLINE vf parent_penalty(vi child, int side, int parents)
{
    const vi parent = ((child - 1) >> 1) + side;
    const vf penalty = (child & 1) == side ? (vf)1.585f : (vf)0.0f;
    return ((parent < 0) | (parent >= parents)) ? (vf)1e9f : penalty;
}

/* Of one of the four parents, in the order of rows. */
INLINE int place_of_parent(const Grid *coarser, int x, int y, int parent)
{
    const int column = ((x - 1) >> 1) + parent % 2, row = ((y - 1) >> 1) + parent / 2;
    return AVOIDS_PADDING ? clamp(row, 0, coarser->height - 1) * coarser->pitch +
                                clamp(column, 0, coarser->width - 1)
                          : row * coarser->pitch + column;
}

INLINE void add_parents(const Args *args, Sums *sums, int x, int y)
{
    const Grid *coarser = &args->params.coarser;
    const Source parents = {coarser, args->coarser_filtered, args->coarser_light,
                            args->coarser_description, true};
    /* Odd rows are the first to meet a row of parents. */
    if (y % 2) {
        const int lower = place_of_parent(coarser, x, y, 2);
        load_planes_ahead(coarser, parents.values, 0, LIGHT_PLANES, lower);
        load_planes_ahead(coarser, parents.light, POOLED_NORMAL, 3, lower);
        load_activations_ahead(coarser, parents.description, 0, TRUST_DIFFUSE + 1, lower);
    }
    vf *log_weights = sums->head + HEAD_COARSE;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const int at = place_of_parent(coarser, x, y, i);
        const Tap tap = read_tap(args, &parents, at);
        if (CHARTS) {
            const vf chart = as_parents(load(coarser, args->coarser_charts, 0, at));
            log_weights[i] =
                chart == chart_at(args, y * args->grid.pitch + x) ? log_weights[i] : (vf)-1e9f;
        }
        log_weights[i] =
            log_weight_of(sums, &tap,
                          log_weights[i] - parent_penalty(LANE_INDEX + x, i % 2, coarser->width) -
                              parent_penalty(y, i / 2, coarser->height));
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const Tap tap = read_tap(args, &parents, place_of_parent(coarser, x, y, i));
        add_tap(sums, &tap, log_weights[i]);
    }
}

INLINE vf3 triple(const vf *values)
{
    return make3(values[0], values[1], values[2]);
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    /* Other rows of taps have been read before. */
    const int lowest = at + REACH * args->grid.pitch;
    load_planes_ahead(&args->grid, args->values, 0, LIGHT_PLANES, lowest);
    load_planes_ahead(&args->grid, args->light, POOLED_NORMAL, 3, lowest);
    load_activations_ahead(&args->grid, args->description, 0, BLOCK, lowest);
    load_activations_ahead(&args->grid, args->description, BLOCK, args->params.inputs - BLOCK, at);

    Sums sums;
    predict(args, at, sums.head);
    UNROLLED
    for (int k = 0; k < ALL_KEYS; k++)
        sums.keys[k] = sharpness_of(&sums, k) * centre->keys[k];
    sums.trust = centre->trust + args->params.neighbour_penalty;
    UNROLLED
    for (int i = 0; i < LIGHT_PLANES; i++)
        sums.values[i] = centre->values[i];
    sums.own_albedo = triple(centre->values + LIGHT_ALBEDO);
    sums.weight = 1.0f;
    if (args->params.coarser.width)
        add_parents(args, &sums, (uint)at % args->grid.pitch, (uint)at / args->grid.pitch);
    return sums;
}

INLINE bool is_tap(float dx, float dy)
{
    return dx * dx + dy * dy <= 5.0f;
}

INLINE vf *place_of(Sums *sums, float dx, float dy)
{
    /* In integers, or Intel's compiler finds the cell too late to keep the sums in registers. */
    const int cell = 5 * (int)dy + (int)dx + 12;
    return &sums->head[HEAD_FINE + cell - 1 - (cell > 4) - (cell > 12) - (cell > 20)];
}

/* A tap's log2 weight takes the place of the prediction for it. */
#define WEIGHS_FIRST (LANES > 1)
INLINE void weigh(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    if (is_tap(dx, dy))
        *place_of(sums, dx, dy) = log_weight_of(sums, tap, *place_of(sums, dx, dy) - penalty);
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    if (!WEIGHS_FIRST)
        weigh(sums, tap, dx, dy, penalty);
    if (is_tap(dx, dy))
        add_tap(sums, tap, *place_of(sums, dx, dy));
}

/* The least in 3x3 pixels. */
INLINE vf solidity_around(const Args *args, int x, int y)
{
    if (IMAGES(args).matte != MATTE_GIVEN)
        return IMAGES(args).matte == MATTE_NONE ? 1.0f : 0.0f;
    const Raw matte = raw_image(args->matte, (Format){1, 0}, &args->grid);
    vf least = 1.0f;
#pragma unroll 1
    for (int tap = 0; tap < 9; tap++)
        least = lesser(least, read_unchecked(matte, x + tap % 3 - 1, y + tap / 3 - 1, 0));
    return opacity_of(least);
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf share = reciprocal(sums->weight);
    vf3 color = scale3(triple(sums->values + LIGHT_COLOR), share);
    const vf3 albedo = scale3(triple(sums->values + LIGHT_ALBEDO), share);
    if (!FINEST) {
        store3(grid, args->filtered, LIGHT_COLOR, at, color);
        store3(grid, args->filtered, LIGHT_ALBEDO, at, albedo);
        return;
    }
    const int x = (uint)at % grid->pitch, y = (uint)at / grid->pitch;
    /* Without an albedo the only texture is alpha, which the network does not see. */
    const vf t = args->params.has_albedo
                     ? reciprocal(1.0f + power_of_two(lesser(-sums->head[HEAD_TEXTURE], 60.0f)))
                     : (vf)1.0f;
    /* Up to a stop either way: weights that shun bright samples lose light, which this returns. */
    const vf stops = sums->head[HEAD_GAIN] * reciprocal(4.0f + fabs(sums->head[HEAD_GAIN]));
    const Beauty beauty = read_beauty(args, x, y);
    /* A filtered alpha has no gain and no second blend, so both keep clear of its slopes. */
    const vf solidity = solidity_around(args, x, y);
    if (SECOND && IMAGES(args).matte != MATTE_NONE) {
        const vf3 own = load3(grid, args->values, LIGHT_COLOR, at);
        color = add_scaled3(own, sub3(color, own), solidity);
    }
    /* The network takes noisy alpha for noisy light, so the gain is for opaque parts alone. */
    const vf around = args->params.has_albedo ? (vf)1.0f : albedo.x * (1.0f / 1.04f);
    const vf opaque = solidity * opacity_of(lesser(beauty.covered, around));
    const vf3 light = textured_part(
        &beauty, scale3(color, power_of_two(args->params.gain_share * opaque * stops)), albedo,
        sums->own_albedo, t);
    if (LAST) {
        write_part(args, x, y, &beauty, light);
    } else {
        store3(grid, args->filtered, LIGHT_COLOR, at, light);
        store3(grid, args->filtered, LIGHT_ALBEDO, at, sums->own_albedo);
    }
    if (IMAGES(args).weight_scale > 0.0f) {
        const vf total = sums->weight - 1.0f +
                         (args->params.is_first ? (vf)0.0f : load(grid, args->total, 0, at));
        store(grid, args->total, 0, at, total);
        if (LAST)
            write_weight(args, x, y, total);
    }
}

#include "schedules/window.h"
