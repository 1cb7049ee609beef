#include "ref/custom.h"
#include "ref/weights.h"

enum { LIGHT, STATISTICS, GUIDES, LOBES, NOISE, NEXT_LIGHT, NEXT_STATISTICS, TOTAL };

/* A pixel, and the settings as they are there. */
typedef struct Centre {
    const Call *call;
    Pixel pixel;
    int weight;
    bool is_dense;
    double sigma_x, sigma_y, sigma_depth, sigma_normal, sigma_albedo, beta, tau;
} Centre;

static double apart(const Centre *centre, int argument, int plane, Pixel other)
{
    return distance_between(vector_at(centre->call, argument, plane, centre->pixel),
                            vector_at(centre->call, argument, plane, other));
}

/* A sparse pass supplies what the earlier ones left of the variance, up to its spacing squared. */
static double sparse_weight(const Call *call, double sigma, int taps)
{
    const double share =
        (squared(sigma) - PARAMS_OF(call, SmoothParams)->covered) / squared(call->grid.spacing);
    return pow(0.87 * clamped(share, 0, 1), taps * taps);
}

static Estimate spatial_weight(const Centre *centre, double sigma, int taps)
{
    if (centre->is_dense)
        return gaussian(taps, sigma);
    Estimate weight = rounded_weight(sparse_weight(centre->call, sigma, taps));
    weight.doubt += sparse_weight(centre->call, sigma * (1 + 5 * ROUNDING), taps) -
                    sparse_weight(centre->call, sigma * (1 - 5 * ROUNDING), taps);
    return weight;
}

/* q^beta */
static Estimate raised(double log_q, double beta, double relative_doubt)
{
    Estimate weight = rounded_weight(exp(beta * log_q));
    weight.doubt += weight.value * beta * relative_doubt * (1 + fabs(log_q));
    return weight;
}

static Estimate normal_overlap(const Centre *centre, Pixel other)
{
    const Pixel pixels[2] = {centre->pixel, other};
    double variances[2];
    for (int i = 0; i < 2; i++) {
        const Vector mean = vector_at(centre->call, GUIDES, GUIDE_NORMAL, pixels[i]);
        variances[i] = fmax(1 - dot(mean, mean), 0) / 2 + squared(centre->sigma_normal) / 2;
    }
    const double turn = apart(centre, GUIDES, GUIDE_NORMAL, other);
    const double sum = variances[0] + variances[1];
    Estimate q = rounded_weight(exp(-squared(turn) / (2 * sum)));
    /* 1 - |n|^2 cancels. */
    q.doubt += fabs(exp(-squared(turn) / (2 * (sum + ROUNDING))) - q.value);
    return q;
}

static Estimate distribution_weight(const Centre *centre, Pixel other)
{
    const Call *call = centre->call;
    const double log_q = log_gaussian_overlap(
        apart(centre, STATISTICS, STATISTIC_MEAN, other),
        plane_at(call, STATISTICS, STATISTIC_VARIANCE, centre->pixel) + squared(centre->tau),
        plane_at(call, STATISTICS, STATISTIC_VARIANCE, other) + squared(centre->tau), 3);
    const Estimate albedo =
        gaussian(apart(centre, LIGHT, LIGHT_ALBEDO, other), centre->sigma_albedo);
    return product(product(normal_overlap(centre, other), albedo),
                   raised(log_q, centre->beta, 2 * ROUNDING));
}

static double smoothed_sharpness(const Centre *centre, Pixel pixel)
{
    const double lambda = 1 / plane_at(centre->call, LOBES, LOBE_VARIANCE, pixel);
    const double kappa = 1 / squared(centre->tau);
    return lambda * kappa / (lambda + kappa);
}

static AnisotropicLobe smoothed_lobe(const Centre *centre, Pixel pixel)
{
    const Call *call = centre->call;
    return (AnisotropicLobe){vector_at(call, LOBES, LOBE_AXIS, pixel),
                             plane_at(call, LOBES, LOBE_VARIANCE, pixel) + squared(centre->tau),
                             vector_at(call, LOBES, LOBE_STRETCH, pixel)};
}

static Estimate lobe_weight(const Centre *centre, Pixel other)
{
    if (centre->weight == WEIGHT_SG)
        return raised(log_spherical_overlap(apart(centre, LOBES, LOBE_AXIS, other),
                                            smoothed_sharpness(centre, centre->pixel),
                                            smoothed_sharpness(centre, other)),
                      centre->beta, 2 * ROUNDING);
    const AnisotropicLobe own = smoothed_lobe(centre, centre->pixel);
    const AnisotropicLobe theirs = smoothed_lobe(centre, other);
    /* The determinants of long lobes cancel, and narrow ones feel the rounding of their axes. */
    const double elongation =
        (dot(own.stretch, own.stretch) + dot(theirs.stretch, theirs.stretch)) /
        (own.variance + theirs.variance);
    return raised(log_anisotropic_overlap(&own, &theirs), centre->beta,
                  ROUNDING * (2 + elongation + 1 / sqrt(own.variance + theirs.variance)));
}

static UsersPixel users_pixel(const Call *call, Pixel pixel)
{
    const Vector mean = vector_at(call, STATISTICS, STATISTIC_MEAN, pixel),
                 albedo = vector_at(call, LIGHT, LIGHT_ALBEDO, pixel);
    return (UsersPixel){.color = {expm1(mean.x) * albedo.x / 4, expm1(mean.y) * albedo.y / 4,
                                  expm1(mean.z) * albedo.z / 4},
                        .mean = mean,
                        .albedo = albedo,
                        .normal = vector_at(call, GUIDES, GUIDE_NORMAL, pixel),
                        .lobe_axis = vector_at(call, LOBES, LOBE_AXIS, pixel),
                        .variance = plane_at(call, STATISTICS, STATISTIC_VARIANCE, pixel),
                        .depth = depth_from(plane_at(call, GUIDES, GUIDE_NEARNESS, pixel)),
                        .roughness = plane_at(call, LOBES, LOBE_ROUGHNESS, pixel),
                        .lobe_variance = plane_at(call, LOBES, LOBE_VARIANCE, pixel)};
}

