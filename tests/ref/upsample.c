#include "ref/upsample.h"

#include "ref/custom.h"
#include "ref/weights.h"

static bool is_custom(const Call *call)
{
    return define_of(call, "WEIGHT") == WEIGHT_CUSTOM;
}

bool has_lobes(const Call *call)
{
    const int weight = define_of(call, "WEIGHT");
    return weight == WEIGHT_SG || weight == WEIGHT_CUSTOM || weight == WEIGHT_LEARNED_LOBES;
}

Descriptor descriptor_from_images(Reader *reader, const PackParams *params)
{
    double tint[3];
    for (int channel = 0; channel < 3; channel++)
        tint[channel] = sqrt(modulation(reader, ALBEDO, params->albedo, channel, 1));
    Descriptor descriptor = {.tint = vector_from(tint),
                             .normal = decoded_normal(reader, NORMAL, params->normal,
                                                      params->normal_scale, params->normal_offset),
                             .nearness = params->depth.channels || params->position.channels
                                             ? nearness_at(reader->call, params, reader->pixel)
                                             : exactly(1)};
    if (!has_lobes(reader->call))
        return descriptor;
    const Vector view = scaled(ray_at(&params->rays, reader->pixel), -1),
                 normal = unit(descriptor.normal);
    const double roughness = params->roughness.channels
                                 ? repaired(reader, ROUGHNESS, params->roughness, 0)
                                 : params->fixed_roughness;
    descriptor.roughness = clamped(roughness, 0, 1);
    descriptor.axis = moved(scaled(view, -1), normal, 2 * dot(normal, view));
    descriptor.variance =
        2 * squared(clamped(squared(roughness), 1e-3, 1)) * fmax(fabs(dot(normal, view)), 0.05);
    return descriptor;
}

/* Fours are stored whole. */
static void expect_unused_zeros(const Call *call, Pixel pixel)
{
    if (PARAMS_OF(call, PackParams)->color.channels != 4) {
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_ALPHA, pixel, exactly(0));
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_COVERAGE, pixel, exactly(0));
    }
    if (!has_lobes(call))
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_ROUGHNESS, pixel, exactly(0));
    expect_plane(call, DESCRIPTORS, LEARNED_DESCRIPTOR_PLANES, pixel, exactly(0));
}

void twin_describe(const Call *call, Pixel pixel)
{
    enum { BAD_COUNTS = DESCRIPTORS + 1 };
    const PackParams *params = PARAMS_OF(call, PackParams);
    Reader reader = {call, pixel, false};
    const Descriptor descriptor = descriptor_from_images(&reader, params);
    const bool has_lobe = has_lobes(call);
    const double parts[3][3] = {{descriptor.tint.x, descriptor.tint.y, descriptor.tint.z},
                                {descriptor.normal.x, descriptor.normal.y, descriptor.normal.z},
                                {descriptor.axis.x, descriptor.axis.y, descriptor.axis.z}};
    Estimate level = {0, 0};
    for (int i = 0; i < 3; i++) {
        const double color = repaired(&reader, COLOR, params->color, i);
        const double light =
            color - emitted(color, repaired(&reader, EMISSION, params->emission, i));
        const Estimate seen = {clamped(light * params->exposure, -BRIGHTEST, BRIGHTEST),
                               ROUNDING * fmin(fabs(color) * params->exposure, BRIGHTEST)};
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_COLOR + i, pixel, seen);
        level = (Estimate){level.value + seen.value / 3, level.doubt + seen.doubt / 3};
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_TINT + i, pixel, exactly(parts[0][i]));
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_NORMAL + i, pixel,
                     (Estimate){parts[1][i], ROUNDING});
        if (has_lobe)
            expect_plane(call, DESCRIPTORS, DESCRIPTOR_AXIS + i, pixel,
                         (Estimate){parts[2][i], 4 * ROUNDING});
    }
    if (params->color.channels == 4)
        expect_plane(
            call, DESCRIPTORS, DESCRIPTOR_ALPHA, pixel,
            exactly(clamped(repaired(&reader, COLOR, params->color, 3), -BRIGHTEST, BRIGHTEST)));
    if (params->color.channels == 4)
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_COVERAGE, pixel,
                     (Estimate){length_of(descriptor.normal) + 1e-4, ROUNDING});
    expect_plane(call, DESCRIPTORS, DESCRIPTOR_NEARNESS, pixel, descriptor.nearness);
    if (has_lobe)
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_VARIANCE, pixel,
                     (Estimate){descriptor.variance, 40 * ROUNDING * descriptor.variance});
    if (has_lobe && define_of(call, "WEIGHT") != WEIGHT_SG)
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_ROUGHNESS, pixel, exactly(descriptor.roughness));
    if (define_of(call, "WEIGHT") >= WEIGHT_LEARNED) {
        const double lifted = fmax(level.value, 0) + 0.004;
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_LEVEL, pixel,
                     (Estimate){log2(lifted), 2 * level.doubt / lifted + 2 * ROUNDING});
        expect_plane(call, DESCRIPTORS, DESCRIPTOR_SHADE, pixel,
                     (Estimate){log2(dot(descriptor.tint, descriptor.tint) / 3), 2 * ROUNDING});
    }
    if (is_in_fours(call, DESCRIPTORS))
        expect_unused_zeros(call, pixel);
    if (reader.found_bad)
        expect_increment(call, BAD_COUNTS, params->part);
}

