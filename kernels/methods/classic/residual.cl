/* How far each pixel departs from the neighbours that share its geometry, and how much of that its
 * albedo predicts. Detail that the guides show is not counted as noise. */
#include "lib/light.h"
#include "lib/planes.h"
#include "lib/weights/gaussian.h"
#include "methods/classic/params.h"

typedef ResidualParams Params;
#define BUFFERS(IN, OUT) IN(light) IN(guides) IN(deviation) OUT(residuals)
#include "lib/args.h"

#define NO_DEVIATION_CEILING 1e3f /* compressed colour stays far below it */

typedef struct Tap {
    vf3 color, albedo, normal;
    vf nearness;
} Tap;

typedef struct Sums {
    Tap centre;
    Surface surface;
    vf normal_sharpness;
    vf3 color, albedo;
    vf weight, squared_weight, nearest_normal;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const vf3 color = load3(&args->grid, args->light, LIGHT_COLOR, at);
    const Tap tap = {EACH(positive_part, color), load3(&args->grid, args->light, LIGHT_ALBEDO, at),
                     load3(&args->grid, args->guides, GUIDE_NORMAL, at),
                     load(&args->grid, args->guides, GUIDE_NEARNESS, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Grid *grid = &args->grid;
    load_planes_ahead(grid, args->light, 0, LIGHT_PLANES, at + grid->pitch);
    load_planes_ahead(grid, args->guides, 0, GUIDE_PLANES, at + grid->pitch);
    load_planes_ahead(grid, args->residuals, 0, RESIDUAL_GIVEN, at);
    Sums sums;
    sums.centre = *centre;
    sums.surface =
        surface_at(centre->nearness, load(&args->grid, args->guides, GUIDE_SLOPE_X, at),
                   load(&args->grid, args->guides, GUIDE_SLOPE_Y, at), args->params.sigma_depth);
    sums.normal_sharpness = gaussian_sharpness(args->params.sigma_normal);
    sums.color = centre->color;
    sums.albedo = centre->albedo;
    sums.weight = sums.squared_weight = 1.0f;
    sums.nearest_normal = 4.0f;
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    const vf turn = squared_distance3(tap->normal, sums->centre.normal);
    sums->nearest_normal = lesser(sums->nearest_normal, turn + penalty);
    penalty += sums->normal_sharpness * turn + depth_penalty(&sums->surface, tap->nearness, dx, dy);
    const vf weight = power_of_two(-penalty);
    sums->color = add_scaled3(sums->color, tap->color, weight);
    sums->albedo = add_scaled3(sums->albedo, tap->albedo, weight);
    sums->weight += weight;
    sums->squared_weight += weight * weight;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf share = reciprocal(sums->weight);
    const vf3 color = scale3(sums->color, share), albedo = scale3(sums->albedo, share);
    const vf3 slope = EACH2(compress_slope, color, albedo);
    const vf3 found = mul3(sub3(sums->centre.color, color), slope);
    const vf3 contrast = mul3(sub3(sums->centre.albedo, albedo), EACH(reciprocal, albedo));
    const vf3 predicted = mul3(contrast, mul3(color, slope));
    store(grid, args->residuals, RESIDUAL_COLOR, at, dot3(found, found) * (1.0f / 3));
    store(grid, args->residuals, RESIDUAL_ALBEDO, at, dot3(predicted, predicted) * (1.0f / 3));
    store(grid, args->residuals, RESIDUAL_PRODUCT, at, dot3(found, predicted) * (1.0f / 3));
    store(grid, args->residuals, RESIDUAL_FREEDOM, at,
          positive_part(1.0f + share * (sums->squared_weight * share - 2.0f)));
    store(grid, args->residuals, RESIDUAL_NORMAL, at, sums->nearest_normal);
    if (args->params.has_variance) {
        /* The pass is a ceiling on the noise. Where it is 0 it is unknown, and sets none. */
        const vf3 deviation = load3(grid, args->deviation, 0, at);
        vf3 given = mul3(deviation, slope);
        given = EACH2(lesser, given, all3(NO_DEVIATION_CEILING));
        store(grid, args->residuals, RESIDUAL_GIVEN, at,
              sum3(deviation) > 0.0f ? dot3(given, given) * (1.0f / 3)
                                     : (vf)(NO_DEVIATION_CEILING * NO_DEVIATION_CEILING));
    }
}

#include "schedules/window.h"
