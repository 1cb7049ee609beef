/* LDR-FLIP (Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020): a
 * difference of colours as the eye blurs them, raised where edges or points differ. */
#include "measure/band.h"

#include <math.h>

#define PI 3.14159265358979323846
/* Its authors' default: 3840 pixels across 0.7 m, seen from 0.7 m. */
#define PIXELS_PER_DEGREE (3840 * PI / 180)
#define FEATURE_SIGMA (0.5 * 0.082 * PIXELS_PER_DEGREE)
enum { FEATURE_REACH = 9, TAP_COUNT = 2 * FLIP_MARGIN + 1 };

#define COLOR_POWER 0.7F
/* This share of the largest difference of colours takes this share of the scale. */
#define KNEE 0.4F
#define KNEE_ERROR 0.95F

typedef struct Triple {
    float x, y, z;
} Triple;

/* XYZ as shares of D65 white's. */
static Triple xyz_of(Triple rgb)
{
    return (Triple){(0.41238656F * rgb.x + 0.35759149F * rgb.y + 0.18045049F * rgb.z) / 0.95042855F,
                    0.21263682F * rgb.x + 0.71518298F * rgb.y + 0.07218020F * rgb.z,
                    (0.01933062F * rgb.x + 0.11919716F * rgb.y + 0.95037259F * rgb.z) / 1.0889004F};
}

static float within_gamut(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static Triple rgb_of(Triple xyz)
{
    const float x = xyz.x * 0.95042855F, y = xyz.y, z = xyz.z * 1.0889004F;
    return (Triple){within_gamut(3.2410033F * x - 1.5373989F * y - 0.49861586F * z),
                    within_gamut(-0.96922433F * x + 1.8759301F * y + 0.041554224F * z),
                    within_gamut(0.055639423F * x - 0.20401120F * y + 1.0571489F * z)};
}

static float lab_curve(float share)
{
    const float joint = 6.0F / 29;
    return share > joint * joint * joint ? cbrtf(share) : share / (3 * joint * joint) + 4.0F / 29;
}

/* L*a*b*, with the chroma fading in the dark as Hunt found. */
static Triple appearance_of(Triple rgb)
{
    const Triple xyz = xyz_of(rgb);
    const float y = lab_curve(xyz.y), lightness = 116 * y - 16;
    return (Triple){lightness, 5 * lightness * (lab_curve(xyz.x) - y),
                    2 * lightness * (y - lab_curve(xyz.z))};
}

static float color_difference(Triple first_rgb, Triple second_rgb)
{
    const Triple a = appearance_of(first_rgb), b = appearance_of(second_rgb);
    const float chroma = sqrtf((a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
    return powf(fabsf(a.x - b.x) + chroma, COLOR_POWER);
}

/* One Gaussian of the eye's sensitivity to contrast, summing to 1. Gives what it would sum to over
 * the plane. */
static double sensitivity(double height, double breadth, Taps *taps)
{
    double sum = 0;
    for (int i = 0; i < TAP_COUNT; i++)
        sum += taps->at[i] =
            (float)exp(-pow(PI * (i - FLIP_MARGIN) / PIXELS_PER_DEGREE, 2) / breadth);
    for (int i = 0; i < TAP_COUNT; i++)
        taps->at[i] /= (float)sum;
    return height * sqrt(PI / breadth) * sum * sum;
}

/* A Gaussian's derivative, whose positive weights sum to 1 and negative ones to -1. */
static Taps derivative(int order)
{
    Taps taps = {{0}};
    double sums[2] = {0, 0};
    for (int offset = -FEATURE_REACH; offset <= FEATURE_REACH; offset++) {
        const double x = offset / FEATURE_SIGMA;
        const double value = exp(-x * x / 2) * (order == 0 ? 1 : order == 1 ? -x : x * x - 1);
        taps.at[FLIP_MARGIN + offset] = (float)value;
        sums[value < 0] += fabs(value);
    }
    for (int i = 0; i < TAP_COUNT; i++)
        taps.at[i] /= (float)sums[taps.at[i] < 0];
    return taps;
}

/* Turns the planes into luminance, red against green, and yellow against blue. */
static void oppose(const Band *band, float *const planes[3])
{
    for (size_t i = 0; i < band->size; i++) {
        const Triple xyz = xyz_of((Triple){planes[0][i], planes[1][i], planes[2][i]});
        planes[0][i] = xyz.y;
        planes[1][i] = xyz.x - xyz.y;
        planes[2][i] = xyz.y - xyz.z;
    }
}

/* The strength of edges for an order of 1, and of points for 2. */
static void detect(const Band *band, const float *luminance, int order, float *strength)
{
    const Taps along = derivative(0), across = derivative(order);
    float *other = band->spare[1];
    lcl_band_filter(band, luminance, &across, &along, strength);
    lcl_band_filter(band, luminance, &along, &across, other);
    for (size_t i = 0; i < band->size; i++)
        strength[i] = sqrtf(strength[i] * strength[i] + other[i] * other[i]);
}

static void blur(const Band *band, float *const planes[3])
{
    Taps taps;
    sensitivity(1, 0.0047, &taps);
    lcl_band_filter(band, planes[0], &taps, &taps, planes[0]);
    sensitivity(1, 0.0053, &taps);
    lcl_band_filter(band, planes[1], &taps, &taps, planes[1]);
    const double broad = sensitivity(34.1, 0.04, &taps);
    lcl_band_filter(band, planes[2], &taps, &taps, band->spare[1]);
    const double narrow = sensitivity(13.5, 0.025, &taps);
    lcl_band_filter(band, planes[2], &taps, &taps, planes[2]);
    const float share = (float)(broad / (broad + narrow));
    for (size_t i = 0; i < band->size; i++)
        planes[2][i] += share * (band->spare[1][i] - planes[2][i]);
}

static Triple seen_at(float *const planes[3], size_t i)
{
    return rgb_of((Triple){planes[0][i] + planes[1][i], planes[0][i], planes[0][i] - planes[2][i]});
}

void lcl_band_flip(const Band *band)
{
    float *const *edges = band->spare + 2, *const *points = band->spare + 4;
    lcl_band_clamp(band);
    for (int side = 0; side < 2; side++) {
        float *const *planes = side ? band->reference : band->image;
        oppose(band, planes);
        detect(band, planes[0], 1, edges[side]);
        detect(band, planes[0], 2, points[side]);
        blur(band, planes);
    }
    const float largest = color_difference((Triple){0, 1, 0}, (Triple){0, 0, 1});
    for (int y = 0; y < band->height; y++) {
        const size_t first = (size_t)(y + band->margin) * band->pitch + (size_t)band->margin;
        for (size_t i = first; i < first + (size_t)band->width; i++) {
            const float share =
                color_difference(seen_at(band->image, i), seen_at(band->reference, i)) / largest;
            const float color = share < KNEE
                                    ? share * (KNEE_ERROR / KNEE)
                                    : KNEE_ERROR + (share - KNEE) * ((1 - KNEE_ERROR) / (1 - KNEE));
            const float feature =
                fmaxf(fabsf(edges[0][i] - edges[1][i]), fabsf(points[0][i] - points[1][i]));
            band->errors[i] = powf(color, 1 - sqrtf(feature / sqrtf(2)));
        }
    }
}