/* Where a large pixel's centre lies, in small pixels. */
static double centre_in(int child, int parents, int children)
{
    return (child + 0.5) * parents / children;
}

static Pixel tap_of(const Call *small, const Grid *large, Pixel pixel, int tap)
{
    const Pixel parent = {(int)centre_in(pixel.x, small->grid.width, large->width),
                          (int)centre_in(pixel.y, small->grid.height, large->height)};
    return beside(small, parent, tap % 3 - 1, tap / 3 - 1);
}

double distance_weight(double centre, int step, double spline_share)
{
    const double distance = fabs(floor(centre) + step + 0.5 - centre);
    const double spline = distance < 0.5 ? 0.75 - squared(distance) : squared(1.5 - distance) / 2;
    return spline_share * spline + (1 - spline_share) * fmax(1 - distance, 0);
}

enum { ESTIMATE = DESCRIPTORS + 1, DISSIMILARITY, BAD_COUNTS };

/* Minus the log2 of the product of the usual weights. */
static double surface_penalty(const Call *small, const EnlargeParams *params, const Descriptor *own,
                              Pixel tap)
{
    const int weight = define_of(small, "WEIGHT");
    const Vector normal = vector_at(small, DESCRIPTORS, DESCRIPTOR_NORMAL, tap);
    const double nearness = plane_at(small, DESCRIPTORS, DESCRIPTOR_NEARNESS, tap);
    const double step = fmin(fabs(nearness - (float)own->nearness.value) /
                                 fmax(fmax(nearness, own->nearness.value), 1e-9),
                             1e3);
    const double turn = distance_between(normal, own->normal),
                 smoothing = squared(params->sigma_normal);
    double exponent = fmin(squared(step / params->sigma_depth) / 2, DEPTH_PENALTY_CAP * log(2));
    if (weight == WEIGHT_DISTRIBUTION)
        exponent -=
            log_gaussian_overlap(turn, (fmax(1 - dot(normal, normal), 0) + smoothing) / 2,
                                 (fmax(1 - dot(own->normal, own->normal), 0) + smoothing) / 2, 2);
    else
        exponent += squared(turn) / (2 * smoothing);
    if (weight != WEIGHT_GEOMETRY)
        exponent += squared(distance_between(vector_at(small, DESCRIPTORS, DESCRIPTOR_TINT, tap),
                                             own->tint) /
                            params->sigma_albedo) /
                    2;
    return fmin(exponent / log(2), 1e6);
}

