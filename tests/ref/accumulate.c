#include "ref/images.h"

#include <float.h>

enum { IMAGE, OTHER_TALLY, OTHER_CUBES, SUMS, BAD_COUNTS };

/* `place` counts samples across, and `image` pixels. */
static Estimate filtered(const Call *image, const AccumulateParams *params, Pixel place)
{
    const int reach = define_of(image, "REACH"), channels = params->image.channels;
    const Pixel centre = {place.x / channels, place.y};
    Estimate sum = {0, 0};
    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            Reader reader = {image, beside(image, centre, dx, dy), false};
            const double weight = reach ? params->x_weights[2 + dx] * params->y_weights[2 + dy] : 1;
            const double term =
                weight *
                clamped(repaired(&reader, IMAGE, params->image, place.x % channels), -1e37, 1e37);
            sum = (Estimate){sum.value + term, sum.doubt + ROUNDING * fabs(term)};
        }
    }
    for (int channel = 0; channel <= place.x % channels; channel++) {
        if (isfinite(sample_at(image, IMAGE, params->image, centre, channel)))
            continue;
        if (channel == place.x % channels && define_of(image, "TALLY") != TALLY_MOMENTS)
            expect_increment(image, BAD_COUNTS, 0);
        break;
    }
    return sum;
}

static void expect_surface(const Call *call, Pixel place, double mean, double before, double other)
{
    const AccumulateParams *params = PARAMS_OF(call, AccumulateParams);
    const double value = sample_at(call, IMAGE, (Format){1, params->image.is_half}, place, 0);
    const bool is_background = !(fabs(value) < 1e10) || value == 0 || fabs(value) == 65504;
    const double weight = params->has_other_tally ? other : is_background ? 0 : params->weight;
    if (before > 0 && weight > 0)
        expect_plane(call, SUMS, SUM_MEAN, place,
                     (Estimate){(before * mean + weight * value) / (before + weight),
                                ROUNDING * (fabs(mean) + fabs(value))});
    else
        expect_plane(call, SUMS, SUM_MEAN, place,
                     exactly(before > 0     ? mean
                             : isnan(value) ? 0
                                            : clamped(value, -FLT_MAX, FLT_MAX)));
    expect_plane(call, SUMS, SUM_TALLY, place, exactly(before + weight));
}

static double root_of(double value)
{
    return sqrt(clamped(value, 0, 1e20));
}

/* Each side's cubes, taken about the new mean, which lies `shift` from that side's own. */
static void expect_cubes(const Call *call, Pixel place, double tally, double other,
                         Estimate departure)
{
    const AccumulateParams *params = PARAMS_OF(call, AccumulateParams);
    const double share = params->share;
    const double cubes[2] = {
        params->is_first ? 0 : plane_at(call, SUMS, SUM_CUBES, place),
        params->has_other_tally ? sample_at(call, OTHER_CUBES, (Format){1, false}, place, 0) : 0};
    const double squares[2] = {tally, other}, shifts[2] = {-share, 1 - share};
    const double weights[2] = {params->spread_weight / share,
                               share < 1 ? params->spread_weight / (1 - share) : 0};
    Estimate sum = {0, 0};
    for (int side = 0; side < 2; side++) {
        const Estimate shift = product(exactly(shifts[side]), departure);
        Estimate factor = product(exactly(weights[side]), product(shift, shift));
        factor.value += 3 * squares[side];
        const Estimate moved_by = product(shift, factor);
        sum.value += cubes[side] + moved_by.value;
        sum.doubt += moved_by.doubt + 4 * ROUNDING * (fabs(cubes[side]) + fabs(moved_by.value));
    }
    expect_plane(call, SUMS, SUM_CUBES, place, sum);
}

void twin_accumulate(const Call *call, Pixel place)
{
    const AccumulateParams *params = PARAMS_OF(call, AccumulateParams);
    const int kind = define_of(call, "TALLY");
    const double mean = params->is_first ? 0 : plane_at(call, SUMS, SUM_MEAN, place);
    const double tally =
        params->is_first || kind == TALLY_NONE ? 0 : plane_at(call, SUMS, SUM_TALLY, place);
    const double other =
        params->has_other_tally ? sample_at(call, OTHER_TALLY, (Format){1, false}, place, 0) : 0;
    if (kind == TALLY_WEIGHT) {
        expect_surface(call, place, mean, tally, other);
        return;
    }
    const Call image = on_grid(call, lcl_grid(params->pixels_across, call->grid.height));
    Estimate value = filtered(&image, params, place);
    if (kind == TALLY_MOMENTS && !params->has_other_tally)
        value = (Estimate){root_of(value.value), root_of(value.value + value.doubt) -
                                                     root_of(value.value - value.doubt) +
                                                     ROUNDING * root_of(value.value)};
    const Estimate departure = {value.value - mean, value.doubt + ROUNDING * fabs(mean)};
    expect_plane(
        call, SUMS, SUM_MEAN, place,
        (Estimate){(1 - params->share) * mean + params->share * value.value, departure.doubt});
    const Estimate spread = product(exactly(params->spread_weight), product(departure, departure));
    if (kind == TALLY_MOMENTS)
        expect_cubes(call, place, tally, other, departure);
    if (kind != TALLY_NONE)
        expect_plane(call, SUMS, SUM_TALLY, place,
                     (Estimate){fmin(tally + other + spread.value, FLT_MAX), spread.doubt});
}

void twin_resolve(const Call *call, Pixel pixel)
{
    enum { RESOLVED_SUMS, RESULT };
    const ResolveParams *params = PARAMS_OF(call, ResolveParams);
    const Call sums = on_grid(call, params->sums);
    const Reader writer = {call, pixel, false};
    for (int channel = 0; channel < params->result.channels; channel++) {
        const bool is_stored = channel < params->channels;
        const Pixel place = {pixel.x * params->channels + (is_stored ? channel : 0), pixel.y};
        const double value =
            params->scale * plane_at(&sums, RESOLVED_SUMS, params->plane, place) + params->offset;
        expect_stored(&writer, RESULT, params->result, channel,
                      exactly(channel == 3 && !is_stored ? 1 : value));
    }
}
