#include "ref/guides.h"

enum { TRANSMISSION_ALBEDO = SHARED_IMAGES, LIGHT, GUIDES, LOBES, DEVIATION, BAD_COUNTS };

static void expect_vector(const Reader *reader, int argument, int plane, Vector value, double doubt)
{
    const double parts[3] = {value.x, value.y, value.z};
    for (int i = 0; i < 3; i++)
        expect_plane(reader->call, argument, plane + i, reader->pixel, (Estimate){parts[i], doubt});
}

static void pack_light(Reader *reader, const PackParams *params)
{
    const Call *call = reader->call;
    const double coverage = coverage_of(reader, COLOR, params->color, params->follows_alpha);
    for (int channel = 0; channel < 3; channel++) {
        const double color = repaired(reader, COLOR, params->color, channel);
        const double reflected =
            color - emitted(color, repaired(reader, EMISSION, params->emission, channel));
        const double diffuse =
            fmin(repaired(reader, DIFFUSE, params->diffuse, channel), fmax(reflected, 0));
        const double parts[PART_COUNT] = {reflected, diffuse, reflected - diffuse};
        expect_plane(
            call, LIGHT, LIGHT_COLOR + channel, reader->pixel,
            (Estimate){clamped(parts[params->part] * params->exposure, -BRIGHTEST, BRIGHTEST),
                       ROUNDING * fmin(fabs(color) * params->exposure, BRIGHTEST)});
        expect_plane(call, LIGHT, LIGHT_ALBEDO + channel, reader->pixel,
                     exactly(modulation(reader, ALBEDO, params->albedo, channel, coverage)));
        if (!params->variance.channels)
            continue;
        expect_plane(call, DEVIATION, channel, reader->pixel,
                     exactly(deviation_of(reader, params, channel)));
    }
}

/* The minmod of the steps to either side; at the image's edge, the only step. */
static Estimate slope_at(const Call *call, const PackParams *params, Pixel pixel, int dx, int dy)
{
    const Estimate centre = nearness_at(call, params, pixel);
    double steps[2] = {0}, doubt = centre.doubt;
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        const Pixel next = beside(call, pixel, side * dx, side * dy);
        if (next.x == pixel.x && next.y == pixel.y)
            continue;
        const Estimate nearness = nearness_at(call, params, next);
        steps[count++] = side * (nearness.value - centre.value);
        doubt += nearness.doubt;
    }
    const double a = steps[0], b = steps[count == 2];
    const double slope = a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b;
    /* A step as large as the nearness itself is an edge. */
    if (fabs(fabs(slope) - centre.value) < doubt)
        doubt += fabs(slope);
    return (Estimate){fabs(slope) < centre.value ? slope : 0, doubt};
}

static void pack_depth(Reader *reader, const PackParams *params)
{
    const Call *call = reader->call;
    const Pixel pixel = reader->pixel;
    Estimate nearness = exactly(1), slope_x = {0}, slope_y = {0};
    if (params->depth.channels || params->position.channels) {
        nearness = nearness_at(call, params, pixel);
        slope_x = slope_at(call, params, pixel, 1, 0);
        slope_y = slope_at(call, params, pixel, 0, 1);
        reader->found_bad |= has_bad_depth(call, params, pixel);
    }
    expect_plane(call, GUIDES, GUIDE_NEARNESS, pixel, nearness);
    expect_plane(call, GUIDES, GUIDE_SLOPE_X, pixel, slope_x);
    expect_plane(call, GUIDES, GUIDE_SLOPE_Y, pixel, slope_y);
}

static const double INDEX = 1.5; /* of refraction */

static void expect_reflected(const Reader *reader, Vector normal, Vector view, Estimate alpha,
                             bool anisotropic)
{
    const Vector mirror = moved(scaled(view, -1), normal, 2 * dot(normal, view));
    const double cosine = fmax(fabs(dot(normal, view)), 0.05);
    expect_vector(reader, LOBES, LOBE_AXIS, mirror, 4 * ROUNDING);
    alpha.value = fmin(alpha.value, anisotropic ? 0.95 : 1);
    double variance = 1 / (2 / squared(alpha.value) / (4 * cosine));
    double doubt = 2 * alpha.doubt / alpha.value;
    if (anisotropic) {
        const double s = 1 / squared(alpha.value) - 1, a = s / (4 * squared(cosine)), b = s / 4;
        variance = 1 / (2 * a);
        doubt /= 1 - squared(alpha.value);
        /* Along y, towards the normal: its square, 1/2b - 1/2a, is sine^2 / 2b. */
        const Vector y = cross(mirror, cross(normal, mirror));
        expect_vector(reader, LOBES, LOBE_STRETCH, scaled(y, sqrt(1 / (2 * b))),
                      (4 * ROUNDING + doubt) / sqrt(b));
    }
    expect_plane(reader->call, LOBES, LOBE_VARIANCE, reader->pixel,
                 (Estimate){variance, variance * (doubt + 2 * ROUNDING / cosine)});
}

