/* ICC profiles and the conversion of primaries, through Little CMS. */
#include "io/codecs/color_space.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static cmsCIExyY point_of(const double xy[2])
{
    return (cmsCIExyY){xy[0], xy[1], 1};
}

/* The XYZ, less that of black, of `stored` in one channel alone. */
static cmsCIEXYZ probe(cmsHTRANSFORM to_xyz, int channel, float stored)
{
    float black[3] = {0}, color[3] = {0}, floor[3], xyz[3];
    color[channel] = stored;
    cmsDoTransform(to_xyz, black, floor, 1);
    cmsDoTransform(to_xyz, color, xyz, 1);
    return (cmsCIEXYZ){xyz[0] - floor[0], xyz[1] - floor[1], xyz[2] - floor[2]};
}

static double sum_of(cmsCIEXYZ color)
{
    return color.X + color.Y + color.Z;
}

/* Measuring serves profiles of lookup tables as well as those of a matrix and curves. */
static lobecl_status measure(cmsHTRANSFORM to_xyz, bool is_grey, ColorSpace *space)
{
    Primaries primaries = lcl_srgb_primaries;
    const cmsCIExyY white = point_of(primaries.xy[3]);
    cmsCIEXYZ d65, full[3];
    cmsxyY2XYZ(&d65, &white);
    for (int c = 0; c < 3; c++) {
        full[c] = probe(to_xyz, is_grey ? 0 : c, 1);
        cmsCIEXYZ adapted;
        if (!(sum_of(full[c]) > 1e-3 && sum_of(full[c]) < 1e3) ||
            !cmsAdaptToIlluminant(&adapted, cmsD50_XYZ(), &d65, &full[c]))
            return LOBECL_OK;
        primaries.xy[c][0] = adapted.X / sum_of(adapted);
        primaries.xy[c][1] = adapted.Y / sum_of(adapted);
    }
    Curve *curves = malloc(3 * sizeof *curves);
    if (!curves)
        return FAIL_MEMORY();
    for (int c = 0; c < 3; c++)
        for (int i = 0; i <= CURVE_STEPS; i++)
            curves[c].at[i] =
                (float)(sum_of(probe(to_xyz, is_grey ? 0 : c, (float)i / CURVE_STEPS)) /
                        sum_of(full[c]));
    lcl_space_take_curves(space, curves);
    if (!is_grey)
        lcl_space_set_primaries(space, &primaries);
    return LOBECL_OK;
}

static lobecl_status keep_profile(ColorSpace *space, const void *bytes, size_t size)
{
    free(space->profile);
    space->profile = malloc(size);
    if (!space->profile)
        return FAIL_MEMORY();
    memcpy(space->profile, bytes, size);
    space->profile_size = size;
    return LOBECL_OK;
}

lobecl_status lcl_space_set_profile(ColorSpace *space, const void *bytes, size_t size)
{
    cmsHPROFILE profile = cmsOpenProfileFromMem(bytes, (cmsUInt32Number)size);
    if (!profile)
        return LOBECL_OK;
    const bool is_grey = cmsGetColorSpace(profile) == cmsSigGrayData;
    cmsHPROFILE xyz = cmsCreateXYZProfile();
    /* This fails for CMYK and Lab, which the codecs have already turned into sRGB. */
    cmsHTRANSFORM to_xyz =
        xyz ? cmsCreateTransform(profile, is_grey ? TYPE_GRAY_FLT : TYPE_RGB_FLT, xyz, TYPE_XYZ_FLT,
                                 INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
            : NULL;
    lobecl_status status = xyz ? LOBECL_OK : FAIL_MEMORY();
    if (to_xyz) {
        status = measure(to_xyz, is_grey, space);
        if (status == LOBECL_OK && !is_grey)
            status = keep_profile(space, bytes, size);
        cmsDeleteTransform(to_xyz);
    }
    cmsCloseProfile(profile);
    if (xyz)
        cmsCloseProfile(xyz);
    return status;
}

static bool is_xyz(const Primaries *primaries)
{
    const double(*xy)[2] = primaries->xy;
    return hypot(xy[0][0] - 1, xy[0][1]) + hypot(xy[1][0], xy[1][1] - 1) +
               hypot(xy[2][0], xy[2][1]) <
           1e-2;
}

/* In XYZ, the white of a picture is D65, and not the colour whose three values are equal. */
static bool write_xyz_colorants(cmsHPROFILE profile)
{
    static const cmsTagSignature TAGS[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                           cmsSigBlueColorantTag};
    const cmsCIExyY white = point_of(lcl_srgb_primaries.xy[3]);
    cmsCIEXYZ d65, adapted;
    cmsxyY2XYZ(&d65, &white);
    for (int c = 0; c < 3; c++)
        if (!cmsAdaptToIlluminant(&adapted, &d65, cmsD50_XYZ(),
                                  &(cmsCIEXYZ){c == 0, c == 1, c == 2}) ||
            !cmsWriteTag(profile, TAGS[c], &adapted))
            return false;
    return true;
}

/* NULL without memory. */
static cmsHPROFILE make_linear(const Primaries *primaries)
{
    const cmsCIExyY white = point_of(primaries->xy[3]);
    const cmsCIExyYTRIPLE colors = {point_of(primaries->xy[0]), point_of(primaries->xy[1]),
                                    point_of(primaries->xy[2])};
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    if (!line)
        return NULL;
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&white, &colors, (cmsToneCurve *[]){line, line, line});
    cmsFreeToneCurve(line);
    if (profile && is_xyz(primaries) && !write_xyz_colorants(profile)) {
        cmsCloseProfile(profile);
        return NULL;
    }
    return profile;
}

lobecl_status lcl_linear_profile(const Primaries *primaries, void **bytes, size_t *size)
{
    enum { DATE_OFFSET = 24 };
    static const unsigned char FIRST_OF_2000[12] = {2000 >> 8, 2000 & 255, 0, 1, 0, 1};
    cmsHPROFILE profile = make_linear(primaries);
    if (!profile)
        return FAIL_MEMORY();
    cmsUInt32Number length = 0;
    unsigned char *saved = cmsSaveProfileToMem(profile, NULL, &length) ? malloc(length) : NULL;
    const bool done = saved && cmsSaveProfileToMem(profile, saved, &length);
    cmsCloseProfile(profile);
    if (!done) {
        free(saved);
        return FAIL_MEMORY();
    }
    /* The time of day would make the same run give different files. */
    memcpy(saved + DATE_OFFSET, FIRST_OF_2000, sizeof FIRST_OF_2000);
    *bytes = saved;
    *size = length;
    return LOBECL_OK;
}

lobecl_status lcl_primaries_matrix(const Primaries *source, const Primaries *target,
                                   PrimariesMatrix *matrix)
{
    static const float IDENTITY[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    cmsHPROFILE from = make_linear(source), to = make_linear(target);
    cmsHTRANSFORM transform =
        from && to ? cmsCreateTransform(from, TYPE_RGB_FLT, to, TYPE_RGB_FLT,
                                        INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
                   : NULL;
    if (from)
        cmsCloseProfile(from);
    if (to)
        cmsCloseProfile(to);
    if (!transform)
        return FAIL(LOBECL_ERROR_FILE, "the input's primaries cannot be converted");
    cmsDoTransform(transform, IDENTITY, matrix->rows, 3);
    cmsDeleteTransform(transform);
    return LOBECL_OK;
}
