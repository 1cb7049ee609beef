/* Twins of the steps that estimate motion. */
#include "ref/images.h"
#include "ref/temporal.h"
#include "ref/window.h"

#include <methods/flow/params.h>

static double clamped_at(const Call *call, int argument, int plane, int x, int y)
{
    return plane_at(call, argument, plane, beside(call, (Pixel){0, 0}, x, y));
}

static double interpolated(const Call *call, int argument, int plane, double x, double y)
{
    const int left = (int)floor(x), top = (int)floor(y);
    double sum = 0;
    for (int row = top; row <= top + 1; row++)
        for (int column = left; column <= left + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   clamped_at(call, argument, plane, column, row);
    return sum;
}

static Vector flow_of(const Call *call, int argument, Pixel pixel)
{
    const FlowParams *params = PARAMS_OF(call, FlowParams);
    const Call source = on_grid(call, params->source);
    const double share = params->source_share;
    const double x = (pixel.x + 0.5) * share - 0.5, y = (pixel.y + 0.5) * share - 0.5;
    return (Vector){interpolated(&source, argument, 0, x, y) / share,
                    interpolated(&source, argument, 1, x, y) / share, 0};
}

static double feature_of(const Call *frame, Pixel pixel, int plane)
{
    enum { COLOR, ALBEDO, NORMAL };
    const FlowParams *params = PARAMS_OF(frame, FlowParams);
    Reader reader = {frame, pixel, false};
    if (plane >= 2) {
        const double stored = repaired(&reader, NORMAL, params->normal, plane - 2);
        return 0.7 * clamped(stored * params->normal_scale + params->normal_offset, -1, 1);
    }
    double grey = 0;
    for (int channel = 0; channel < 3; channel++)
        grey +=
            repaired(&reader, plane, plane == COLOR ? params->color : params->albedo, channel) / 3;
    return plane == ALBEDO ? 3 * sqrt(clamped(grey, 0, 1))
                           : params->tone_scale * log1p(8 * fmax(grey * params->exposure, 0));
}

void twin_features(const Call *call, Pixel pixel)
{
    enum { LEVEL = 3 };
    for (int plane = 0; plane < MATCHED_PLANES; plane++)
        expect_plane(call, LEVEL, plane, pixel,
                     (Estimate){feature_of(call, pixel, plane), 5 * ROUNDING});
}

void twin_reduce(const Call *call, Pixel pixel)
{
    enum { FINER, LEVEL };
    static const double WEIGHTS[] = {1, 3, 3, 1};
    const Call source = on_grid(call, PARAMS_OF(call, FlowParams)->source);
    for (int plane = 0; plane < MATCHED_PLANES; plane++) {
        double sum = 0;
        for (int tap = 0; tap < 16; tap++) {
            const Pixel at =
                beside(&source, (Pixel){2 * pixel.x, 2 * pixel.y}, tap % 4 - 1, tap / 4 - 1);
            sum += WEIGHTS[tap % 4] * WEIGHTS[tap / 4] / 64 * plane_at(&source, FINER, plane, at);
        }
        expect_plane(call, LEVEL, plane, pixel, (Estimate){sum, 5 * ROUNDING});
    }
}

void twin_match(const Call *call, Pixel pixel)
{
    enum { LATER, EARLIER, FLOW, TERMS };
    const int x = pixel.x, y = pixel.y;
    const Vector flow = call->step->tensors[FLOW] ? flow_of(call, FLOW, pixel) : (Vector){0};
    const double across = clamped(x + flow.x, 0, call->grid.width - 1);
    const double down = clamped(y + flow.y, 0, call->grid.height - 1);
    /* Each feature says that its slope times the flow is its `goal`. */
    double terms[TERM_PLANES] = {0}, size = 0.003;
    for (int plane = 0; plane < MATCHED_PLANES; plane++) {
        const Vector slope = {
            (clamped_at(call, LATER, plane, x + 1, y) - clamped_at(call, LATER, plane, x - 1, y)) /
                2,
            (clamped_at(call, LATER, plane, x, y + 1) - clamped_at(call, LATER, plane, x, y - 1)) /
                2,
            0};
        const double error =
            plane_at(call, LATER, plane, pixel) - interpolated(call, EARLIER, plane, across, down);
        const double goal = dot(slope, flow) + error;
        const double own[] = {squared(slope.x), slope.x * slope.y, squared(slope.y), slope.x * goal,
                              slope.y * goal};
        for (int i = 0; i < TERM_PLANES; i++)
            terms[i] += own[i];
        size += dot(slope, slope) + squared(error);
    }
    const double inside = fmax(1 - fabs(x + flow.x - across) - fabs(y + flow.y - down), 0);
    const double held[] = {1, 0, 1, flow.x, flow.y};
    for (int i = 0; i < TERM_PLANES; i++)
        expect_plane(call, TERMS, i, pixel,
                     (Estimate){inside * terms[i] / size + 0.08 * held[i],
                                ROUNDING * (x + y + 50) * (1 + length_of(flow))});
}

void twin_solve(const Call *call, Pixel pixel)
{
    enum { TERMS, FLOW };
    Window window;
    window_around(call, pixel, &window);
    for (Neighbour *tap = window.taps; tap < window.taps + window.count; tap++)
        tap->weight = exactly(exp2(-(squared(tap->dx) + squared(tap->dy)) / 8));
    double sums[TERM_PLANES];
    for (int plane = 0; plane < TERM_PLANES; plane++)
        sums[plane] = window_sum(call, &window, TERMS, plane).value;
    const double ratio = sums[TERM_XY] / sums[TERM_XX];
    const double y =
        (sums[TERM_Y] - ratio * sums[TERM_X]) / (sums[TERM_YY] - ratio * sums[TERM_XY]);
    const double x = sums[TERM_X] / sums[TERM_XX] - ratio * y;
    const double doubt = 200 * ROUNDING * (1 + hypot(x, y));
    expect_plane(call, FLOW, 0, pixel, (Estimate){x, doubt});
    expect_plane(call, FLOW, 1, pixel, (Estimate){y, doubt});
}

void twin_vectors(const Call *call, Pixel pixel)
{
    const Vector flow = flow_of(call, 0, pixel);
    const double doubt = 10 * ROUNDING * (1 + length_of(flow));
    expect_sample(call, 1, (Format){2, 0}, pixel, 0, (Estimate){flow.x, doubt});
    expect_sample(call, 1, (Format){2, 0}, pixel, 1, (Estimate){flow.y, doubt});
}
