/* The steps that meter the local exposure, in blocks of 16x16 pixels. */
#include "ref/images.h"

enum { SOURCE, TARGET };
enum { SIDE = 16 };

static double level_at(const Call *frame, Pixel pixel)
{
    const MeterParams *params = PARAMS_OF(frame, MeterParams);
    Reader reader = {frame, pixel, false};
    double level = 0;
    for (int channel = 0; channel < 3; channel++)
        level +=
            clamped(repaired(&reader, SOURCE, params->color, channel) * params->exposure, 0, 1e18);
    return level / 3;
}

/* Gives the sum of the others. */
static double take_largest(double *values, int count, double *largest)
{
    double *top = values, others = 0;
    for (double *value = values; value < values + count; value++)
        top = *value > *top ? value : top;
    for (const double *value = values; value < values + count; value++)
        others += value == top ? 0 : *value;
    *largest = *top;
    return others;
}

void twin_meter_columns(const Call *call, Pixel place)
{
    const Call frame = on_grid(call, PARAMS_OF(call, MeterParams)->source);
    double levels[SIDE] = {0}, contrast = 0, most;
    for (int row = 0; row < SIDE && place.y * SIDE + row < frame.grid.height; row++) {
        levels[row] = level_at(&frame, (Pixel){place.x, place.y * SIDE + row});
        if (row >= 8)
            contrast +=
                fabs(levels[row] - levels[row - 8]) / (levels[row] + levels[row - 8] + 1e-30);
    }
    const double rest = take_largest(levels, SIDE, &most);
    expect_plane(call, TARGET, COLUMN_MOST, place, exactly(most));
    expect_plane(call, TARGET, COLUMN_REST, place, exactly(rest));
    expect_plane(call, TARGET, COLUMN_CONTRAST, place, (Estimate){contrast, 8 * ROUNDING});
}

void twin_meter_blocks(const Call *call, Pixel block)
{
    const MeterParams *params = PARAMS_OF(call, MeterParams);
    const Call columns = on_grid(call, params->source);
    double tops[SIDE] = {0}, rest = 0, contrast = 0, pixels = 0, most;
    for (int i = 0; i < SIDE && block.x * SIDE + i < columns.grid.width; i++) {
        const Pixel column = {block.x * SIDE + i, block.y};
        tops[i] = plane_at(&columns, SOURCE, COLUMN_MOST, column);
        rest += plane_at(&columns, SOURCE, COLUMN_REST, column);
        contrast += plane_at(&columns, SOURCE, COLUMN_CONTRAST, column) / 128;
        pixels += fmin(SIDE, params->height - block.y * SIDE);
    }
    rest += take_largest(tops, SIDE, &most);
    const double mean = (rest > 0 ? fmin(rest + most, 2 * rest) : most) / pixels;
    const double weight = mean > 0 ? fmin(16 * contrast, 1) + 1e-3 : 0;
    expect_plane(call, TARGET, METERED_WEIGHT, block, exactly(weight));
    expect_plane(call, TARGET, METERED_STOPS, block,
                 (Estimate){weight * log2(mean + 1e-30), 4 * ROUNDING * weight});
}

void twin_meter_corners(const Call *call, Pixel corner)
{
    static const double TENT[] = {1, 2, 3, 3, 2, 1};
    const Call blocks = on_grid(call, PARAMS_OF(call, MeterParams)->source);
    double stops = 0, magnitude = 0, weight = 0;
    for (int i = 0; i < 36; i++) {
        const Pixel block = {corner.x - 3 + i % 6, corner.y - 3 + i / 6};
        if (!is_inside(&blocks, block))
            continue;
        const double share = TENT[i % 6] * TENT[i / 6];
        const double own = share * plane_at(&blocks, SOURCE, METERED_STOPS, block);
        stops += own;
        magnitude += fabs(own);
        weight += share * plane_at(&blocks, SOURCE, METERED_WEIGHT, block);
    }
    expect_plane(call, TARGET, 0, corner,
                 weight > 0 ? (Estimate){stops / weight, ROUNDING * magnitude / weight}
                            : exactly(0));
}
