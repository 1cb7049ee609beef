/* Turns what the network predicts for 2x2 pixels into each pixel's weights for its neighbouring
 * frames, and into the gain that gives the merged light the pixel's own texture. It merges the
 * passes that it has read for that. `weights` is absent unless merge.cl has others to merge. */
#include "lib/light.h"
#include "methods/temporal/mean.h"
#include "methods/temporal/pairs.h"
#include "net/activations.h"

typedef WeighParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    OUT(weights) IN(predicted) FRAME_BUFFERS(IN) OUT(merged_color) OUT(merged_albedo)              \
    OUT(merged_normal)
// clang-format on
#include "lib/args.h"

/* In square pixels. The ridge keeps the fit from following offsets that hardly differ. */
#define LEAST_RIDGE 0.005f

/* Taken off each weight, so that a frame that is rejected leaves no trace at all. */
#define LEAST_WEIGHT 0x1p-14f

/* Weighted sums of the offsets' powers. The frame's own pixel has weight 1 and no offset. */
typedef struct Moments {
    vf total, x, y, xx, xy, yy;
} Moments;

INLINE void load_predicted(const Args *args, int x, int y, vf *predicted)
{
    const Grid *grid = &args->params.other;
    load_activations_ahead(grid, args->predicted, 0, PREDICTED_PLANES, y / 2 * grid->pitch + x / 2);
    UNROLLED
    for (int block = 0; block < PREDICTED_PLANES / BLOCK; block++)
        load_block(grid, args->predicted, block, y / 2 * grid->pitch + x / 2,
                   predicted + block * BLOCK);
    UNROLLED
    for (int i = 0; i < PREDICTED_PLANES; i++)
        predicted[i] = permute(predicted[i], LANE_INDEX / 2);
}

INLINE vf penalty_of(Distances by, const vf *sharpness)
{
    return 4.0f * square(sharpness[BY_ALBEDO]) * by.albedo +
           square(sharpness[BY_NORMAL]) * by.normal +
           64.0f * square(sharpness[BY_DEPTH]) * by.depth +
           2.0f * square(sharpness[BY_PLACE]) * by.place + square(sharpness[BY_LIGHT] * by.light);
}

/* The nearest pixels lie beside their places, and their mean would shift edges. A plane that is
 * fitted to them and read at no offset does not. That is a weighted mean too, in which a pixel's
 * weight is multiplied by `centre` less the dot product of this vector and its offset. */
INLINE void fit_plane(const Moments *sums, vf ridge, vf *tilt_x, vf *tilt_y, vf *centre)
{
    const vf share = reciprocal(sums->total), x = share * sums->x, y = share * sums->y;
    const vf xx = share * sums->xx - x * x + ridge, yy = share * sums->yy - y * y + ridge;
    const vf xy = share * sums->xy - x * y, inverse = reciprocal(xx * yy - xy * xy);
    *tilt_x = inverse * (yy * x - xy * y);
    *tilt_y = inverse * (xx * y - xy * x);
    *centre = 1.0f + x * *tilt_x + y * *tilt_y;
}

/* What a pixel is paired with in one slot. */
typedef struct Neighbour {
    Place place;
    Passes passes;
    vf weight;
} Neighbour;

/* Begins a loop over the slots that hold a frame. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator */
#define FOR_FRAMES(frames, slot)                                                                   \
    UNROLLED_IF_SCALAR for (int slot = 0; slot < MAX_NEIGHBOURS; slot++) if (frames[slot].track)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE Passes gather_at(const Args *args, const Frame *frame, Place place)
{
    return gather_passes(&args->grid, frame, index_of(&args->grid, args->params.origin, place));
}

