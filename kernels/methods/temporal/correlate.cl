/* The first layer of the network that weighs neighbouring frames: a linear mix of how each frame
 * differs from the frame's own in 2x2 pixels, and of what all frames show there together. */
#include "methods/temporal/pairs.h"
#include "net/layer.h"

typedef WeighParams Params;
#define BUFFERS(IN, OUT) OUT(target) IN(weights) FRAME_BUFFERS(IN)
#include "lib/args.h"

enum { CHILDREN = 4, BLOCK_FLOATS = (FEATURE_COUNT + 1) * BLOCK };

#ifdef BAKED_WEIGHTS
#define BLOCKS(args) (BAKED_COUNT / BLOCK_FLOATS)
#else
#define BLOCKS(args) (args)->params.blocks
#endif

/* Unrolled, the mix would not fit a CPU's cache of instructions. */
#if LANES == 1
#define OVER_BLOCKS UNROLLED_IF_BAKED
#define OVER_FEATURES UNROLLED
#else
#define OVER_BLOCKS _Pragma("unroll 1")
#define OVER_FEATURES _Pragma("unroll 2")
#endif

/* Values of the finer level come in four parts: two vectors side by side, in each of two rows. With
 * one lane those are the children. Until they are averaged, they need not be taken apart. */
typedef struct Sums {
    vf count[CHILDREN], grey[CHILDREN], albedo[CHILDREN], travel[CHILDREN]; /* of found pixels */
    vf by_albedo[2], by_normal[2], by_place[2];                             /* of both rows */
    vf red[2], blue[2], change[2]; /* of the earlier frames, and of the later ones */
    vf square_change;
    vi is_found[CHILDREN]; /* in the latest slot */
} Sums;

/* Where a side is odd, the last child counts twice. */
INLINE int row_of(const Args *args, int y, int part)
{
    return min(2 * y + part / 2, args->params.other.height - 1);
}

INLINE int column_of(int x, int part)
{
    return 2 * x + part % 2 * LANES;
}

/* Turns two vectors side by side into the left and the right children. */
INLINE void take_apart(const Args *args, int x, const vf *both, vf *children)
{
#if LANES == 1
    const vf even = both[0], odd = both[1];
#else
    const vf even = (vf)(both[0].even, both[1].even), odd = (vf)(both[0].odd, both[1].odd);
#endif
    children[0] = even;
    children[1] = 2 * (LANE_INDEX + x) + 1 < args->params.other.width ? odd : even;
}

/* The children's mean, from the sums of both rows. */
INLINE vf pooled(const Args *args, int x, const vf *both)
{
    vf columns[2];
    take_apart(args, x, both, columns);
    return 0.25f * (columns[0] + columns[1]);
}

INLINE vf tone_of(vf light)
{
    return M_LN2_F * binary_log(light + DARKEST_TRACKED);
}

INLINE vf mean_of(const vf *children)
{
    return 0.25f * (children[0] + children[1] + children[2] + children[3]);
}

INLINE vf slope_across(const vf *children)
{
    return 0.5f * (children[1] - children[0] + children[3] - children[2]);
}

INLINE vf slope_down(const vf *children)
{
    return 0.5f * (children[2] - children[0] + children[3] - children[1]);
}

INLINE vf length_of(vf x, vf y)
{
    return square_root(x * x + y * y);
}

INLINE vf where_found(vi is_found, vf value)
{
    return is_found ? value : (vf)0.0f;
}

/* Gives the slot's features, and adds its frame to the sums. Where the frame lacks a pixel, that
 * pixel stands in for its pair. */
INLINE void compare_frame(const Args *args, const Frame *frame, int slot, int x, int y,
                          const Surface *own, vf3 own_tone, Sums *sums, vf *features)
{
    const Grid *finer = &args->params.other;
    const int *origin = args->params.origin;
    enum { RED, GREEN, BLUE, FOUND, BY_GUIDES, RELATIVE, POOLED };
    vf rows[POOLED][2] = {{(vf)0.0f}};
    UNROLLED_IF_SCALAR
    for (int part = 0; part < CHILDREN; part++) {
        const int column = column_of(x, part), row = row_of(args, y, part), side = part % 2;
        const Place place = load_place(finer, frame->track, column, row);
        const Passes passes = gather_passes(finer, frame, index_of(finer, origin, place));
        const Surface theirs = surface_of(&args->params, &passes);
        const vi is_found = sums->is_found[part] =
            is_found_in(slot, sums->is_found[part], place, &own[part], &theirs);
        const Distances by = distances_between(&own[part], &theirs, place);
        rows[RED][side] += is_found ? theirs.color.x : own[part].color.x;
        rows[GREEN][side] += is_found ? theirs.color.y : own[part].color.y;
        rows[BLUE][side] += is_found ? theirs.color.z : own[part].color.z;
        rows[FOUND][side] += where_found(is_found, 1.0f);
        rows[BY_GUIDES][side] +=
            where_found(is_found, by.albedo + 0.25f * by.normal + 4.0f * by.depth);
        rows[RELATIVE][side] += where_found(is_found, fabs(by.light));
        sums->by_albedo[side] += where_found(is_found, by.albedo);
        sums->by_normal[side] += where_found(is_found, by.normal);
        sums->by_place[side] += where_found(is_found, by.place);
        sums->count[part] += where_found(is_found, 1.0f);
        sums->grey[part] += where_found(is_found, grey_of(theirs.color));
        sums->albedo[part] += where_found(is_found, grey_of(theirs.albedo));
        const vf travel = length_of(place.x - convert_vf(LANE_INDEX + (origin[0] + column)),
                                    place.y - (float)(origin[1] + row));
        sums->travel[part] +=
            where_found(is_found, travel * (1.0f / (float)(1 + slot % LARGEST_RADIUS)));
    }
    const vf3 color = make3(pooled(args, x, rows[RED]), pooled(args, x, rows[GREEN]),
                            pooled(args, x, rows[BLUE]));
    const vf3 changes = sub3(EACH(tone_of, color), own_tone);
    const int later = slot / LARGEST_RADIUS;
    features[0] = grey_of(changes);
    features[1] = pooled(args, x, rows[FOUND]);
    features[2] = 2.0f * square_root(pooled(args, x, rows[BY_GUIDES]));
    features[3] = 2.0f * pooled(args, x, rows[RELATIVE]);
    sums->red[later] += changes.x - changes.y, sums->blue[later] += changes.z - changes.y;
    sums->change[later] += features[0], sums->square_change += square(features[0]);
}

