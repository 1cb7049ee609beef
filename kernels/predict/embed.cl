/* Turns the user's images into the light to be filtered, and into the network's first WIDTH planes:
 * linear mixes of the features, which are never stored. */
#include "predict/features.h"
#include "predict/layer.h"
#include "weights/lobe.h"

typedef EmbedParams Params;
#define IMAGES(job) (job)->params.images
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) IN(followed_normal) IN(diffuse_albedo) IN(cleaned_color)                          \
    OUT(light) OUT(diffuse_light) OUT(description) OUT(bad_counts) IN(weights) IN(corners)
// clang-format on
#include "lib/job.h"

#include "lib/inputs.h"

typedef struct Pixel {
    int x, y, at;
    vi bad;
    vf exposure; /* the local one, for features alone */
    vf sums[WIDTH];
} Pixel;

INLINE void add_feature(const Job *job, Pixel *pixel, int feature, vf value)
{
    accumulate(pixel->sums, WIDTH, value, WEIGHTS_OF(job) + (feature + 1) * WIDTH);
}

INLINE void add_three(const Job *job, Pixel *pixel, int first, vf3 values)
{
    add_feature(job, pixel, first, values.x);
    add_feature(job, pixel, first + 1, values.y);
    add_feature(job, pixel, first + 2, values.z);
}

/* Brings the usual light around the pixel to 0.4. A vector's pixels lie in one block. */
INLINE vf local_exposure(const Job *job, int x, int y)
{
    const Grid *grid = &job->params.corners;
    if (!grid->width)
        return 1.0f;
    global const float *upper =
        job->corners + plane_start(grid, 0) + y / METER_BLOCK * grid->pitch + x / METER_BLOCK;
    const float down = (float)(y % METER_BLOCK) * (1.0f / METER_BLOCK);
    const float left = upper[0] + down * (upper[grid->pitch] - upper[0]);
    const float right = upper[1] + down * (upper[grid->pitch + 1] - upper[1]);
    const vf across = convert_vf(LANE_INDEX + x % METER_BLOCK) * (1.0f / METER_BLOCK);
    return 0.4f * power_of_two(-between(left + across * (right - left), -60.0f, 60.0f));
}

/* Values that a render's noise does not explain. Both features are 0 for all others. */
INLINE void embed_faults(const Job *job, Pixel *pixel, vf3 seen, vf level)
{
    const vf3 negated = scale3(seen, -1.0f);
    const vf negative = sum3(EACH(positive_part, negated));
    if (!any_lane((negative > 0.0f) | (level > 256.0f)))
        return;
    add_feature(job, pixel, FEATURE_FAULTS, 0.5f * compress(lesser(negative, 1e4f), 1.0f));
    add_feature(job, pixel, FEATURE_FAULTS + 1,
                0.25f * binary_log(between(level * (1.0f / 256), 1.0f, 1e12f)));
}

INLINE vf3 read_light(const Job *job, Pixel *pixel, Raw raw)
{
    const vf3 light = read_triple(raw, pixel->x, pixel->y, &pixel->bad);
    return make3(exposed(&IMAGES(job), light.x), exposed(&IMAGES(job), light.y),
                 exposed(&IMAGES(job), light.z));
}

/* Gives the light that is left. */
INLINE vf3 split_off_diffuse(const Job *job, Pixel *pixel, vf3 color, vf3 modulation, vf covered)
{
    const vf3 given = read_light(job, pixel, RAW(job, diffuse));
    const vf3 most = EACH(positive_part, color), diffuse = EACH2(lesser, given, most);
    if (IMAGES(job).diffuse_albedo.channels)
        modulation =
            read_modulation(RAW(job, diffuse_albedo), pixel->x, pixel->y, covered, &pixel->bad);
    add_three(job, pixel, FEATURE_DIFFUSE,
              compressed(scale3(diffuse, pixel->exposure), modulation));
    add_three(job, pixel, FEATURE_DIFFUSE + 3,
              compressed(scale3(sub3(color, diffuse), pixel->exposure), all3(0.5f)));
    add_three(job, pixel, FEATURE_DIFFUSE + 6, EACH(square_root, modulation));
    add_feature(job, pixel, FEATURE_DIFFUSE + 9, 1.0f);
    store3(&job->grid, job->diffuse_light, LIGHT_COLOR, pixel->at, diffuse);
    store3(&job->grid, job->diffuse_light, LIGHT_ALBEDO, pixel->at, modulation);
    return sub3(color, diffuse);
}

