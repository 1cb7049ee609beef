/* Turns the user's images into the light to be filtered, and into the network's first WIDTH planes:
 * linear mixes of the features, which are never stored. */
#include "lib/weights/lobe.h"
#include "net/features.h"
#include "net/layer.h"

typedef EmbedParams Params;
#define IMAGES(args) (args)->params.images
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) IN(followed_normal) IN(diffuse_albedo) IN(cleaned_color)                          \
    OUT(light) OUT(diffuse_light) OUT(description) OUT(bad_counts) IN(weights) IN(corners)
// clang-format on
#include "lib/args.h"

#include "lib/inputs.h"

typedef struct Pixel {
    int x, y, at;
    vi bad;
    vf exposure; /* the local one, for features alone */
    vf sums[WIDTH];
} Pixel;

/* A block at a time, since a CPU's registers hold no more. */
INLINE void add_features(const Args *args, Pixel *pixel, int first, const vf *values, int count)
{
    OVER_WEIGHTS
    for (int output = 0; output < WIDTH; output += BLOCK) {
        UNROLLED
        for (int i = 0; i < count; i++)
            accumulate(pixel->sums + output, BLOCK, values[i],
                       WEIGHTS_OF(args) + (first + i + 1) * WIDTH + output);
    }
}

INLINE void add_feature(const Args *args, Pixel *pixel, int feature, vf value)
{
    add_features(args, pixel, feature, &value, 1);
}

INLINE void add_three(const Args *args, Pixel *pixel, int first, vf3 values)
{
    const vf three[] = {values.x, values.y, values.z};
    add_features(args, pixel, first, three, 3);
}

/* Brings the usual light around the pixel to 0.4. A vector's pixels lie in one block. */
INLINE vf local_exposure(const Args *args, int x, int y)
{
    const Grid *grid = &args->params.corners;
    if (!grid->width)
        return 1.0f;
    global const float *upper =
        args->corners + plane_start(grid, 0) + y / METER_BLOCK * grid->pitch + x / METER_BLOCK;
    const float down = (float)(y % METER_BLOCK) * (1.0f / METER_BLOCK);
    const float left = upper[0] + down * (upper[grid->pitch] - upper[0]);
    const float right = upper[1] + down * (upper[grid->pitch + 1] - upper[1]);
    const vf across = convert_vf(LANE_INDEX + x % METER_BLOCK) * (1.0f / METER_BLOCK);
    return 0.4f * power_of_two(-between(left + across * (right - left), -60.0f, 60.0f));
}

/* Values that a render's noise does not explain. Both features are 0 for all others. */
INLINE void embed_faults(const Args *args, Pixel *pixel, vf3 seen, vf level)
{
    const vf3 negated = scale3(seen, -1.0f);
    const vf negative = sum3(EACH(positive_part, negated));
    if (!any_lane((negative > 0.0f) | (level > 256.0f)))
        return;
    add_feature(args, pixel, FEATURE_FAULTS, 0.5f * compress(lesser(negative, 1e4f), 1.0f));
    add_feature(args, pixel, FEATURE_FAULTS + 1,
                0.25f * binary_log(between(level * (1.0f / 256), 1.0f, 1e12f)));
}

INLINE vf3 read_light(const Args *args, Pixel *pixel, Raw raw)
{
    const vf3 light = read_triple(raw, pixel->x, pixel->y, &pixel->bad);
    return make3(exposed(&IMAGES(args), light.x), exposed(&IMAGES(args), light.y),
                 exposed(&IMAGES(args), light.z));
}

