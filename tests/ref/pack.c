#include "ref/guides.h"

enum { LIGHT = SHARED_IMAGES, GUIDES, LOBES, DEVIATION, BAD_COUNTS };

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

static void pack_lobe(Reader *reader, const PackParams *params, Vector normal, bool anisotropic)
{
    const Pixel pixel = reader->pixel;
    const Vector view = scaled(ray_at(&params->rays, pixel), -1);
    const Vector mirror = moved(scaled(view, -1), normal, 2 * dot(normal, view));
    const double roughness = params->roughness.channels
                                 ? repaired(reader, ROUGHNESS, params->roughness, 0)
                                 : params->fixed_roughness;
    const double alpha = clamped(squared(roughness), 1e-3, anisotropic ? 0.95 : 1);
    const double cosine = fmax(fabs(dot(normal, view)), 0.05);
    expect_vector(reader, LOBES, LOBE_AXIS, mirror, 4 * ROUNDING);

    if (define_of(reader->call, "WEIGHT") == WEIGHT_CUSTOM)
        expect_plane(reader->call, LOBES, LOBE_ROUGHNESS, pixel, exactly(clamped(roughness, 0, 1)));

    double variance = 1 / (2 / squared(alpha) / (4 * cosine));
    if (anisotropic) {
        const double s = 1 / squared(alpha) - 1, a = s / (4 * squared(cosine)), b = s / 4;
        variance = 1 / (2 * a);
        /* Along y, towards the normal: its square, 1/2b - 1/2a, is sine^2 / 2b. */
        const Vector y = cross(mirror, cross(normal, mirror));
        expect_vector(reader, LOBES, LOBE_STRETCH, scaled(y, sqrt(1 / (2 * b))),
                      4 * ROUNDING / sqrt(b));
    }
    expect_plane(reader->call, LOBES, LOBE_VARIANCE, pixel,
                 (Estimate){variance, variance * 2 * ROUNDING / cosine});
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
        pack_lobe(&reader, params, unit(normal), weight == WEIGHT_ASG);
    if (reader.found_bad)
        expect_increment(call, BAD_COUNTS, params->part);
}