static double lobe_penalty(const Call *small, const EnlargeParams *params, const Descriptor *own,
                           Pixel tap)
{
    if (define_of(small, "WEIGHT") != WEIGHT_SG)
        return 0;
    const double overlap = log_spherical_overlap(
        distance_between(vector_at(small, DESCRIPTORS, DESCRIPTOR_AXIS, tap), own->axis),
        1 / (own->variance + params->smoothing),
        1 / (plane_at(small, DESCRIPTORS, DESCRIPTOR_VARIANCE, tap) + params->smoothing));
    return fmin(-params->beta * overlap / log(2), 1e6);
}

static UsersPixel users_pixel(const Descriptor *descriptor)
{
    const Vector tint = descriptor->tint;
    return (UsersPixel){.albedo = {squared(tint.x), squared(tint.y), squared(tint.z)},
                        .normal = descriptor->normal,
                        .lobe_axis = descriptor->axis,
                        .variance = 1,
                        .depth = depth_from(descriptor->nearness.value),
                        .roughness = descriptor->roughness,
                        .lobe_variance = descriptor->variance};
}

/* `dx` and `dy` lead from the large pixel's centre to the tap's. */
static double users_penalty(const Call *small, const Descriptor *own, Pixel tap, double dx,
                            double dy)
{
    const Descriptor descriptor = {vector_at(small, DESCRIPTORS, DESCRIPTOR_TINT, tap),
                                   vector_at(small, DESCRIPTORS, DESCRIPTOR_NORMAL, tap),
                                   vector_at(small, DESCRIPTORS, DESCRIPTOR_AXIS, tap),
                                   exactly(plane_at(small, DESCRIPTORS, DESCRIPTOR_NEARNESS, tap)),
                                   plane_at(small, DESCRIPTORS, DESCRIPTOR_VARIANCE, tap),
                                   plane_at(small, DESCRIPTORS, DESCRIPTOR_ROUGHNESS, tap)};
    const UsersPixel centre = users_pixel(own);
    UsersPixel other = users_pixel(&descriptor);
    const double nearness = (float)own->nearness.value;
    other.dx = dx;
    other.dy = dy;
    other.off_plane = (nearness - descriptor.nearness.value) / (nearness > 0 ? nearness : 1);
    return -log2(probe_weight(&centre, &other, &PARAMS_OF(small, EnlargeParams)->custom).value);
}

/* The cut is steep in the least penalty, so that one's rounding sets the doubt. */
static Estimate cut_of(const Call *call, double excess, double least)
{
    if (is_custom(call))
        return (Estimate){exp2(-fmin(excess, 30)), 1e-4 * exp2(-fmin(excess, 30))};
    double cuts[2];
    for (int i = 0; i < 2; i++)
        cuts[i] = exp2(fmax(
            -excess * CUT_SHARPNESS / (1 + (least + i * 3 * ROUNDING) / PERFECT_PENALTY), -30));
    return (Estimate){cuts[0], cuts[1] - cuts[0] + 3e-4 * cuts[0]};
}

Estimate weighted_plane(const Call *small, const Pixel taps[9], const Estimate weights[9],
                        int plane, double power)
{
    Estimate sum = {0, 0};
    for (int tap = 0; tap < 9; tap++) {
        const Estimate term = product(
            weights[tap], exactly(pow(plane_at(small, DESCRIPTORS, plane, taps[tap]), power)));
        sum = (Estimate){sum.value + term.value, sum.doubt + term.doubt};
    }
    return sum;
}

Estimate inverse_of(Estimate x)
{
    return (Estimate){1 / x.value, x.doubt / squared(x.value)};
}

