#include "analysis/guide_values.h"

/* Of a survey's patches, at most about so many are read, and a finding needs so many. */
enum { MOST_PATCHES = 384, FEWEST_PATCHES = 24 };

/* Counts of patches. */
typedef struct Tally {
    int solid;                         /* the guide is not 0 */
    int negative, unit_length, tinted; /* of those; a tinted one has three positive channels */
    int grainy, copied,
        noisy; /* the colour varies; of those, the guide equals it, and it is like noise */
    int emitting, too_bright; /* at all four corners */
} Tally;

static Vector read_corner(const Image *image, const Survey *survey, int patch, int corner)
{
    const Point at = lcl_survey_pixel(survey, image, patch, corner);
    float values[3];
    lcl_image_triple(image, at.x, at.y, values);
    return (Vector){values[0], values[1], values[2]};
}

static bool is_flat_surface(const Patch *patch)
{
    return dot(patch->normal[0], patch->normal[3]) > 0.9 &&
           dot(patch->normal[1], patch->normal[2]) > 0.9;
}

static bool reflects_evenly(const Patch *patch)
{
    const double *albedo = patch->albedo;
    const double change =
        fabs(albedo[1] - albedo[0]) + fabs(albedo[2] - albedo[0]) + fabs(albedo[3] - albedo[0]);
    return albedo[0] > 0.02 && albedo[0] < 1 && change < 0.01 * albedo[0];
}

static bool is_color(const Image inputs[ROLE_COUNT], Role role, const Survey *survey, int index)
{
    if (!inputs[role].data)
        return false;
    const Vector own = read_corner(&inputs[role], survey, index, 0);
    const Vector light = read_corner(&inputs[ROLE_COLOR], survey, index, 0);
    return own.x == light.x && own.y == light.y && own.z == light.z;
}

/* Lights, stars, the sky and unlit textures are rightly the same in the colour, the emission and
 * some renderers' albedo. So only the grain on a surface that reflects light counts. */
static bool may_show_copy(const Image inputs[ROLE_COUNT], Role role, const Survey *survey,
                          int index)
{
    const Patch *patch = &survey->patches[index];
    if (role == ROLE_NORMAL)
        return true;
    if (inputs[ROLE_NORMAL].data && !is_flat_surface(patch))
        return false;
    if (role == ROLE_EMISSION)
        return inputs[ROLE_ALBEDO].data && reflects_evenly(patch);
    return !is_color(inputs, ROLE_EMISSION, survey, index);
}

/* In half of noise's patches or more, the checkerboard pattern is strong, or stronger than the
 * slope. A texture's has been softened by the pixel filter. A patch with black pixels may hold a
 * star, unless normals show a surface there. */
static bool is_like_noise(const double grey[4], bool has_normals)
{
    const double pattern = fabs(grey[0] - grey[1] - grey[2] + grey[3]);
    const double slope = fabs(grey[0] - grey[1] + grey[2] - grey[3]);
    return (pattern > slope || pattern > 0.15 * (grey[0] + grey[1] + grey[2] + grey[3])) &&
           (has_normals || grey[0] * grey[1] * grey[2] * grey[3] > 0);
}

static bool varies(const double grey[4])
{
    return fabs(grey[1] - grey[0]) + fabs(grey[2] - grey[0]) + fabs(grey[3] - grey[0]) >
           0.04 * grey[0];
}

/* Emission is a part of the colour. A light's rim can exceed it if the two have different samples,
 * and so can a sky that a transparent film hides, or a light that the colour clamps to 1. */
static void add_emission(const Image inputs[ROLE_COUNT], const Survey *survey, int index,
                         Tally *tally)
{
    const Patch *patch = &survey->patches[index];
    bool exceeds = false;
    double least = INFINITY, most = 0;
    for (int corner = 0; corner < PATCH_PIXELS; corner++) {
        const Vector own = read_corner(&inputs[ROLE_EMISSION], survey, index, corner);
        const double grey = (own.x + own.y + own.z) / 3;
        if (!(grey > 0) || patch->alpha[corner] < 1)
            return;
        least = fmin(least, grey);
        most = fmax(most, grey);
        exceeds |= grey > 1.25 * patch->grey[corner] && patch->grey[corner] != 1;
    }
    tally->emitting += most < 1.25 * least;
    tally->too_bright += most < 1.25 * least && exceeds;
}

static Tally tally_of(const Image inputs[ROLE_COUNT], Role role, const Survey *survey,
                      const Analysis *analysis)
{
    Tally tally = {0};
    /* An odd step visits every column of the survey. */
    const int step = (int)survey->count / MOST_PATCHES | 1;
    for (int i = 0; inputs[role].data && i < (int)survey->count; i += step) {
        const Patch *patch = &survey->patches[i];
        const Vector own = read_corner(&inputs[role], survey, i, 0);
        if (!(dot(own, own) > 0))
            continue;
        tally.solid++;
        tally.negative += own.x < -0.1 || own.y < -0.1 || own.z < -0.1;
        tally.tinted += own.x > 0 && own.y > 0 && own.z > 0;
        tally.unit_length += fabs(length_of(own) * analysis->normal_scale - 1) < 0.1;
        if (varies(patch->grey) && may_show_copy(inputs, role, survey, i)) {
            tally.grainy++;
            tally.copied += is_color(inputs, role, survey, i);
            tally.noisy += is_like_noise(patch->grey, inputs[ROLE_NORMAL].data);
        }
        if (role == ROLE_EMISSION)
            add_emission(inputs, survey, i, &tally);
    }
    return tally;
}

static GuideFault fault_of(const Image inputs[ROLE_COUNT], Role role, const Survey *survey,
                           const Analysis *analysis)
{
    const Tally found = tally_of(inputs, role, survey, analysis);
    if (found.solid < FEWEST_PATCHES)
        return GUIDE_SOUND;
    if (!analysis->is_clean && found.grainy >= FEWEST_PATCHES && found.copied > 0.95 * found.grainy)
        return role != ROLE_ALBEDO || found.noisy > 0.42 * found.grainy ? GUIDE_COPY
                                                                        : GUIDE_LIKE_COLOR;
    if (role == ROLE_ALBEDO)
        return found.negative > 0.1 * found.solid ? GUIDE_NEGATIVE : GUIDE_SOUND;
    if (role == ROLE_EMISSION)
        return found.too_bright >= FEWEST_PATCHES && found.too_bright > 0.15 * found.emitting
                   ? GUIDE_TOO_BRIGHT
                   : GUIDE_SOUND;
    return analysis->normal_encoding == NORMALS_SIGNED && !found.negative &&
                   found.tinted > 0.9 * found.solid && found.unit_length < 0.5 * found.solid
               ? GUIDE_NO_DIRECTIONS
               : GUIDE_SOUND;
}

void lcl_check_guide_values(const Image inputs[ROLE_COUNT], const Survey *survey,
                            Analysis *analysis)
{
    static const Role CHECKED[] = {ROLE_ALBEDO, ROLE_NORMAL, ROLE_EMISSION};
    for (size_t i = 0; i < COUNT_OF(CHECKED); i++)
        analysis->faults[CHECKED[i]] = fault_of(inputs, CHECKED[i], survey, analysis);
}