static Estimate users_weight(const Call *call, Pixel pixel, const Neighbour *tap)
{
    const UsersPixel own = users_pixel(call, pixel);
    UsersPixel other = users_pixel(call, tap->pixel);
    other.dx = tap->pixel.x - pixel.x;
    other.dy = tap->pixel.y - pixel.y;
    const double nearness = plane_at(call, GUIDES, GUIDE_NEARNESS, pixel);
    other.off_plane = (nearness + plane_at(call, GUIDES, GUIDE_SLOPE_X, pixel) * other.dx +
                       plane_at(call, GUIDES, GUIDE_SLOPE_Y, pixel) * other.dy -
                       plane_at(call, GUIDES, GUIDE_NEARNESS, tap->pixel)) /
                      (nearness > 0 ? nearness : 1);
    return probe_weight(&own, &other, &PARAMS_OF(call, SmoothParams)->custom);
}

static Estimate tap_weight(const Centre *centre, const Neighbour *tap)
{
    if (!centre->is_dense && squared(tap->dx) + squared(tap->dy) > 4)
        return exactly(0);
    Estimate weight = product(spatial_weight(centre, centre->sigma_x, tap->dx),
                              spatial_weight(centre, centre->sigma_y, tap->dy));
    if (centre->weight == WEIGHT_CUSTOM)
        return product(weight, users_weight(centre->call, centre->pixel, tap));
    weight = product(weight,
                     plane_weight(centre->call, GUIDES, centre->pixel, tap, centre->sigma_depth));
    if (centre->weight == WEIGHT_DISTRIBUTION)
        return product(weight, distribution_weight(centre, tap->pixel));
    weight = product(
        weight, gaussian(apart(centre, GUIDES, GUIDE_NORMAL, tap->pixel), centre->sigma_normal));
    return centre->weight == WEIGHT_GEOMETRY ? weight
                                             : product(weight, lobe_weight(centre, tap->pixel));
}

/* The breadth is the log2 of the lobe's mean width in eighths of a radian, and at least -2. */
static LobeTraits lobe_traits(const Call *call, Pixel pixel)
{
    const int weight = define_of(call, "WEIGHT");
    if (weight != WEIGHT_SG && weight != WEIGHT_ASG)
        return (LobeTraits){0};
    double variance = plane_at(call, LOBES, LOBE_VARIANCE, pixel);
    if (weight == WEIGHT_ASG)
        variance += squared(length_of(vector_at(call, LOBES, LOBE_STRETCH, pixel))) / 2;
    return (LobeTraits){log2(hypot(8 * sqrt(variance), 0.25)),
                        plane_at(call, LOBES, LOBE_REFRACTS(weight), pixel) > 0};
}

void twin_smooth(const Call *call, Pixel pixel)
{
    const SmoothParams *params = PARAMS_OF(call, SmoothParams);
    const Vector noise = vector_at(call, NOISE, NOISE_COLOR, pixel);
    const LobeTraits lobe = lobe_traits(call, pixel);
    const Centre centre = {.call = call,
                           .pixel = pixel,
                           .weight = define_of(call, "WEIGHT"),
                           .is_dense = define_of(call, "DENSE"),
                           .sigma_x = adapted(&params->sigma_x, noise, lobe),
                           .sigma_y = adapted(&params->sigma_y, noise, lobe),
                           .sigma_depth = adapted(&params->sigma_depth, noise, lobe),
                           .sigma_normal = adapted(&params->sigma_normal, noise, lobe),
                           .sigma_albedo = adapted(&params->sigma_albedo, noise, lobe),
                           .beta = adapted(&params->beta, noise, lobe),
                           .tau = adapted(&params->tau, noise, lobe)};
    Window window;
    window_around(call, pixel, &window);
    for (int i = 1; i < window.count; i++)
        window.taps[i].weight = tap_weight(&centre, &window.taps[i]);

    const bool has_statistics =
        (centre.weight == WEIGHT_DISTRIBUTION || centre.weight == WEIGHT_CUSTOM) &&
        !params->is_last;
    for (int channel = 0; channel < 3; channel++) {
        const Estimate color = window_mean(call, &window, LIGHT, LIGHT_COLOR + channel);
        const Estimate albedo = window_mean(call, &window, LIGHT, LIGHT_ALBEDO + channel);
        expect_plane(call, NEXT_LIGHT, LIGHT_COLOR + channel, pixel, color);
        expect_plane(call, NEXT_LIGHT, LIGHT_ALBEDO + channel, pixel, albedo);
        if (has_statistics)
            expect_plane(call, NEXT_STATISTICS, STATISTIC_MEAN + channel, pixel,
                         compressed(color, albedo));
    }
    const Estimate total = window_weight(&window);
    if (define_of(call, "TOTAL")) {
        const double earlier = params->is_first ? 0 : plane_at(call, TOTAL, 0, pixel);
        expect_plane(call, TOTAL, 0, pixel,
                     (Estimate){earlier + total.value - 1, total.doubt + 2 * ROUNDING});
    }
    if (has_statistics)
        expect_plane(call, NEXT_STATISTICS, STATISTIC_VARIANCE, pixel,
                     window_variance(call, &window, STATISTICS, STATISTIC_VARIANCE));
}