static Estimate sharpened_alpha(const Call *small, const Pixel taps[9], const Estimate weights[9],
                                Estimate mean, double coverage)
{
    double least = INFINITY, most = -INFINITY;
    for (int tap = 0; tap < 9; tap++) {
        least = fmin(least, plane_at(small, DESCRIPTORS, DESCRIPTOR_ALPHA, taps[tap]));
        most = fmax(most, plane_at(small, DESCRIPTORS, DESCRIPTOR_ALPHA, taps[tap]));
    }
    const Estimate alpha =
        product(product(mean, (Estimate){coverage, ROUNDING}),
                inverse_of(weighted_plane(small, taps, weights, DESCRIPTOR_COVERAGE, 1)));
    return (Estimate){clamped(alpha.value, least, fmin(most + 64 * (most - least), fmax(most, 1))),
                      fmin(alpha.doubt, 65 * (most - least))};
}

static Estimate uncovered(Estimate modulation, Estimate coverage)
{
    const Estimate albedo = {fmax(modulation.value - 0.04, 0),
                             modulation.doubt * fmin(25 * modulation.value - 1, 1) +
                                 ROUNDING * modulation.value};
    const Estimate whole = product(albedo, inverse_of(coverage));
    return (Estimate){whole.value + 0.04, whole.doubt};
}

void textured_mean(const Call *small, const Pixel taps[9], const Estimate weights[9],
                   const Descriptor *own, Texturing how, Estimate color[4])
{
    color[3] = exactly(1);
    Estimate covered = exactly(1), around = exactly(1);
    if (how.has_alpha) {
        const Estimate mean = weighted_plane(small, taps, weights, DESCRIPTOR_ALPHA, 1);
        const Estimate alpha =
            sharpened_alpha(small, taps, weights, mean, length_of(own->normal) + 1e-4);
        color[3] = alpha;
        covered = (Estimate){clamped(alpha.value, 0, 1) + 1e-4, alpha.doubt};
        around = (Estimate){clamped(mean.value, 0, 1) + 1e-4, mean.doubt};
    }
    const double tints[3] = {own->tint.x, own->tint.y, own->tint.z};
    for (int i = 0; i < 3; i++) {
        Estimate own_albedo = exactly(squared(tints[i])),
                 albedo = weighted_plane(small, taps, weights, DESCRIPTOR_TINT + i, 2);
        if (how.has_alpha && how.has_albedo) {
            own_albedo = uncovered(own_albedo, covered);
            albedo = uncovered(albedo, around);
        }
        Estimate ratio = product(exactly(how.texture), product(own_albedo, inverse_of(albedo)));
        ratio.value += 1 - how.texture;
        color[i] =
            product(product(weighted_plane(small, taps, weights, DESCRIPTOR_COLOR + i, 1), ratio),
                    product(covered, inverse_of(around)));
    }
}

