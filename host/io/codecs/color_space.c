#include "io/codecs/color_space.h"

#include "base/srgb.h"
#include "io/text.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define D65 {0.3127, 0.3290}
#define ACES_WHITE {0.32168, 0.33767}
#define SRGB {{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, D65}}
#define AP0 {{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, ACES_WHITE}}

const Primaries lcl_srgb_primaries = SRGB, lcl_aces_primaries = AP0;

static const struct NamedPrimaries {
    int code; /* in H.273, or 0 */
    const char *names; /* without punctuation */
    Primaries primaries;
} NAMED[] = {
    {1, "|rec709|srgb|rec709srgb", SRGB},
    {9, "rec2020",
     {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, D65}}},
    {12, "p3d65|dcip3d65|displayp3",
     {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, D65}}},
    {0, "adobergb", {{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, D65}}},
    {0, "ap0", AP0},
    {0, "ap1",
     {{{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}, ACES_WHITE}}},
    /* As OpenEXR writes XYZ in chromaticities. */
    {0, "ciexyzd65", {{{1, 0}, {0, 1}, {0, 0}, {1 / 3.0, 1 / 3.0}}}},
};
// clang-format on

void lcl_space_free(ColorSpace *space)
{
    free(space->curves);
    free(space->profile);
}

/* Twice the signed area of the triangle. */
static double area(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

void lcl_space_set_primaries(ColorSpace *space, const Primaries *primaries)
{
    const double(*xy)[2] = primaries->xy;
    /* White must be a mixture of all three. The comparisons also fail for NaN. */
    const double whole = area(xy[0], xy[1], xy[2]);
    bool is_sound = fabs(whole) > 1e-3 && fabs(whole) < 10 && xy[3][1] > 0.01;
    for (int i = 0; is_sound && i < 3; i++)
        is_sound = area(xy[i], xy[(i + 1) % 3], xy[3]) / whole > 1e-3;
    if (!is_sound)
        return;
    space->primaries = *primaries;
    space->has_primaries = false;
    /* Profiles of sRGB differ among themselves in the fourth decimal. */
    for (int i = 0; i < 4; i++)
        for (int axis = 0; axis < 2; axis++)
            space->has_primaries |= fabs(xy[i][axis] - lcl_srgb_primaries.xy[i][axis]) > 1e-3;
}

static void set_transfer(ColorSpace *space, Transfer transfer, Curve *curves)
{
    free(space->curves);
    space->transfer = transfer;
    space->has_curve_tag = transfer != TRANSFER_LINEAR;
    space->curves = curves;
}

void lcl_space_take_curves(ColorSpace *space, Curve *curves)
{
    /* Within an eighth of an 8-bit step, the formula is more exact than a profile's table. */
    const float tolerance = 5e-4F;
    bool is_srgb = true, is_linear = true;
    for (Curve *curve = curves; curve < curves + 3; curve++) {
        for (int i = 0; i <= CURVE_STEPS; i++) {
            const float stored = (float)i / CURVE_STEPS;
            curve->at[i] = fmaxf(curve->at[i], i ? curve->at[i - 1] : 0);
            is_srgb &= fabsf(curve->at[i] - srgb_to_linear(stored)) < tolerance;
            is_linear &= fabsf(curve->at[i] - stored) < tolerance;
        }
    }
    set_transfer(space, TRANSFER_CURVES, curves);
    if (is_srgb || is_linear)
        set_transfer(space, is_srgb ? TRANSFER_SRGB : TRANSFER_LINEAR, NULL);
}

static lobecl_status tabulate(ColorSpace *space, double (*decode)(double, double), double parameter)
{
    Curve *curves = malloc(3 * sizeof *curves);
    if (!curves)
        return FAIL_MEMORY();
    for (int i = 0; i <= CURVE_STEPS; i++)
        curves->at[i] = (float)decode((double)i / CURVE_STEPS, parameter);
    curves[1] = curves[2] = curves[0];
    lcl_space_take_curves(space, curves);
    return LOBECL_OK;
}

static double power(double stored, double exponent)
{
    return pow(stored, exponent);
}

lobecl_status lcl_space_set_gamma(ColorSpace *space, double gamma)
{
    if (!(gamma > 0.1 && gamma < 10))
        return LOBECL_OK;
    space->gamma = gamma;
    /* 1 / 2.2 is what the PNG standard has writers of sRGB put there. */
    return fabs(gamma - 1 / 2.2) < 0.005 ? LOBECL_OK : tabulate(space, power, 1 / gamma);
}

/* The two curves of ITU-R BT.2100, with `white` as 1. For PQ that is in cd/m2. */
static double pq(double stored, double white)
{
    const double root = pow(stored, 1 / 78.84375);
    const double ratio = fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root);
    return 10000 / white * pow(ratio, 1 / 0.1593017578125);
}

static double hlg(double stored, double white)
{
    return (stored <= 0.5 ? stored * stored / 3
                          : (exp((stored - 0.55991073) / 0.17883277) + 0.28466892) / 12) /
           white;
}

static double srgb(double stored, double white)
{
    return srgb_to_linear((float)stored) / white;
}

