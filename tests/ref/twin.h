/* A twin says, in plain double precision, what a kernel must write for one pixel. To add one, write
 * it in this folder and give it a row in table.c. Twins share only the params.h files with the
 * kernels, or a wrong formula would agree with itself. check/mirror.c supplies the memory that they
 * see. */
#ifndef LOBECL_TESTS_REF_TWIN_H
#define LOBECL_TESTS_REF_TWIN_H

#include "analysis/algebra.h"
#include "graph/step.h"

#include <methods/classic/params.h>
#include <methods/subframes/params.h>
#include <methods/temporal/params.h>
#include <methods/upsample/params.h>
#include <net/params.h>

typedef struct Pixel {
    int x, y;
} Pixel;

/* One launch. For a buffer of another size, pass on a copy from on_grid. */
typedef struct Call {
    const Step *step;
    Grid grid;
    struct Mirror *mirror;
    const struct Weights *weights; /* of the step's layer, if it is one of a network */
} Call;

#define PARAMS_OF(call, Type) ((const Type *)(const void *)(call)->step->params)

/* A value passes within absolute + relative * |expected| + its own doubt. */
typedef struct Twin {
    const char *file;
    void (*pixel)(const Call *call, Pixel pixel);
    double absolute, relative;
} Twin;

/* NULL for a kernel file that has none. */
const Twin *twin_of(const char *file);

void twin_pack(const Call *call, Pixel pixel);
void twin_charts(const Call *call, Pixel pixel);
void twin_outliers(const Call *call, Pixel pixel);
void twin_spread(const Call *call, Pixel pixel);
void twin_residual(const Call *call, Pixel pixel);
void twin_noise(const Call *call, Pixel pixel);
void twin_smooth(const Call *call, Pixel pixel);
void twin_unpack(const Call *call, Pixel pixel);
void twin_blur(const Call *call, Pixel pixel);
void twin_diffusion(const Call *call, Pixel pixel);
void twin_variation(const Call *call, Pixel pixel);
void twin_neighbourhood(const Call *call, Pixel pixel);
void twin_nlmeans(const Call *call, Pixel pixel);
void twin_moments(const Call *call, Pixel pixel);
void twin_svgf(const Call *call, Pixel pixel);
void twin_reproject(const Call *call, Pixel pixel);
void twin_excess(const Call *call, Pixel pixel);
void twin_fade(const Call *call, Pixel pixel);
void twin_estimates(const Call *call, Pixel pixel);
void twin_statmc(const Call *call, Pixel pixel);
void twin_light_layer(const Call *call, Pixel pixel);
void twin_track(const Call *call, Pixel pixel);
void twin_merge(const Call *call, Pixel pixel);
void twin_meter_columns(const Call *call, Pixel place);
void twin_meter_blocks(const Call *call, Pixel block);
void twin_meter_corners(const Call *call, Pixel corner);
void twin_embed(const Call *call, Pixel pixel);
void twin_convolve(const Call *call, Pixel pixel);
void twin_convolve_tiles(const Call *call, Pixel pixel);
void twin_descend(const Call *call, Pixel pixel);
void twin_ascend(const Call *call, Pixel pixel);
void twin_observe(const Call *call, Pixel pixel);
void twin_pool(const Call *call, Pixel pixel);
void twin_blend(const Call *call, Pixel pixel);
void twin_accumulate(const Call *call, Pixel place);
void twin_resolve(const Call *call, Pixel pixel);
void twin_shrink(const Call *call, Pixel pixel);
void twin_subtract(const Call *call, Pixel pixel);
void twin_removed(const Call *call, Pixel pixel);
void twin_regress(const Call *call, Pixel pixel);
void twin_retexture(const Call *call, Pixel pixel);
void twin_describe(const Call *call, Pixel pixel);
void twin_enlarge(const Call *call, Pixel pixel);
void twin_shortfall(const Call *call, Pixel pixel);
void twin_correct(const Call *call, Pixel pixel);
void twin_compare(const Call *call, Pixel pixel);
void twin_smoothness(const Call *call, Pixel pixel);
void twin_interpolate(const Call *call, Pixel pixel);
void twin_sample(const Call *call, Pixel pixel);
void twin_refine(const Call *call, Pixel pixel);

/* `doubt` is how far single precision may rightly stray where terms cancel or a threshold is near.
 */
typedef struct Estimate {
    double value, doubt;
} Estimate;

/* Relative error of a few operations on floats, native ones included. */
#define ROUNDING 1e-6

static inline Estimate exactly(double value)
{
    return (Estimate){value, 0};
}

static inline Estimate product(Estimate a, Estimate b)
{
    return (Estimate){a.value * b.value,
                      fabs(a.value) * b.doubt + fabs(b.value) * a.doubt + a.doubt * b.doubt};
}

int define_of(const Call *call, const char *name);

bool has_charts(const Call *call);
/* 0 everywhere if the step has no charts. */
double chart_of(const Call *call, Pixel pixel);

/* Whether each four planes of a pixel are stored together. */
bool is_in_fours(const Call *call, int argument);

/* Memory before the launch. `argument` counts along the kernel's BUFFERS. */
double plane_at(const Call *call, int argument, int plane, Pixel pixel);
double sample_at(const Call *call, int argument, Format format, Pixel pixel, int channel);

/* Memory after it. Whatever is not expected must stay as it was. */
void expect_plane(const Call *call, int argument, int plane, Pixel pixel, Estimate expected);
/* The same for a plane whose rows have only zeros beside them. */
void expect_bordered(const Call *call, int argument, int plane, Pixel pixel, Estimate expected);
void expect_sample(const Call *call, int argument, Format format, Pixel pixel, int channel,
                   Estimate expected);
void expect_increment(const Call *call, int argument, int index);

static inline Call on_grid(const Call *call, Grid grid)
{
    Call other = *call;
    other.grid = grid;
    return other;
}

static inline bool is_inside(const Call *call, Pixel pixel)
{
    return pixel.x >= 0 && pixel.x < call->grid.width && pixel.y >= 0 &&
           pixel.y < call->grid.height;
}

/* Whether light may pass from `other` to `pixel`, which is inside. */
static inline bool is_reachable(const Call *call, Pixel pixel, Pixel other)
{
    return is_inside(call, other) && chart_of(call, other) == chart_of(call, pixel);
}

static inline Vector vector_at(const Call *call, int argument, int plane, Pixel pixel)
{
    return (Vector){plane_at(call, argument, plane, pixel),
                    plane_at(call, argument, plane + 1, pixel),
                    plane_at(call, argument, plane + 2, pixel)};
}

static inline double clamped(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

static inline double squared(double value)
{
    return value * value;
}

static inline double distance_between(Vector a, Vector b)
{
    return length_of(moved(a, b, -1));
}

#endif