/* Gives the light that is left. */
INLINE vf3 split_off_diffuse(const Args *args, Pixel *pixel, vf3 color, vf3 modulation, vf covered)
{
    const vf3 given = read_light(args, pixel, RAW(args, diffuse));
    const vf3 most = EACH(positive_part, color), diffuse = EACH2(lesser, given, most);
    if (IMAGES(args).diffuse_albedo.channels)
        modulation =
            read_modulation(RAW(args, diffuse_albedo), pixel->x, pixel->y, covered, &pixel->bad);
    add_three(args, pixel, FEATURE_DIFFUSE,
              compressed(scale3(diffuse, pixel->exposure), modulation));
    add_three(args, pixel, FEATURE_DIFFUSE + 3,
              compressed(scale3(sub3(color, diffuse), pixel->exposure), all3(0.5f)));
    add_three(args, pixel, FEATURE_DIFFUSE + 6, EACH(square_root, modulation));
    add_feature(args, pixel, FEATURE_DIFFUSE + 9, 1.0f);
    store3(&args->grid, args->diffuse_light, LIGHT_COLOR, pixel->at, diffuse);
    store3(&args->grid, args->diffuse_light, LIGHT_ALBEDO, pixel->at, modulation);
    return sub3(color, diffuse);
}

INLINE void embed_light(const Args *args, Pixel *pixel)
{
    const PackParams *images = &IMAGES(args);
    const int x = pixel->x, y = pixel->y;
    vf3 color = read_light(args, pixel, RAW(args, color));
    vf covered = 1.0f;
    if (images->color.channels == 4 && images->follows_alpha)
        covered = coverage(color, read_channel(RAW(args, color), x, y, 3, &pixel->bad));
    if (args->params.has_cleaned_color)
        color = load3(&args->grid, args->cleaned_color, LIGHT_COLOR, pixel->at);
    const vf3 modulation = read_modulation(RAW(args, albedo), x, y, covered, &pixel->bad);
    const vf3 seen = scale3(color, pixel->exposure);
    const vf level = sum3(EACH(positive_part, seen));
    embed_faults(args, pixel, seen, level);
    add_three(args, pixel, FEATURE_COLOR, compressed(seen, all3(0.5f)));
    add_three(args, pixel, FEATURE_COLOR + 3,
              compressed(seen, images->albedo.channels ? modulation : all3(PLAIN_MODULATION)));
    if (images->albedo.channels) {
        add_three(args, pixel, FEATURE_ALBEDO, EACH(square_root, modulation));
        add_feature(args, pixel, FEATURE_ALBEDO + 3, 1.0f);
    }
    if (images->variance.channels) {
        const vf deviation = pixel->exposure * sum3(read_deviation(args, x, y, &pixel->bad));
        add_feature(args, pixel, FEATURE_VARIANCE,
                    square_root(lesser(deviation * reciprocal(level + 0.03f), 4.0f)));
        add_feature(args, pixel, FEATURE_VARIANCE + 1, 1.0f);
        add_feature(args, pixel, FEATURE_FAULTS + 2, deviation > 0.0f ? (vf)0.0f : (vf)1.0f);
    }
    if (images->emission.channels) {
        const vf emission = pixel->exposure * sum3(read_light(args, pixel, RAW(args, emission)));
        add_feature(args, pixel, FEATURE_EMISSION,
                    between(emission * reciprocal(level + 1e-3f), 0.0f, 1.0f));
        add_feature(args, pixel, FEATURE_EMISSION + 1, 1.0f);
    }
    if (images->diffuse.channels)
        color = split_off_diffuse(args, pixel, color, modulation, covered);
    store3(&args->grid, args->light, LIGHT_COLOR, pixel->at, color);
    store3(&args->grid, args->light, LIGHT_ALBEDO, pixel->at, modulation);
}

/* -1 to 1, and half way there at a step of 3%. */
INLINE vf depth_step(vf nearness, vf next)
{
    const vf step = positive_part(next) - nearness;
    return step * reciprocal(fabs(step) + 0.03f * greater(nearness, next) + 1e-20f);
}

INLINE void embed_depth(const Args *args, Pixel *pixel)
{
    const Nearness around = read_nearness(args, pixel->x, pixel->y, &pixel->bad);
    const vf nearness = positive_part(around.centre);
    add_three(args, pixel, FEATURE_DEPTH,
              make3(2.0f * nearness * reciprocal(nearness + 1.0f) - 1.0f,
                    depth_step(nearness, around.right), depth_step(nearness, around.below)));
    add_feature(args, pixel, FEATURE_DEPTH + 3, 1.0f);
}

