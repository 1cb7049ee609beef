#include "ref/guides.h"
#include "ref/network.h"
#include "ref/weights.h"

// clang-format off
enum {
    FOLLOWED_NORMAL = SHARED_IMAGES, DIFFUSE_ALBEDO, CLEANED_COLOR,
    LIGHT, DIFFUSE_LIGHT, DESCRIPTION, BAD_COUNTS, LAYER_WEIGHTS, CORNERS
};
// clang-format on

/* Features are listed in the order of the model's file, without the offsets of params.h. */
typedef struct Features {
    Reader reader;
    const PackParams *images;
    Estimate color[3], exposure;
    double modulation[3], coverage;
    double level; /* of the colour, at the local exposure */
    Vector normal;
    Estimate list[FEATURE_COUNT];
    int count;
} Features;

static void add(Features *features, Estimate value)
{
    features->list[features->count++] = value;
}

static void add_vector(Features *features, Vector value, double doubt)
{
    add(features, (Estimate){value.x, doubt});
    add(features, (Estimate){value.y, doubt});
    add(features, (Estimate){value.z, doubt});
}

static void add_compressed(Features *features, Estimate light, double modulation)
{
    add(features, seen_light(product(light, features->exposure), modulation));
}

/* Bilinear between the corners of the pixel's block, in stops. */
static Estimate local_exposure(const Call *call, Pixel pixel)
{
    const Call corners = on_grid(call, PARAMS_OF(call, EmbedParams)->corners);
    if (!corners.grid.width)
        return exactly(1);
    double stops = 0, largest = 0;
    for (int i = 0; i < 4; i++) {
        const Pixel corner = {pixel.x / 16 + i % 2, pixel.y / 16 + i / 2};
        const double own = plane_at(&corners, CORNERS, 0, corner);
        stops +=
            own * (1 - fabs(corner.x - pixel.x / 16.0)) * (1 - fabs(corner.y - pixel.y / 16.0));
        largest = fmax(largest, fabs(own));
    }
    const double exposure = 0.4 * exp2(-clamped(stops, -60, 60));
    return (Estimate){exposure, exposure * ROUNDING * (1 + largest / 4)};
}

/* For a value that is in proportion to the local exposure, or less sensitive to it. */
static Estimate with_exposure_doubt(const Features *features, double value)
{
    return (Estimate){value, fabs(value) * features->exposure.doubt / features->exposure.value};
}

static Estimate exposed(Features *features, int argument, Format format, int channel)
{
    const double light =
        repaired(&features->reader, argument, format, channel) * features->images->exposure;
    return (Estimate){clamped(light, -BRIGHTEST, BRIGHTEST),
                      ROUNDING * fmin(fabs(light), BRIGHTEST)};
}

static void expect_light(const Features *features, int argument, int channel, Estimate light,
                         double albedo)
{
    const Reader *reader = &features->reader;
    const double normal[3] = {features->normal.x, features->normal.y, features->normal.z};
    expect_plane(reader->call, argument, LIGHT_COLOR + channel, reader->pixel, light);
    expect_plane(reader->call, argument, LIGHT_ALBEDO + channel, reader->pixel,
                 (Estimate){albedo, ROUNDING * albedo});
    expect_plane(reader->call, argument, POOLED_NORMAL + channel, reader->pixel,
                 (Estimate){normal[channel], ROUNDING});
    if (channel == 0)
        expect_plane(reader->call, argument, POOLED_EXPOSURE, reader->pixel, features->exposure);
}

static void read_pixel(Features *features, bool is_cleaned)
{
    Reader *reader = &features->reader;
    const PackParams *images = features->images;
    features->exposure = local_exposure(reader->call, reader->pixel);
    features->coverage = coverage_of(reader, COLOR, images->color, images->follows_alpha);
    features->normal =
        decoded_normal(reader, NORMAL, images->normal, images->normal_scale, images->normal_offset);
    for (int i = 0; i < 3; i++) {
        const Estimate given = exposed(features, COLOR, images->color, i);
        features->color[i] =
            is_cleaned
                ? exactly(plane_at(reader->call, CLEANED_COLOR, LIGHT_COLOR + i, reader->pixel))
                : given;
        features->modulation[i] = modulation(reader, ALBEDO, images->albedo, i, features->coverage);
        features->level += fmax(features->color[i].value, 0) * features->exposure.value;
    }
}

static void add_color(Features *features)
{
    for (int i = 0; i < 3; i++)
        add_compressed(features, features->color[i], 0.5);
    for (int i = 0; i < 3; i++)
        add_compressed(features, features->color[i],
                       features->images->albedo.channels ? features->modulation[i] : 1.04);
}

static void add_albedo(Features *features)
{
    for (int i = 0; i < 3; i++)
        add(features, exactly(sqrt(features->modulation[i])));
}

static void add_normal(Features *features)
{
    add_vector(features, features->normal, ROUNDING);
    add(features, (Estimate){1 - dot(features->normal, features->normal), 2 * ROUNDING});
}

static void add_followed_normal(Features *features)
{
    add_vector(
        features,
        decoded_normal(&features->reader, FOLLOWED_NORMAL, features->images->followed_normal, 1, 0),
        ROUNDING);
}

static Estimate solid_nearness(const Features *features, int dx, int dy)
{
    const Reader *reader = &features->reader;
    const Estimate nearness =
        nearness_at(reader->call, features->images, beside(reader->call, reader->pixel, dx, dy));
    return nearness.value > 0 ? nearness : exactly(0);
}

