/* The steps between embedding and blending. A pixel's four children count in rows. */
#include "ref/network.h"

enum { SOURCE, TARGET, COARSER = 3 };

static Pixel child_of(Pixel pixel, int child)
{
    return (Pixel){2 * pixel.x + child % 2, 2 * pixel.y + child / 2};
}

/* Where a side is odd, the last child stands in for the missing one. */
static Pixel nearest_child(const Call *finer, Pixel pixel, int child)
{
    const Pixel at = child_of(pixel, child);
    return (Pixel){at.x - (at.x == finer->grid.width), at.y - (at.y == finer->grid.height)};
}

static Estimate added_to(double base, Estimate change)
{
    return (Estimate){base + change.value, ROUNDING * fabs(base) + change.doubt};
}

/* `spread` is added to the doubt of each input plane. */
static void convolve(const Call *call, Pixel pixel, const double *spread)
{
    const int width = call->weights->inputs;
    Estimate inputs[9 * WIDEST], *next = inputs;
    for (int tap = 0; tap < 9; tap++, next += width)
        gather(call, SOURCE, (Pixel){pixel.x + tap % 3 - 1, pixel.y + tap / 3 - 1}, next);
    for (int i = 0; i < 9 * width; i++)
        inputs[i].doubt += spread[i % width];
    for (int plane = 0; plane < width; plane++) {
        Estimate change = output_of(call, plane, inputs);
        change.value *= change.value < 0 ? 0.1 : 1;
        expect_bordered(call, TARGET, plane, pixel,
                        added_to(plane_at(call, SOURCE, plane, pixel), change));
    }
}

void twin_convolve(const Call *call, Pixel pixel)
{
    static const double NONE[WIDEST];
    convolve(call, pixel, NONE);
}

/* Winograd's transforms mix 6x6 pixels, so the largest of those sets the rounding of all. */
void twin_convolve_tiles(const Call *call, Pixel pixel)
{
    double spread[WIDEST] = {0};
    Estimate inputs[WIDEST];
    for (int i = 0; i < 36; i++) {
        gather(call, SOURCE, (Pixel){pixel.x / 4 * 4 + i % 6 - 1, pixel.y / 4 * 4 + i / 6 - 1},
               inputs);
        for (int plane = 0; plane < call->weights->inputs; plane++)
            spread[plane] = fmax(spread[plane], ROUNDING * fabs(inputs[plane].value));
    }
    convolve(call, pixel, spread);
}

void twin_descend(const Call *call, Pixel pixel)
{
    const Call finer = on_grid(call, PARAMS_OF(call, LayerParams)->finer);
    Estimate inputs[4 * WIDEST], *next = inputs;
    for (int child = 0; child < 4; child++, next += call->weights->inputs)
        gather(&finer, SOURCE, nearest_child(&finer, pixel, child), next);
    for (int plane = 0; plane < call->weights->outputs; plane++)
        expect_bordered(call, TARGET, plane, pixel, output_of(call, plane, inputs));
}

/* A layer that works in place has no source. */
static int source_of(const Call *call)
{
    return call->step->tensors[SOURCE] == NO_TENSOR ? TARGET : SOURCE;
}

void twin_ascend(const Call *call, Pixel pixel)
{
    const Call finer = on_grid(call, PARAMS_OF(call, LayerParams)->finer);
    const int planes = call->weights->outputs / 4;
    Estimate inputs[WIDEST];
    gather(call, COARSER, pixel, inputs);
    for (int child = 0; child < 4; child++) {
        const Pixel at = child_of(pixel, child);
        for (int plane = 0; plane < planes && is_inside(&finer, at); plane++)
            expect_bordered(&finer, TARGET, plane, at,
                            added_to(plane_at(&finer, source_of(call), plane, at),
                                     output_of(call, child * planes + plane, inputs)));
    }
}

void twin_pool(const Call *call, Pixel pixel)
{
    enum { DESCRIPTION, FINER_LIGHT, LIGHT, FINER_CHARTS = 4 };
    const Call finer = on_grid(call, PARAMS_OF(call, LayerParams)->finer);
    Estimate inputs[WIDEST], logs[4], weights[4];
    gather(call, DESCRIPTION, pixel, inputs);
    double most = -INFINITY;
    for (int child = 0; child < 4; child++) {
        logs[child] = output_of(call, child, inputs);
        if (has_charts(call) &&
            plane_at(&finer, FINER_CHARTS, 0, nearest_child(&finer, pixel, child)) !=
                chart_of(call, pixel))
            logs[child] = exactly(-1e4);
        most = fmax(most, logs[child].value);
    }
    for (int child = 0; child < 4; child++)
        weights[child] = weight_from_log(added_to(-most, logs[child]));
    for (int plane = 0; plane < POOLED_PLANES; plane++) {
        double values[4];
        for (int child = 0; child < 4; child++)
            values[child] =
                plane_at(&finer, FINER_LIGHT, plane, nearest_child(&finer, pixel, child));
        expect_plane(call, LIGHT, plane, pixel, weighted_mean(weights, values, 4));
    }
}

void twin_observe(const Call *call, Pixel pixel)
{
    enum { LIGHT = 3, DIFFUSE_LIGHT, POOLED };
    const ObserveParams *params = PARAMS_OF(call, ObserveParams);
    const double exposure = plane_at(call, POOLED, POOLED_EXPOSURE, pixel);
    Estimate features[16] = {[12] = {1, 2 * ROUNDING}};
    for (int i = 0; i < 3; i++) {
        const double rest = exposure * plane_at(call, LIGHT, LIGHT_COLOR + i, pixel);
        const double diffuse =
            params->is_split ? exposure * plane_at(call, DIFFUSE_LIGHT, LIGHT_COLOR + i, pixel) : 0;
        const double doubt = ROUNDING * (fabs(rest) + fabs(diffuse));
        const double albedo =
            params->has_albedo ? fmax(plane_at(call, LIGHT, LIGHT_ALBEDO + i, pixel), 0.04) : 1.04;
        features[i] = seen_light((Estimate){rest + diffuse, doubt}, 0.5);
        features[3 + i] = seen_light((Estimate){rest + diffuse, doubt}, albedo);
        features[6 + i] = exactly(sqrt(albedo));
        features[9 + i] = exactly(plane_at(call, POOLED, POOLED_NORMAL + i, pixel));
        features[12].value -= squared(features[9 + i].value);
        if (params->is_split)
            features[13 + i] =
                seen_light((Estimate){diffuse, ROUNDING * fabs(diffuse)},
                           fmax(plane_at(call, DIFFUSE_LIGHT, LIGHT_ALBEDO + i, pixel), 0.04));
    }
    for (int plane = 0; plane < call->weights->outputs; plane++)
        expect_bordered(call, TARGET, plane, pixel,
                        added_to(plane_at(call, source_of(call), plane, pixel),
                                 output_of(call, plane, features)));
}
