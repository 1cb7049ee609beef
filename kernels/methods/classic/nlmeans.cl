/* Non-local means, after Buades, Coll and Morel: pixels are compared by the patches that reach
 * PATCH pixels around them. ROWS pixels of a column share the distances of their patches' rows. */
#include "methods/classic/pass.h"

enum { PATCH_SIDE = 2 * PATCH + 1, PATCH_ROWS = ROWS + 2 * PATCH };

typedef struct Centre {
    WeightedSum sum;
    vf allowance; /* the distance that noise alone makes */
    vf sharpness;
} Centre;

/* Pairs of pixels count only if both lie in the image: `columns` is 1 for those, across. */
INLINE void add_offset(const Args *args, Centre *centres, int x, int top, int dx, int dy,
                       const vf *columns, vf column_share)
{
    vf distances[PATCH_ROWS];
    float counts[PATCH_ROWS];
#pragma unroll
    for (int row = 0; row < PATCH_ROWS; row++) {
        const int y = top + row - PATCH;
        const int own = place_at(args, x - PATCH, y),
                  other = place_at(args, x - PATCH + dx, y + dy);
        vf distance = 0.0f;
#pragma unroll
        for (int i = 0; i < PATCH_SIDE; i++)
            distance += columns[i] *
                        squared_distance3(load_mean(args, own + i), load_mean(args, other + i));
        counts[row] = within_rows(args, y) * within_rows(args, y + dy);
        distances[row] = counts[row] * distance;
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        vf distance = 0.0f;
        float count = 1e-9f;
#pragma unroll
        for (int i = 0; i < PATCH_SIDE; i++) {
            distance += distances[row + i];
            count += counts[row + i];
        }
        Centre *centre = &centres[row];
        const vf excess =
            positive_part(distance * column_share * (1.0f / count) - centre->allowance);
        add_neighbour(args, &centre->sum, place_at(args, x, top + row),
                      place_at(args, x + dx, top + row + dy),
                      counts[row + PATCH] * columns[PATCH] *
                          power_of_two(-centre->sharpness * excess));
    }
}

INLINE void process(const Args *args, int x, int top)
{
    const int reach = args->params.reach;
    Centre centres[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const int at = place_at(args, x, top + row);
        const vf level = load_noise_level(args, at);
        /* The pixel meets itself in the loop; lanes beyond the image never do. */
        centres[row].sum =
            start_sum(load_light(args, args->light, at), 1.0f - within_columns(args, x));
        centres[row].allowance = 2.0f * power_of_two(level);
        centres[row].sharpness = gaussian_sharpness(tolerance_at(args, level));
    }
#pragma unroll 1
    for (int dx = -reach; dx <= reach; dx++) {
        vf columns[PATCH_SIDE], count = 1e-9f;
#pragma unroll
        for (int i = 0; i < PATCH_SIDE; i++) {
            columns[i] =
                within_columns(args, x + i - PATCH) * within_columns(args, x + i - PATCH + dx);
            count += 3.0f * columns[i];
        }
        const vf column_share = reciprocal(count);
#pragma unroll 1
        for (int dy = -reach; dy <= reach; dy++)
            add_offset(args, centres, x, top, dx, dy, columns, column_share);
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (top + row < args->grid.height)
            store_smoothed(args, &centres[row].sum, centres[row].sum.weight - 1.0f,
                           (top + row) * args->grid.pitch + x);
}

#include "schedules/point.h"