static void add_depth(Features *features)
{
    Reader *reader = &features->reader;
    reader->found_bad |= has_bad_depth(reader->call, features->images, reader->pixel);
    const Estimate own = solid_nearness(features, 0, 0);
    add(features, (Estimate){(own.value - 1) / (own.value + 1),
                             ROUNDING + 2 * own.doubt / squared(own.value + 1)});
    for (int down = 0; down < 2; down++) {
        const Estimate next = solid_nearness(features, !down, down);
        const double step = next.value - own.value;
        const double scale = fabs(step) + 0.03 * fmax(own.value, next.value) + 1e-20;
        add(features, (Estimate){step / scale, (own.doubt + next.doubt) / scale});
    }
}

static double roughness_of(Features *features)
{
    return clamped(repaired(&features->reader, ROUGHNESS, features->images->roughness, 0), 0, 1);
}

static void add_roughness(Features *features)
{
    add(features, exactly(roughness_of(features)));
}

static void add_lobe(Features *features)
{
    const Vector ray = ray_at(&features->images->rays, features->reader.pixel);
    const Vector normal = unit(features->normal);
    const double along = dot(normal, ray), cosine = fmax(fabs(along), 0.05);
    const double alpha = fmax(squared(roughness_of(features)), 1e-3);
    const double sharpness = 2 / squared(alpha) / (4 * cosine);
    add_vector(features, scaled(moved(ray, normal, -2 * along), 0.5), 2 * ROUNDING);
    add(features, (Estimate){fabs(along), 2 * ROUNDING});
    add(features, (Estimate){log2(64 / sharpness + 1.0 / 16) / 8, ROUNDING / cosine});
}

static double total_deviation(Features *features)
{
    double deviation = 0;
    for (int i = 0; i < 3; i++)
        deviation += deviation_of(&features->reader, features->images, i);
    return deviation * features->exposure.value;
}

static void add_variance(Features *features)
{
    const double ratio = total_deviation(features) / (features->level + 0.03);
    add(features, with_exposure_doubt(features, sqrt(fmin(ratio, 4))));
}

/* Before the diffuse light leaves the colour. */
static void find_faults(Features *features, Estimate faults[3])
{
    double negative = 0;
    for (int i = 0; i < 3; i++)
        negative += fmax(-features->color[i].value, 0);
    faults[0] =
        seen_light(product((Estimate){negative, ROUNDING * negative}, features->exposure), 1);
    faults[1] = (Estimate){log2(clamped(features->level / 256, 1, 1e12)) / 4,
                           ROUNDING + with_exposure_doubt(features, 1).doubt};
    faults[2] = exactly(features->images->variance.channels && total_deviation(features) == 0);
}

/* Takes the diffuse light out of the colour. */
static void add_diffuse(Features *features)
{
    const PackParams *images = features->images;
    double albedo[3];
    for (int i = 0; i < 3; i++) {
        Estimate *color = &features->color[i];
        Estimate diffuse = exposed(features, DIFFUSE, images->diffuse, i);
        if (diffuse.value > fmax(color->value, 0))
            diffuse = (Estimate){fmax(color->value, 0), color->doubt};
        albedo[i] = images->diffuse_albedo.channels
                        ? modulation(&features->reader, DIFFUSE_ALBEDO, images->diffuse_albedo, i,
                                     features->coverage)
                        : features->modulation[i];
        add_compressed(features, diffuse, albedo[i]);
        expect_light(features, DIFFUSE_LIGHT, i, diffuse, albedo[i]);
        *color = (Estimate){color->value - diffuse.value, color->doubt + diffuse.doubt};
    }
    for (int i = 0; i < 3; i++)
        add_compressed(features, features->color[i], 0.5);
    for (int i = 0; i < 3; i++)
        add(features, exactly(sqrt(albedo[i])));
}

static void add_emission(Features *features)
{
    const double whole = features->level + 1e-3;
    double share = 0, doubt = 0;
    for (int i = 0; i < 3; i++) {
        const Estimate emission =
            product(exposed(features, EMISSION, features->images->emission, i), features->exposure);
        share += emission.value / whole;
        doubt += emission.doubt / whole;
    }
    add(features, (Estimate){clamped(share, 0, 1),
                             clamped(share + doubt, 0, 1) - clamped(share - doubt, 0, 1)});
}

void twin_embed(const Call *call, Pixel pixel)
{
    const EmbedParams *params = PARAMS_OF(call, EmbedParams);
    const PackParams *images = &params->images;
    const struct {
        void (*add)(Features *);
        int count; /* with the 1 that ends them */
        bool is_given;
    } guides[] = {{add_albedo, 4, images->albedo.channels},
                  {add_normal, 5, images->normal.channels},
                  {add_followed_normal, 4, images->followed_normal.channels},
                  {add_depth, 4, images->depth.channels || images->position.channels},
                  {add_roughness, 2, images->roughness.channels},
                  {add_lobe, 6, images->roughness.channels && params->has_view},
                  {add_variance, 2, images->variance.channels},
                  {add_diffuse, 10, images->diffuse.channels},
                  {add_emission, 2, images->emission.channels}};
    Features features = {.reader = {call, pixel, false}, .images = images};
    read_pixel(&features, params->has_cleaned_color);
    Estimate faults[3];
    find_faults(&features, faults);
    add_color(&features);
    for (size_t i = 0; i < COUNT_OF(guides); i++) {
        if (guides[i].is_given) {
            guides[i].add(&features);
            add(&features, exactly(1));
        } else {
            features.count += guides[i].count;
        }
    }
    for (int i = 0; i < 3; i++)
        add(&features, faults[i]);
    for (int plane = 0; plane < call->weights->outputs; plane++)
        expect_bordered(call, DESCRIPTION, plane, pixel, output_of(call, plane, features.list));
    for (int i = 0; i < 3; i++)
        expect_light(&features, LIGHT, i, features.color[i], features.modulation[i]);
    if (features.reader.found_bad)
        expect_increment(call, BAD_COUNTS, PART_WHOLE);
}
