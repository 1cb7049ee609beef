/* Turns what the network predicts for 2x2 pixels into each pixel's weights for its neighbouring
 * frames, and into the gain that gives the merged light the pixel's own texture. */
#include "lib/light.h"
#include "methods/temporal/tracks.h"

typedef WeighParams Params;
#define BUFFERS(IN, OUT)                                                                           \
    OUT(weights) IN(predicted) IN(own) FOR_SLOTS(IN, track) FOR_SLOTS(IN, places)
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

INLINE vf penalty_of(const Tracked *own, const Tracked *theirs, const vf *sharpness, vf by_place)
{
    const vf change = relative_change(grey_of(own->color), grey_of(theirs->color));
    return 4.0f * square(sharpness[BY_ALBEDO]) * squared_distance3(own->albedo, theirs->albedo) +
           square(sharpness[BY_NORMAL]) * theirs->by_normal +
           64.0f * square(sharpness[BY_DEPTH]) * theirs->by_depth +
           2.0f * square(sharpness[BY_PLACE]) * by_place + square(sharpness[BY_LIGHT] * change);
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

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    global const float *const tracks[] = {FOR_SLOTS(SLOT_BUFFER, track)};
    global const float *const places[] = {FOR_SLOTS(SLOT_BUFFER, places)};
    const Tracked own = load_tracked(grid, args->own, at);
    vf predicted[PREDICTED_PLANES], weights[MAX_NEIGHBOURS];
    vf across[MAX_NEIGHBOURS], down[MAX_NEIGHBOURS];
    vf3 albedos[MAX_NEIGHBOURS];
    load_predicted(args, x, y, predicted);
    Moments sums = {1.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
    UNROLLED_IF_SCALAR
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++) {
        if (!tracks[slot])
            continue;
        load_planes_ahead(grid, places[slot], 0, PLACE_PLANES, at);
        const Tracked theirs = load_tracked(grid, tracks[slot], at);
        const vf column = load(grid, places[slot], PLACE_X, at);
        const vf dx = offset_of(column), dy = offset_of(load(grid, places[slot], PLACE_Y, at));
        const vf penalty =
            penalty_of(&own, &theirs, predicted + PREDICTED_SHARPNESS, dx * dx + dy * dy);
        const vf stops = between(2.0f * predicted[slot] - penalty, -20.0f, 6.0f);
        const vf weight =
            column > LOST ? positive_part(power_of_two(stops) - LEAST_WEIGHT) : (vf)0.0f;
        weights[slot] = weight, across[slot] = dx, down[slot] = dy, albedos[slot] = theirs.albedo;
        sums.total += weight, sums.x += weight * dx, sums.y += weight * dy;
        sums.xx += weight * dx * dx, sums.xy += weight * dx * dy, sums.yy += weight * dy * dy;
    }
    const vf ridge = power_of_two(between(2.0f * predicted[PREDICTED_RIDGE] - 2.0f, -10.0f, 10.0f));
    vf tilt_x, tilt_y, centre, total = 1.0f;
    fit_plane(&sums, LEAST_RIDGE + ridge, &tilt_x, &tilt_y, &centre);
    const vf own_share = reciprocal(centre);
    load_planes_ahead(grid, args->weights, 0, MERGE_PLANES, at);
    vf3 albedo = own.albedo;
    UNROLLED_IF_SCALAR
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++) {
        if (!tracks[slot])
            continue;
        const vf tilt = across[slot] * tilt_x + down[slot] * tilt_y;
        const vf weight = weights[slot] * positive_part(1.0f - tilt * own_share);
        store(grid, args->weights, slot, at, within_width(grid, x, weight));
        total += weight;
        albedo = add_scaled3(albedo, albedos[slot], weight);
    }
    albedo = scale3(albedo, reciprocal(total));
    const vf stops = M_LOG2E_F * (2.0f - 2.0f * predicted[PREDICTED_TEXTURE]);
    const vf t = reciprocal(1.0f + power_of_two(between(stops, -60.0f, 60.0f)));
    const vf owns[] = {own.albedo.x, own.albedo.y, own.albedo.z};
    const vf merged[] = {albedo.x, albedo.y, albedo.z};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const vf gain = textured(1.0f, merged[i] + ALBEDO_OFFSET, owns[i] + ALBEDO_OFFSET, t);
        store(grid, args->weights, MERGE_GAIN + i, at, within_width(grid, x, gain));
    }
}

#include "schedules/point.h"