INLINE void embed_light(const Job *job, Pixel *pixel)
{
    const PackParams *images = &IMAGES(job);
    const int x = pixel->x, y = pixel->y;
    vf3 color = read_light(job, pixel, RAW(job, color));
    vf covered = 1.0f;
    if (images->color.channels == 4 && images->follows_alpha)
        covered = coverage(color, read_channel(RAW(job, color), x, y, 3, &pixel->bad));
    if (job->params.has_cleaned_color)
        color = load3(&job->grid, job->cleaned_color, LIGHT_COLOR, pixel->at);
    const vf3 modulation = read_modulation(RAW(job, albedo), x, y, covered, &pixel->bad);
    const vf3 seen = scale3(color, pixel->exposure);
    const vf level = sum3(EACH(positive_part, seen));
    embed_faults(job, pixel, seen, level);
    add_three(job, pixel, FEATURE_COLOR, compressed(seen, all3(0.5f)));
    add_three(job, pixel, FEATURE_COLOR + 3,
              compressed(seen, images->albedo.channels ? modulation : all3(PLAIN_MODULATION)));
    if (images->albedo.channels) {
        add_three(job, pixel, FEATURE_ALBEDO, EACH(square_root, modulation));
        add_feature(job, pixel, FEATURE_ALBEDO + 3, 1.0f);
    }
    if (images->variance.channels) {
        const vf deviation = pixel->exposure * sum3(read_deviation(job, x, y, &pixel->bad));
        add_feature(job, pixel, FEATURE_VARIANCE,
                    square_root(lesser(deviation * reciprocal(level + 0.03f), 4.0f)));
        add_feature(job, pixel, FEATURE_VARIANCE + 1, 1.0f);
        add_feature(job, pixel, FEATURE_FAULTS + 2, deviation > 0.0f ? (vf)0.0f : (vf)1.0f);
    }
    if (images->emission.channels) {
        const vf emission = pixel->exposure * sum3(read_light(job, pixel, RAW(job, emission)));
        add_feature(job, pixel, FEATURE_EMISSION,
                    between(emission * reciprocal(level + 1e-3f), 0.0f, 1.0f));
        add_feature(job, pixel, FEATURE_EMISSION + 1, 1.0f);
    }
    if (images->diffuse.channels)
        color = split_off_diffuse(job, pixel, color, modulation, covered);
    store3(&job->grid, job->light, LIGHT_COLOR, pixel->at, color);
    store3(&job->grid, job->light, LIGHT_ALBEDO, pixel->at, modulation);
}

/* -1 to 1, and half way there at a step of 3%. */
INLINE vf depth_step(vf nearness, vf next)
{
    const vf step = positive_part(next) - nearness;
    return step * reciprocal(fabs(step) + 0.03f * greater(nearness, next) + 1e-20f);
}

INLINE void embed_depth(const Job *job, Pixel *pixel)
{
    const Nearness around = read_nearness(job, pixel->x, pixel->y, &pixel->bad);
    const vf nearness = positive_part(around.centre);
    add_three(job, pixel, FEATURE_DEPTH,
              make3(2.0f * nearness * reciprocal(nearness + 1.0f) - 1.0f,
                    depth_step(nearness, around.right), depth_step(nearness, around.below)));
    add_feature(job, pixel, FEATURE_DEPTH + 3, 1.0f);
}

INLINE void embed_lobe(const Job *job, Pixel *pixel, vf3 normal, vf roughness)
{
    const vf3 ray = ray_through(job, pixel->x, pixel->y);
    const Lobe lobe = specular_lobe(normal, ray, roughness, false);
    add_three(job, pixel, FEATURE_LOBE, scale3(lobe.axis, 0.5f));
    add_three(job, pixel, FEATURE_LOBE + 3,
              make3(fabs(dot3(normal, ray)), 0.25f * lobe_breadth(lobe.variance), 1.0f));
}

INLINE void embed_surface(const Job *job, Pixel *pixel)
{
    const PackParams *images = &IMAGES(job);
    const int x = pixel->x, y = pixel->y;
    const vf3 normal = read_normal(job, x, y, &pixel->bad);
    store3(&job->grid, job->light, POOLED_NORMAL, pixel->at, normal);
    store(&job->grid, job->light, POOLED_EXPOSURE, pixel->at, pixel->exposure);
    if (images->diffuse.channels) {
        store3(&job->grid, job->diffuse_light, POOLED_NORMAL, pixel->at, normal);
        store(&job->grid, job->diffuse_light, POOLED_EXPOSURE, pixel->at, pixel->exposure);
    }
    if (images->normal.channels) {
        add_three(job, pixel, FEATURE_NORMAL, normal);
        add_feature(job, pixel, FEATURE_NORMAL + 3, 1.0f - dot3(normal, normal));
        add_feature(job, pixel, FEATURE_NORMAL + 4, 1.0f);
    }
    if (images->followed_normal.channels) {
        const vf3 stored = read_triple(RAW(job, followed_normal), x, y, &pixel->bad);
        add_three(job, pixel, FEATURE_FOLLOWED_NORMAL, decode_normal(stored, 1.0f, 0.0f));
        add_feature(job, pixel, FEATURE_FOLLOWED_NORMAL + 3, 1.0f);
    }
    if (images->roughness.channels) {
        const vf roughness =
            between(read_channel(RAW(job, roughness), x, y, 0, &pixel->bad), 0.0f, 1.0f);
        add_feature(job, pixel, FEATURE_ROUGHNESS, roughness);
        add_feature(job, pixel, FEATURE_ROUGHNESS + 1, 1.0f);
        if (job->params.has_view)
            embed_lobe(job, pixel, normalize3(normal), roughness);
    }
}

INLINE void process(const Job *job, int x, int y)
{
    Pixel pixel;
    pixel.x = x, pixel.y = y, pixel.at = y * job->grid.pitch + x, pixel.bad = 0;
    pixel.exposure = local_exposure(job, x, y);
    load_planes_ahead(&job->grid, job->light, 0, POOLED_PLANES, pixel.at);
    load_planes_ahead(&job->grid, job->description, 0, WIDTH, pixel.at);
    start_sums(pixel.sums, WIDTH, WEIGHTS_OF(job));
    embed_light(job, &pixel);
    embed_surface(job, &pixel);
    if (IMAGES(job).depth.channels || IMAGES(job).position.channels)
        embed_depth(job, &pixel);
    UNROLLED
    for (int plane = 0; plane < WIDTH; plane++)
        store(&job->grid, job->description, plane, pixel.at,
              within_width(&job->grid, x, pixel.sums[plane]));
    count_bad(job, x, y, pixel.bad);
}

#include "schedules/point.h"