INLINE void embed_lobe(const Args *args, Pixel *pixel, vf3 normal, vf roughness)
{
    const vf3 ray = ray_through(args, pixel->x, pixel->y);
    const Lobe lobe = specular_lobe(normal, ray, roughness, false);
    add_three(args, pixel, FEATURE_LOBE, scale3(lobe.axis, 0.5f));
    add_three(args, pixel, FEATURE_LOBE + 3,
              make3(fabs(dot3(normal, ray)), 0.25f * lobe_breadth(lobe.variance), 1.0f));
}

INLINE void embed_surface(const Args *args, Pixel *pixel)
{
    const PackParams *images = &IMAGES(args);
    const int x = pixel->x, y = pixel->y;
    const vf3 normal = read_normal(args, x, y, &pixel->bad);
    store3(&args->grid, args->light, POOLED_NORMAL, pixel->at, normal);
    store(&args->grid, args->light, POOLED_EXPOSURE, pixel->at, pixel->exposure);
    if (images->diffuse.channels) {
        store3(&args->grid, args->diffuse_light, POOLED_NORMAL, pixel->at, normal);
        store(&args->grid, args->diffuse_light, POOLED_EXPOSURE, pixel->at, pixel->exposure);
    }
    if (images->normal.channels) {
        add_three(args, pixel, FEATURE_NORMAL, normal);
        add_feature(args, pixel, FEATURE_NORMAL + 3, 1.0f - dot3(normal, normal));
        add_feature(args, pixel, FEATURE_NORMAL + 4, 1.0f);
    }
    if (images->followed_normal.channels) {
        const vf3 stored = read_triple(RAW(args, followed_normal), x, y, &pixel->bad);
        add_three(args, pixel, FEATURE_FOLLOWED_NORMAL, decode_normal(stored, 1.0f, 0.0f));
        add_feature(args, pixel, FEATURE_FOLLOWED_NORMAL + 3, 1.0f);
    }
    if (images->roughness.channels) {
        const vf roughness =
            between(read_channel(RAW(args, roughness), x, y, 0, &pixel->bad), 0.0f, 1.0f);
        add_feature(args, pixel, FEATURE_ROUGHNESS, roughness);
        add_feature(args, pixel, FEATURE_ROUGHNESS + 1, 1.0f);
        if (args->params.has_view)
            embed_lobe(args, pixel, normalize3(normal), roughness);
    }
}

INLINE void read_images_ahead(const Args *args, int x, int y)
{
    read_ahead(RAW(args, color), x, y);
    read_ahead(RAW(args, albedo), x, y);
    read_ahead(RAW(args, normal), x, y);
    read_ahead(RAW(args, depth), x, y);
    read_ahead(RAW(args, roughness), x, y);
    read_ahead(RAW(args, diffuse), x, y);
    read_ahead(RAW(args, emission), x, y);
    read_ahead(RAW(args, diffuse_albedo), x, y);
}

INLINE void process(const Args *args, int x, int y)
{
    read_images_ahead(args, x, y);
    Pixel pixel;
    pixel.x = x, pixel.y = y, pixel.at = y * args->grid.pitch + x, pixel.bad = 0;
    pixel.exposure = local_exposure(args, x, y);
    load_planes_ahead(&args->grid, args->light, 0, POOLED_PLANES, pixel.at);
    load_activations_ahead(&args->grid, args->description, 0, WIDTH, pixel.at);
    start_sums(pixel.sums, WIDTH, WEIGHTS_OF(args));
    embed_light(args, &pixel);
    embed_surface(args, &pixel);
    if (IMAGES(args).depth.channels || IMAGES(args).position.channels)
        embed_depth(args, &pixel);
    UNROLLED
    for (int block = 0; block < WIDTH / BLOCK; block++)
        store_block(&args->grid, args->description, block, x, pixel.at, pixel.sums + block * BLOCK);
    count_bad(args, x, y, pixel.bad);
}

#include "schedules/point.h"