/* Of each child, over the frames that have it. */
INLINE void average(const Args *args, int x, const Sums *sums, const vf *parts, vf *children)
{
    UNROLLED
    for (int part = 0; part < CHILDREN; part += 2) {
        const vf both[] = {parts[part] / sums->count[part],
                           parts[part + 1] / sums->count[part + 1]};
        take_apart(args, x, both, children + part);
    }
}

INLINE vf squashed(vf value)
{
    return 2.0f * value * reciprocal(fabs(value) + 0.5f);
}

INLINE void describe_all(const Args *args, int x, const Sums *sums, vf own_grey, vf *features)
{
    vf grey[CHILDREN], albedo[CHILDREN], travel[CHILDREN];
    average(args, x, sums, sums->grey, grey);
    average(args, x, sums, sums->albedo, albedo);
    average(args, x, sums, sums->travel, travel);
    const vf tones[] = {tone_of(grey[0]), tone_of(grey[1]), tone_of(grey[2]), tone_of(grey[3])};
    const vf tone = tone_of(mean_of(grey)), across = slope_across(tones), down = slope_down(tones);
    /* Where the light slides, its change in time follows its slope. */
    const vf trend = sums->change[1] - sums->change[0];
    features[0] = 0.5f * tone + 1.0f;
    features[1] = 0.5f * sums->red[0], features[2] = 0.5f * sums->blue[0];
    features[3] = 0.5f * sums->red[1], features[4] = 0.5f * sums->blue[1];
    features[5] = square_root(0.5f * sums->square_change);
    features[6] = square_root(0.5f * pooled(args, x, sums->by_albedo));
    features[7] = square_root(0.5f * pooled(args, x, sums->by_normal));
    features[8] = square_root(0.5f * pooled(args, x, sums->by_place));
    features[9] = square_root(mean_of(albedo));
    features[10] = 4.0f * length_of(slope_across(albedo), slope_down(albedo));
    features[11] = length_of(across, down);
    features[12] = squashed(across * trend), features[13] = squashed(down * trend);
    features[14] = 0.5f * M_LN2_F * binary_log(1.0f + mean_of(travel));
    features[15] = 2.0f * (tone - tone_of(own_grey));
}

INLINE void find_features(const Args *args, int x, int y, vf *features)
{
    const Grid *finer = &args->params.other;
    const Frame frame = OWN_FRAME, frames[] = {FOR_SLOTS(SLOT_FRAME, )};
    Surface own[CHILDREN];
    Sums sums = {.square_change = 0.0f};
    UNROLLED
    for (int part = 0; part < CHILDREN; part++) {
        const vi pixels = own_index(finer, column_of(x, part), row_of(args, y, part));
        const Passes passes = gather_passes(finer, &frame, pixels);
        own[part] = surface_of(&args->params, &passes);
        sums.count[part] = 1.0f;
        sums.grey[part] = grey_of(own[part].color);
        sums.albedo[part] = grey_of(own[part].albedo);
    }
    const vf3 left = add3(own[0].color, own[2].color), right = add3(own[1].color, own[3].color);
    const vf rows[3][2] = {{left.x, right.x}, {left.y, right.y}, {left.z, right.z}};
    const vf3 color =
        make3(pooled(args, x, rows[0]), pooled(args, x, rows[1]), pooled(args, x, rows[2]));
    const vf3 tone = EACH(tone_of, color);
    UNROLLED_IF_SCALAR
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++, features += SLOT_FEATURES) {
        features[0] = features[1] = features[2] = features[3] = 0.0f;
        if (frames[slot].track)
            compare_frame(args, &frames[slot], slot, x, y, own, tone, &sums, features);
    }
    describe_all(args, x, &sums, grey_of(color), features);
}

INLINE void process(const Args *args, int x, int y)
{
    vf features[FEATURE_COUNT];
    find_features(args, x, y, features);
    OVER_BLOCKS
    for (int block = 0; block < BLOCKS(args); block++) {
        const Weights weights = WEIGHTS_OF(args) + block * BLOCK_FLOATS;
        vf sums[BLOCK];
        start_sums(sums, BLOCK, weights);
        OVER_FEATURES
        for (int i = 0; i < FEATURE_COUNT; i++)
            accumulate(sums, BLOCK, features[i], weights + (i + 1) * BLOCK);
        store_block(&args->grid, args->target, block, x, y * args->grid.pitch + x, sums);
    }
}

#include "schedules/point.h"