lobecl_status lcl_space_set_codes(ColorSpace *space, const unsigned char codes[4])
{
    /* Video is shown with the exponent of BT.1886, and HDR has the white of BT.2408. */
    static const struct {
        int code;
        double (*decode)(double, double), parameter;
    } TRANSFERS[] = {{1, power, 2.4},  {4, power, 2.2}, {6, power, 2.4},
                     {8, power, 1},    {13, srgb, 1},   {14, power, 2.4},
                     {15, power, 2.4}, {16, pq, 203},   {18, hlg, 0.265}};
    const bool is_full_range_rgb = codes[2] == 0 && codes[3] == 1;
    for (size_t i = 0; is_full_range_rgb && codes[0] && i < COUNT_OF(NAMED); i++) {
        for (size_t j = 0; NAMED[i].code == codes[0] && j < COUNT_OF(TRANSFERS); j++) {
            if (TRANSFERS[j].code != codes[1])
                continue;
            memcpy(space->codes, codes, sizeof space->codes);
            lcl_space_set_primaries(space, &NAMED[i].primaries);
            return tabulate(space, TRANSFERS[j].decode, TRANSFERS[j].parameter);
        }
    }
    return LOBECL_OK;
}

/* In lower case, with only the words for its curve and its primaries. For g_free. */
static char *essence_of(const char *name)
{
    static const char *const REWRITES[][2] = {
        {"^[^:]*:|[^a-z0-9]", ""}, /* a namespace, as in "ocio:", and punctuation */
        {"^utility|encoded|(scene|display|texture|tx)$", ""},
        {"^(aces)?acescg$", "linap1"},
        {"^(aces)?aces20651$", "linap0"},
        {"^(scene)?linear", "lin"},
        {"^gamma", "g"}};
    char *text = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < COUNT_OF(REWRITES); i++) {
        GRegex *pattern = g_regex_new(REWRITES[i][0], G_REGEX_RAW, 0, NULL);
        char *next = g_regex_replace_literal(pattern, text, -1, 0, REWRITES[i][1], 0, NULL);
        g_regex_unref(pattern);
        g_free(text);
        text = next;
    }
    return text;
}

static lobecl_status set_essence(ColorSpace *space, const char *essence, const char *name)
{
    static const struct NamedCurve {
        const char *name;
        double (*decode)(double, double), parameter;
    } CURVES[] = {{"lin", NULL, 0},    {"srgb", srgb, 1},   {"srgbe", srgb, 1},
                  {"g18", power, 1.8}, {"g22", power, 2.2}, {"g24", power, 2.4},
                  {"g26", power, 2.6}, {"pq", pq, 203},     {"hlg", hlg, 0.265}};
    space->name[0] = space->unknown_name[0] = '\0';
    set_transfer(space, TRANSFER_LINEAR, NULL);
    for (const struct NamedCurve *curve = CURVES; curve < CURVES + COUNT_OF(CURVES); curve++) {
        for (size_t i = 0; g_str_has_prefix(essence, curve->name) && i < COUNT_OF(NAMED); i++) {
            if (!lcl_name_in(lcl_span(essence + strlen(curve->name)), NAMED[i].names))
                continue;
            lcl_space_set_primaries(space, &NAMED[i].primaries);
            g_strlcpy(space->name, name, sizeof space->name);
            return curve->decode ? tabulate(space, curve->decode, curve->parameter) : LOBECL_OK;
        }
    }
    if (!lcl_name_in(lcl_span(essence), "|data|raw|unknown"))
        g_strlcpy(space->unknown_name, name, sizeof space->unknown_name);
    return LOBECL_OK;
}

lobecl_status lcl_space_set_name(ColorSpace *space, const char *name)
{
    char *essence = essence_of(name);
    /* A plain "linear" leaves the primaries open, so any chromaticities stand. */
    const bool is_just_linear = strcmp(essence, "lin") == 0;
    const lobecl_status status = set_essence(space, is_just_linear ? "" : essence, name);
    g_free(essence);
    return status;
}

void lcl_convert_primaries(const PrimariesMatrix *matrix, float rgb[3])
{
    const float(*rows)[3] = matrix->rows;
    float old[3];
    /* Infinity would meet its own negative, and become black. */
    for (int c = 0; c < 3; c++)
        old[c] = rgb[c] > 1e30F ? 1e30F : rgb[c];
    for (int c = 0; c < 3; c++)
        rgb[c] = old[0] * rows[0][c] + old[1] * rows[1][c] + old[2] * rows[2][c];
}

/* The power that fits the upper half of a curve. */
static float exponent_of(const float *at)
{
    const float exponent = log2f(at[CURVE_STEPS] / at[CURVE_STEPS / 2]);
    return exponent > 0.1F && exponent < 10 ? exponent : 1;
}

float lcl_space_decode(const ColorSpace *space, int channel, float stored)
{
    if (space->transfer != TRANSFER_CURVES)
        return space->transfer == TRANSFER_SRGB ? srgb_to_linear(stored) : stored;
    const float *at = space->curves[channel].at;
    if (!(stored >= 0 && stored <= 1))
        return copysignf(at[CURVE_STEPS] * powf(fabsf(stored), exponent_of(at)), stored);
    const float place = stored * CURVE_STEPS;
    const int low = place < CURVE_STEPS ? (int)place : CURVE_STEPS - 1;
    return at[low] + (place - (float)low) * (at[low + 1] - at[low]);
}

float lcl_space_encode(const ColorSpace *space, int channel, float linear)
{
    if (space->transfer != TRANSFER_CURVES)
        return space->transfer == TRANSFER_SRGB ? linear_to_srgb(linear) : linear;
    const float *at = space->curves[channel].at;
    if (linear < 0 || linear >= at[CURVE_STEPS])
        return copysignf(powf(fabsf(linear) / at[CURVE_STEPS], 1 / exponent_of(at)), linear);
    if (!(linear > at[0]))
        return 0;
    int low = 0, high = CURVE_STEPS; /* at[low] < linear <= at[high] */
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(at[middle] < linear ? &low : &high) = middle;
    }
    return ((float)low + (linear - at[low]) / (at[high] - at[low])) / CURVE_STEPS;
}
