/* What statmc tests, from the moments of the square roots of a pixel's samples: their mean with
 * Johnson's (1978) correction for skew, and its variance times the square of Student's t. The
 * paper's Box-Cox transform, 2 (sqrt(x) - 1), gives the same test as the root. */
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/classic/params.h"

typedef EstimateParams Params;
#define BUFFERS(IN, OUT) IN(mean) IN(second) IN(third) IN(count) OUT(estimates)
#include "lib/args.h"

#define LARGEST_ROOT 1e9f    /* exposed */
#define WIDEST_MARGIN 1e30f  /* which any two means pass */
#define MOST_FREEDOM 1024.0f /* from there on, t is within 0.3% of its limit */

/* The square of the t that is as unlikely as z is under a normal distribution, by Peizer and Pratt
 * (1968). For z = 2.8, t is 10% too large at two samples, 0.7% at four and 0.1% at eight. */
INLINE vf squared_quantile(float z, vf freedom)
{
    const vf spread = freedom - 2.0f / 3 + 0.1f * reciprocal(freedom);
    const vf exponent = z * z * (freedom - 5.0f / 6) * reciprocal(square(spread));
    return freedom * positive_part(power_of_two(lesser(M_LOG2E_F * exponent, 30.0f)) - 1.0f);
}

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const int at = y * args->grid.pitch + x;
    vi bad = 0;
    const vf given = read_channel(RAW(args, count), x, y, 0, &bad);
    const vf count = between(given, 1.5f, 1e9f);
    const vf quantile =
        squared_quantile(params->critical_value, between(2.0f * count - 2.0f, 2.0f, MOST_FREEDOM));
    const vf3 means = read_triple(RAW(args, mean), x, y, &bad);
    const vf3 seconds = read_triple(RAW(args, second), x, y, &bad);
    const vf3 thirds = read_triple(RAW(args, third), x, y, &bad);
    const float gain = sqrt(params->exposure);
#pragma unroll
    for (int channel = 0; channel < 3; channel++) {
        const vf mean = channel == 0 ? means.x : channel == 1 ? means.y : means.z;
        const vf second = channel == 0 ? seconds.x : channel == 1 ? seconds.y : seconds.z;
        const vf third = channel == 0 ? thirds.x : channel == 1 ? thirds.y : thirds.z;
        const vf spread = between(second * params->exposure, 0.0f, square(LARGEST_ROOT));
        const vf variance = spread * reciprocal(count - 1.0f); /* of the mean */
        /* The correction is m3 / (6 s^2 n), where s^2 = n variance. No n samples make it larger
         * than this. */
        const vf most = square_root(variance) * (1.0f / 6);
        const vf skew = between(third * params->exposure * gain, -WIDEST_MARGIN, WIDEST_MARGIN) *
                        reciprocal(6.0f * count * (count * variance) + 1e-30f);
        store(&args->grid, args->estimates, WELCH_MEAN + channel, at,
              between(mean * gain, 0.0f, LARGEST_ROOT) + between(skew, -most, most));
        /* One sample says nothing of the variance. */
        store(&args->grid, args->estimates, WELCH_MARGIN + channel, at,
              given < 1.5f ? (vf)WIDEST_MARGIN : lesser(quantile * variance, WIDEST_MARGIN));
    }
}

#include "schedules/point.h"