void twin_enlarge(const Call *call, Pixel pixel)
{
    const EnlargeParams *params = PARAMS_OF(call, EnlargeParams);
    const Call small = on_grid(call, params->small);
    Reader reader = {call, pixel, false};
    const Descriptor own = descriptor_from_images(&reader, &params->images);
    Pixel taps[9];
    double penalties[9], least = INFINITY, least_by_surface = INFINITY;
    for (int tap = 0; tap < 9; tap++) {
        taps[tap] = tap_of(&small, &call->grid, pixel, tap);
        const double x = centre_in(pixel.x, small.grid.width, call->grid.width),
                     y = centre_in(pixel.y, small.grid.height, call->grid.height);
        const int column = tap % 3 - 1, row = tap / 3 - 1;
        penalties[tap] = is_custom(call)
                             ? users_penalty(&small, &own, taps[tap], floor(x) + column + 0.5 - x,
                                             floor(y) + row + 0.5 - y)
                             : surface_penalty(&small, params, &own, taps[tap]);
        least_by_surface = fmin(least_by_surface, penalties[tap]);
        penalties[tap] += lobe_penalty(&small, params, &own, taps[tap]);
        least = fmin(least, penalties[tap]);
    }
    Estimate weights[9], total = {0, 0};
    for (int tap = 0; tap < 9; tap++) {
        const double likeness =
            is_custom(call) ? 1 : pow(penalties[tap] + LIKENESS_CORE, -LIKENESS_POWER);
        const Estimate nearness = {
            distance_weight(centre_in(pixel.x, small.grid.width, call->grid.width), tap % 3 - 1,
                            params->spline_x) *
                distance_weight(centre_in(pixel.y, small.grid.height, call->grid.height),
                                tap / 3 - 1, params->spline_y),
            ROUNDING / 10};
        weights[tap] = product(product(nearness, exactly(likeness)),
                               cut_of(call, penalties[tap] - least, least_by_surface));
        total = (Estimate){total.value + weights[tap].value, total.doubt + weights[tap].doubt};
    }
    for (int tap = 0; tap < 9; tap++) {
        weights[tap] = product(weights[tap], inverse_of(total));
        expect_plane(call, ESTIMATE, ESTIMATE_WEIGHTS + tap, pixel, weights[tap]);
    }
    Estimate color[4];
    textured_mean(&small, taps, weights, &own,
                  (Texturing){params->has_alpha, params->images.albedo.channels, params->texture},
                  color);
    for (int i = 0; i < 3; i++)
        expect_plane(call, ESTIMATE, ESTIMATE_COLOR + i, pixel, color[i]);
    if (params->has_alpha)
        expect_plane(call, ESTIMATE, ESTIMATE_ALPHA, pixel, color[3]);
    expect_plane(call, ESTIMATE, ESTIMATE_AFFINITY, pixel,
                 product(cut_of(call, penalties[4] - least, least_by_surface),
                         exactly(1 / (1 + AFFINITY_FALL * fmax(penalties[4], 0)))));
    if (params->dissimilarity.channels)
        expect_stored(&reader, DISSIMILARITY, params->dissimilarity, 0,
                      (Estimate){least, 1e-4 * fabs(least) + 10 * ROUNDING});
    if (reader.found_bad)
        expect_increment(call, BAD_COUNTS, params->images.part);
}

/* The share of a large pixel that lies in a small one, along one axis. */
static double overlap(int parent, int parents, int child, int children)
{
    const double start = (double)parent * children / parents,
                 end = (parent + 1.0) * children / parents;
    return fmax(fmin(end, child + 1) - fmax(start, child), 0);
}

double next_child(const Grid *small, const Grid *large, Pixel pixel, int *count, Pixel *child)
{
    enum { SIDE = 18 };
    while (*count < SIDE * SIDE) {
        *child = (Pixel){pixel.x * large->width / small->width + *count % SIDE,
                         pixel.y * large->height / small->height + *count / SIDE};
        ++*count;
        const double area = overlap(pixel.x, small->width, child->x, large->width) *
                            overlap(pixel.y, small->height, child->y, large->height);
        if (area > 0)
            return area;
    }
    return 0;
}

void twin_shrink(const Call *call, Pixel pixel)
{
    enum { IMAGE, RESULT };
    const ShrinkParams *params = PARAMS_OF(call, ShrinkParams);
    const Call large = on_grid(call, params->large);
    for (int channel = 0; channel < params->result.channels; channel++) {
        double sum = 0, size = 0, total = 0, area;
        Pixel child;
        for (int count = 0;
             (area = next_child(&call->grid, &large.grid, pixel, &count, &child)) > 0;) {
            const double value = sample_at(&large, IMAGE, params->image, child, channel);
            if (!isfinite(value) || (params->skips_background &&
                                     (value == 0 || fabs(value) >= 1e10 || fabs(value) == 65504)))
                continue;
            sum += area * value;
            size += fabs(value);
            total += area;
        }
        expect_stored(&(Reader){call, pixel, false}, RESULT, params->result, channel,
                      total > 0 ? (Estimate){sum / total, ROUNDING * size / total} : exactly(0));
    }
}