INLINE void find_weights(const Args *args, const Frame *frames, int x, int y, const Surface *own,
                         const vf *predicted, Neighbour *neighbours)
{
    FOR_FRAMES (frames, slot)
        neighbours[slot].place = load_place(&args->grid, frames[slot].track, x, y);
    /* A GPU should have all loads in flight at once. A CPU can hold only a few, and does best with
     * arithmetic between them. */
    if (LANES == 1)
        FOR_FRAMES (frames, slot)
            neighbours[slot].passes = gather_at(args, &frames[slot], neighbours[slot].place);
    Moments sums = {1.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
    vi is_found = 0;
    FOR_FRAMES (frames, slot) {
        const Place place = neighbours[slot].place;
        if (LANES > 1)
            neighbours[slot].passes = gather_at(args, &frames[slot], place);
        const Surface theirs = surface_of(&args->params, &neighbours[slot].passes);
        is_found = is_found_in(slot, is_found, place, own, &theirs);
        const vf penalty =
            penalty_of(distances_between(own, &theirs, place), predicted + PREDICTED_SHARPNESS);
        const vf stops = between(2.0f * predicted[slot] - penalty, -20.0f, 6.0f);
        const vf weight = is_found ? positive_part(power_of_two(stops) - LEAST_WEIGHT) : (vf)0.0f;
        const vf dx = offset_of(place.x), dy = offset_of(place.y);
        neighbours[slot].weight = weight;
        sums.total += weight, sums.x += weight * dx, sums.y += weight * dy;
        sums.xx += weight * dx * dx, sums.xy += weight * dx * dy, sums.yy += weight * dy * dy;
    }
    const vf ridge = power_of_two(between(2.0f * predicted[PREDICTED_RIDGE] - 2.0f, -10.0f, 10.0f));
    vf tilt_x, tilt_y, centre;
    fit_plane(&sums, LEAST_RIDGE + ridge, &tilt_x, &tilt_y, &centre);
    const vf own_share = reciprocal(centre);
    FOR_FRAMES (frames, slot) {
        const Place place = neighbours[slot].place;
        const vf tilt = offset_of(place.x) * tilt_x + offset_of(place.y) * tilt_y;
        neighbours[slot].weight *= positive_part(1.0f - tilt * own_share);
    }
}

INLINE vf3 gain_of(vf3 own_albedo, vf3 merged_albedo, vf predicted)
{
    const vf stops = M_LOG2E_F * (2.0f - 2.0f * predicted);
    const vf t = reciprocal(1.0f + power_of_two(between(stops, -60.0f, 60.0f)));
    const vf3 own = add3(own_albedo, all3(ALBEDO_OFFSET));
    const vf3 merged = add3(merged_albedo, all3(ALBEDO_OFFSET));
    return make3(textured(1.0f, merged.x, own.x, t), textured(1.0f, merged.y, own.y, t),
                 textured(1.0f, merged.z, own.z, t));
}

INLINE void store_weights(const Args *args, const Frame *frames, int x, int y,
                          const Neighbour *neighbours, vf3 gain)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    load_planes_ahead(grid, args->weights, 0, MERGE_PLANES, at);
    FOR_FRAMES (frames, slot)
        store(grid, args->weights, slot, at, neighbours[slot].weight);
    store3(grid, args->weights, MERGE_GAIN, at, gain);
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Frame frame = OWN_FRAME, frames[] = {FOR_SLOTS(SLOT_FRAME, )};
    const Passes passes = gather_passes(grid, &frame, own_index(grid, x, y));
    vf predicted[PREDICTED_PLANES];
    Neighbour neighbours[MAX_NEIGHBOURS];
    load_predicted(args, x, y, predicted);
    const Surface own = surface_of(&args->params, &passes);
    find_weights(args, frames, x, y, &own, predicted, neighbours);
    Mean color = begin_mean(passes.color), albedo = begin_mean(passes.albedo),
         normal = begin_mean(passes.normal);
    vf3 limited_sum = own.albedo;
    vf total = 1.0f;
    FOR_FRAMES (frames, slot) {
        const Passes *theirs = &neighbours[slot].passes;
        const vf weight = neighbours[slot].weight;
        add_to_mean(&color, theirs->color.value, weight, false);
        add_to_mean(&albedo, theirs->albedo.value, weight, false);
        add_to_mean(&normal, theirs->normal.value, weight, false);
        limited_sum = add_scaled3(limited_sum, limited_albedo(theirs), weight);
        total += weight;
    }
    const vf3 gain =
        gain_of(own.albedo, scale3(limited_sum, reciprocal(total)), predicted[PREDICTED_TEXTURE]);
    write_mean(grid, args->merged_color, FORMAT_OF(COLOR_FORMAT).channels, x, y, &color, gain,
               false);
    write_mean(grid, args->merged_albedo, FORMAT_OF(ALBEDO_FORMAT).channels, x, y, &albedo, gain,
               false);
    write_mean(grid, args->merged_normal, FORMAT_OF(NORMAL_FORMAT).channels, x, y, &normal,
               all3(1.0f), false);
    if (args->weights)
        store_weights(args, frames, x, y, neighbours, gain);
}

#include "schedules/point.h"
