/* The network's features: how a large pixel differs from the 3x3 small pixels around it, and how
 * their light goes with those differences. None depends on the space of the normals. */
#include "methods/upsample/params.h"
#include "net/activations.h"

typedef LearnedParams Params;
#define IMAGES(args) (args)->params.images
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) IN(descriptors) OUT(target) OUT(dissimilarity) OUT(bad_counts)
// clang-format on
#include "lib/args.h"

#include "lib/inputs.h"
#include "methods/upsample/differences.h"

/* Means under the spline. Levels and shades are taken less the parent's, so that they stay precise.
 */
typedef struct Means {
    vf level, shade, level_by_shade, squared_shade, roughness;
    vf differences[DIFFERENCES], level_by_differences[DIFFERENCES];
} Means;

/* As the distribution filter nearly has it, for the re-shading mask. */
INLINE vf penalty_of(const vf *differences)
{
    return GAUSSIAN_SHARPNESS(USUAL_SIGMA_ALBEDO) * differences[ALBEDO_DIFFERENCE] +
           GAUSSIAN_SHARPNESS(USUAL_SIGMA_NORMAL) * differences[NORMAL_DIFFERENCE] +
           lesser(GAUSSIAN_SHARPNESS(USUAL_SIGMA_DEPTH) * differences[DEPTH_DIFFERENCE],
                  DEPTH_PENALTY_CAP);
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid, *small = &args->params.small;
    vi bad = 0;
    const LargePixel own = read_large_pixel(args, x, y, &bad);
    const Place parent = place_of(small, &own.parents, PARENT_TAP);
    const vf parent_level = gather(small, args->descriptors, DESCRIPTOR_LEVEL, parent);
    const vf parent_shade = gather(small, args->descriptors, DESCRIPTOR_SHADE, parent);
    Means means = {0};
    vf least = INFINITY;
    UNROLLED_IF_SCALAR
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, &own.parents, tap);
        const vf weight = spline_of(&own, tap);
        const vf level =
            weight * (gather(small, args->descriptors, DESCRIPTOR_LEVEL, place) - parent_level);
        const vf shade = gather(small, args->descriptors, DESCRIPTOR_SHADE, place) - parent_shade;
        means.level += level;
        means.shade += weight * shade;
        means.level_by_shade += level * shade;
        means.squared_shade += weight * shade * shade;
        if (HAS_LOBES)
            means.roughness +=
                weight * gather(small, args->descriptors, DESCRIPTOR_ROUGHNESS, place);
        vf differences[DIFFERENCES];
        find_differences(args, &own.descriptor, place, differences);
        UNROLLED
        for (int i = 0; i < USED_DIFFERENCES; i++) {
            means.differences[i] += weight * differences[i];
            means.level_by_differences[i] += level * differences[i];
        }
        least = lesser(least, penalty_of(differences));
    }
    UNROLLED
    for (int i = 0; i < USED_DIFFERENCES; i++) {
        means.differences[i] = in_units(means.differences[i], i);
        means.level_by_differences[i] = in_units(means.level_by_differences[i], i);
    }

    vf features[COMPARED_FEATURES];
    features[0] = 0.25f * (parent_level + means.level) + 0.5f;
    features[1] = -2.0f * means.level;
    features[2] = 0.5f * (parent_shade + means.shade) + 0.5f;
    features[3] = -2.0f * means.shade;
    features[4] = 2.0f * (shade_of(&own.descriptor) - parent_shade - means.shade);
    /* The slope of the light against the albedo, which is 1 where the light carries the texture. */
    features[5] = between((means.level_by_shade - means.level * means.shade) *
                              reciprocal(means.squared_shade - square(means.shade) + 0.004f),
                          -2.0f, 2.0f);
    /* How much brighter the taps are that resemble the large pixel. */
    UNROLLED
    for (int i = 0; i < DIFFERENCES; i++)
        features[6 + i] = 3.0f *
                          (means.level * means.differences[i] - means.level_by_differences[i]) *
                          reciprocal(means.differences[i] + 1.0f);
    features[11] = 0.25f * binary_log(1.0f + means.differences[ALBEDO_DIFFERENCE]);
    features[12] = 0.25f * binary_log(1.0f + means.differences[NORMAL_DIFFERENCE]);
    features[13] = square_root(own.descriptor.roughness);
    features[14] = 4.0f * (own.descriptor.roughness - means.roughness);
    /* Together, 2x2 large pixels tell where they lie among the small ones. */
    features[15] = -2.0f * (own.x + own.y) - 1.0f;
    UNROLLED
    for (int first = 0; first < COMPARED_FEATURES; first += BLOCK)
        store_block(grid, args->target, first / BLOCK, x, y * grid->pitch + x, features + first);
    if (args->params.dissimilarity.channels)
        write_channel(args->dissimilarity, args->params.dissimilarity, grid->width, x, y, 0, least);
    count_bad(args, x, y, bad);
}

#include "schedules/point.h"
