/* Where an upsampler's small light is smooth, or ignores its albedo. */
#include "ref/images.h"

enum { SMALL_DESCRIPTORS, SMOOTHING };

/* The light or a guide around a pixel. */
typedef struct Field {
    const Call *call;
    Pixel pixel;
    int plane;
    double power;
} Field;

static double value_at(const Field *field, int channel, int dx, int dy)
{
    return pow(plane_at(field->call, SMALL_DESCRIPTORS, field->plane + channel,
                        beside(field->call, field->pixel, dx, dy)),
               field->power);
}

/* The sum over channels of the size of a combination of five pixels along `step`. */
static double stencil_size(const Field *field, Pixel step, const double factors[5])
{
    double size = 0;
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (int i = -2; i <= 2; i++)
            sum += factors[i + 2] * value_at(field, channel, i * step.x, i * step.y);
        size += fabs(sum);
    }
    return size;
}

/* The greatest along the two axes, or with 4 directions along the diagonals too. */
static double greatest(const Field *field, int directions, const double factors[5])
{
    static const Pixel STEPS[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    double most = 0;
    for (int i = 0; i < directions; i++)
        most = fmax(most, stencil_size(field, STEPS[i], factors));
    return most;
}

static double relative_range(const Field *field)
{
    double least = INFINITY, most = -INFINITY;
    for (int tap = 0; tap < 9; tap++) {
        double sum = 0;
        for (int channel = 0; channel < 3; channel++)
            sum += value_at(field, channel, tap % 3 - 1, tap / 3 - 1);
        least = fmin(least, sum);
        most = fmax(most, sum);
    }
    return (most - least) / (fabs(most) + fabs(least) + 1e-30);
}

/* Nine times the covariance of two channels over 3x3 pixels. */
static double scatter_of(const Field *a, const Field *b, int a_channel, int b_channel)
{
    double means[2] = {0}, sum = 0;
    for (int tap = 0; tap < 9; tap++) {
        means[0] += value_at(a, a_channel, tap % 3 - 1, tap / 3 - 1);
        means[1] += value_at(b, b_channel, tap % 3 - 1, tap / 3 - 1);
    }
    for (int tap = 0; tap < 9; tap++)
        sum += (value_at(a, a_channel, tap % 3 - 1, tap / 3 - 1) - means[0] / 9) *
               (value_at(b, b_channel, tap % 3 - 1, tap / 3 - 1) - means[1] / 9);
    return sum;
}

static double squared_correlation(const Field *light, const Field *guide)
{
    double shared = 0, of_light = 1e-14, of_guide = 1e-5;
    for (int i = 0; i < 3; i++) {
        of_light += scatter_of(light, light, i, i);
        of_guide += scatter_of(guide, guide, i, i);
        for (int j = 0; j < 3; j++)
            shared += squared(scatter_of(light, guide, i, j));
    }
    return shared / of_light / of_guide;
}

/* Clamped from 0 to 1, which leaves no doubt well beyond either end. */
static Estimate as_share(double value, double doubt)
{
    return (Estimate){clamped(value, 0, 1),
                      clamped(value + doubt, 0, 1) - clamped(value - doubt, 0, 1)};
}

/* Both variations are differences of rounded values, relative to those values. Even a constant
 * albedo varies by a rounding where a compiler fuses its square into one sum and not another. */
static Estimate following_of(double light, double albedo)
{
    const double least = 0.4 * albedo;
    const Estimate root = as_share(least < 1e-3 ? 1 + (light - least) / 1e-3 : light / least,
                                   ROUNDING / (albedo > 0 ? 2 : 10) / fmax(least, 1e-3));
    return product(root, root);
}

void twin_smoothness(const Call *call, Pixel pixel)
{
    static const double OWN[5] = {0, 0, 1, 0, 0}, SLOPE[5] = {0, -1, 0, 1, 0};
    static const double BEND[5] = {0, 1, -2, 1, 0};
    static const double BEND_BEFORE[5] = {1, -2, 1, 0, 0}, BEND_AFTER[5] = {0, 0, 1, -2, 1};
    const Field light = {call, pixel, DESCRIPTOR_COLOR, 1};
    const Field albedo = {call, pixel, DESCRIPTOR_TINT, 2};
    const double own = greatest(&light, 1, OWN) + 1e-20, bend = greatest(&light, 4, BEND);
    const double widest =
        fmax(bend, fmax(greatest(&light, 2, BEND_BEFORE), greatest(&light, 2, BEND_AFTER)));
    const Field normal = {call, pixel, DESCRIPTOR_NORMAL, 1};
    const double correlation =
        fmax(squared_correlation(&light, &albedo), squared_correlation(&light, &normal));
    const Estimate unexplained = as_share((0.95 - correlation) / 0.15, 100 * ROUNDING);
    const double allowance =
        0.45 * greatest(&light, 2, SLOPE) + (0.002 + 0.038 * unexplained.value) * own;
    const Estimate smoothness = as_share(
        2 * (1 - widest / allowance), (ROUNDING / 2 + 0.1 * unexplained.doubt) * own / allowance);
    const Estimate following = following_of(relative_range(&light), relative_range(&albedo));
    const double albedo_bend = greatest(&albedo, 4, BEND) / greatest(&albedo, 1, OWN);
    expect_plane(call, SMOOTHING, SMOOTHING_SHARE, pixel,
                 (Estimate){fmax(smoothness.value, unexplained.value * (1 - following.value)),
                            fmax(smoothness.doubt, following.doubt + unexplained.doubt)});
    expect_plane(call, SMOOTHING, SMOOTHING_PARABOLA, pixel, smoothness);
    expect_plane(call, SMOOTHING, SMOOTHING_TEXTURE, pixel, following_of(bend / own, albedo_bend));
    expect_plane(call, SMOOTHING, SMOOTHING_FOLLOWING, pixel, following);
}