/* By angles: the ray turns by `incident - refracted`, whose derivative is the gain in the plane. */
static void expect_refracted(const Reader *reader, Vector normal, Vector view, Estimate alpha,
                             bool anisotropic)
{
    const Vector facing = scaled(normal, dot(normal, view) > 0 ? 1 : -1);
    const double incident = acos(fmin(dot(facing, view), 1)),
                 refracted = asin(sin(incident) / INDEX);
    const Vector along_surface = moved(scaled(view, -1), facing, cos(incident));
    const Vector axis = moved(scaled(along_surface, 1 / INDEX), facing, -cos(refracted));
    expect_vector(reader, LOBES, LOBE_AXIS, axis, 4 * ROUNDING);
    const double gain = 1 - cos(incident) / (INDEX * cos(refracted));
    const double in_plane = 2 * squared(INDEX * gain) * squared(alpha.value) / 2;
    const double across = in_plane * squared(cos(refracted));
    const double doubt = 2 * alpha.doubt / alpha.value + 8 * ROUNDING;
    if (anisotropic)
        expect_vector(reader, LOBES, LOBE_STRETCH,
                      scaled(cross(axis, cross(normal, axis)), sqrt(in_plane)),
                      doubt * sqrt(in_plane));
    const double variance = anisotropic ? across : sqrt(in_plane * across);
    expect_plane(reader->call, LOBES, LOBE_VARIANCE, reader->pixel,
                 (Estimate){variance, variance * doubt});
}

static void pack_lobe(Reader *reader, const PackParams *params, Vector mean, int weight)
{
    const Vector normal = unit(mean), view = scaled(ray_at(&params->rays, reader->pixel), -1);
    const double roughness = params->roughness.channels
                                 ? repaired(reader, ROUGHNESS, params->roughness, 0)
                                 : params->fixed_roughness;
    const double spread = params->spread_gain * fmax(1 - dot(mean, mean), 0);
    Estimate alpha = {clamped(sqrt(pow(roughness, 4) + spread), 1e-3, 1), 0};
    /* 1 - |n|^2 cancels. */
    alpha.doubt = ROUNDING * (alpha.value + params->spread_gain / alpha.value);

    double transmitted = 0;
    for (int channel = 0; channel < 3; channel++)
        transmitted +=
            repaired(reader, TRANSMISSION_ALBEDO, params->transmission_albedo, channel) / 3;
    const bool refracts = transmitted > 0.04 + 0.96 * pow(1 - fabs(dot(normal, view)), 5);
    (refracts ? expect_refracted : expect_reflected)(reader, normal, view, alpha,
                                                     weight == WEIGHT_ASG);
    if (weight == WEIGHT_CUSTOM)
        expect_plane(reader->call, LOBES, LOBE_ROUGHNESS, reader->pixel,
                     exactly(clamped(roughness, 0, 1)));
    else
        expect_plane(reader->call, LOBES, LOBE_REFRACTS(weight), reader->pixel, exactly(refracts));
}

void twin_pack(const Call *call, Pixel pixel)
{
    const PackParams *params = PARAMS_OF(call, PackParams);
    Reader reader = {call, pixel, false};
    pack_light(&reader, params);
    pack_depth(&reader, params);
    const Vector normal = decoded_normal(&reader, NORMAL, params->normal, params->normal_scale,
                                         params->normal_offset);
    expect_vector(&reader, GUIDES, GUIDE_NORMAL, params->has_unit_normals ? unit(normal) : normal,
                  ROUNDING);
    const int weight = define_of(call, "WEIGHT");
    if (weight != WEIGHT_GEOMETRY)
        pack_lobe(&reader, params, normal, weight);
    if (reader.found_bad)
        expect_increment(call, BAD_COUNTS, params->part);
}