void twin_subtract(const Call *call, Pixel pixel)
{
    enum { SMALL_COLOR, SMALL_EMISSION, RESULT };
    const SubtractParams *params = PARAMS_OF(call, SubtractParams);
    Reader reader = {call, pixel, false};
    for (int channel = 0; channel < params->color.channels; channel++) {
        const double color = sample_at(call, SMALL_COLOR, params->color, pixel, channel);
        const double emission =
            channel < 3 ? repaired(&reader, SMALL_EMISSION, params->emission, channel) : 0;
        expect_stored(&reader, RESULT, params->result, channel,
                      (Estimate){color - emitted(color, emission), ROUNDING * fabs(emission)});
    }
}

static double covered(const Call *call, bool has_alpha, int argument, int plane, Pixel pixel)
{
    return has_alpha ? clamped(plane_at(call, argument, plane, pixel), 0, 1) + 1e-4 : 1;
}

void twin_shortfall(const Call *call, Pixel pixel)
{
    enum { SMALL_DESCRIPTORS, ESTIMATED, SHORTFALL };
    const Call large = on_grid(call, PARAMS_OF(call, ShortfallParams)->large);
    const bool has_alpha = PARAMS_OF(call, ShortfallParams)->has_alpha;
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0, size = 0, total = 0, area;
        Pixel child;
        for (int count = 0;
             (area = next_child(&call->grid, &large.grid, pixel, &count, &child)) > 0;) {
            const double affinity = plane_at(&large, ESTIMATED, ESTIMATE_AFFINITY, child);
            const double value = plane_at(&large, ESTIMATED, ESTIMATE_COLOR + channel, child);
            sum += area * affinity * value;
            size += affinity * fabs(value);
            total += area * affinity * covered(&large, has_alpha, ESTIMATED, ESTIMATE_ALPHA, child);
        }
        total /= covered(call, has_alpha, SMALL_DESCRIPTORS, DESCRIPTOR_ALPHA, pixel);
        const double own = plane_at(call, SMALL_DESCRIPTORS, DESCRIPTOR_COLOR + channel, pixel);
        expect_plane(call, SHORTFALL, channel, pixel,
                     (Estimate){own - sum / total, ROUNDING * (fabs(own) + size / total)});
    }
}

void twin_correct(const Call *call, Pixel pixel)
{
    enum { ESTIMATED, SHORTFALL, LARGE_EMISSION, RESULT };
    const CorrectParams *params = PARAMS_OF(call, CorrectParams);
    const Call small = on_grid(call, params->small);
    Reader reader = {call, pixel, false};
    for (int channel = 0; channel < 3 && channel < params->result.channels; channel++) {
        const double estimate = plane_at(call, ESTIMATED, ESTIMATE_COLOR + channel, pixel);
        double light = estimate, size = fabs(estimate);
        for (int tap = 0; tap < 9; tap++) {
            const double term =
                CORRECTION_GAIN * plane_at(call, ESTIMATED, ESTIMATE_WEIGHTS + tap, pixel) *
                plane_at(&small, SHORTFALL, channel, tap_of(&small, &call->grid, pixel, tap));
            light += term;
            size += fabs(term);
        }
        light = fmax(light, estimate < 0 ? estimate : CORRECTION_FLOOR * estimate);
        const double emission = repaired(&reader, LARGE_EMISSION, params->emission, channel);
        expect_stored(&reader, RESULT, params->result, channel,
                      (Estimate){emission + light / params->exposure,
                                 ROUNDING * (fabs(emission) + size / params->exposure)});
    }
    if (params->result.channels == 4)
        expect_stored(
            &reader, RESULT, params->result, 3,
            exactly(params->has_alpha ? plane_at(call, ESTIMATED, ESTIMATE_ALPHA, pixel) : 1));
}
