#include "io/codecs/view_transform.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* The largest half float. Views are made for that range, and infinity would turn into NaN. */
static const float BRIGHTEST = 65504;

enum { CODE_PQ = 16, CODE_HLG = 18 };

/* A config does not say how a display is encoded, but those of Blender, ACES and Maya agree on
 * names. In ACES's configs of version 1, the view has that name. */
static void describe_display(const ViewNames *names, ViewTransform *transform)
{
    static const struct Display {
        const char *pattern;
        unsigned char primaries, transfer;
    } DISPLAYS[] = {{"srgb", 1, 13},
                    {"display p3", 12, 13},
                    {"gamma 2.2[ /]*rec.709", 1, 4},
                    {"rec.1886|(rec.1886[ /]*)?rec.709( video)?", 1, 1},
                    {"(rec.1886[ /]*)?rec.2020( video)?", 9, 1},
                    {"rec.2100-pq", 9, CODE_PQ},
                    {"rec.2100-hlg", 9, CODE_HLG},
                    {"st2084-p3-d65", 12, CODE_PQ}};
    const char *name = strcmp(names->display, "ACES") == 0 ? names->view : names->display;
    for (const struct Display *known = DISPLAYS; known < DISPLAYS + COUNT_OF(DISPLAYS); known++) {
        char *whole = g_strdup_printf("^(%s)( - display)?$", known->pattern);
        if (g_regex_match_simple(whole, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            memcpy(transform->codes, (unsigned char[]){known->primaries, known->transfer, 0, 1}, 4);
        g_free(whole);
    }
    transform->is_hdr = transform->codes[1] == CODE_PQ || transform->codes[1] == CODE_HLG;
}

static const char *first_known(const OcioView *view, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && names[i][0] && lcl_ocio_has_color_space(view, names[i]))
            return names[i];
    return NULL;
}

/* The config's name for the values that the file stores; NULL if neither the user nor the file
 * gives one. */
static const char *stored_space(const OcioView *view, const PixelSource *source)
{
    const char *given = lcl_ocio_names(view)->color_space;
    if (given || !source->space || !source->heeds_tags)
        return given;
    const ColorSpace *space = source->space;
    const char *tag = space->unknown_name[0] ? space->unknown_name : space->name;
    const char *colon = strchr(tag, ':'); /* ends a namespace */
    return first_known(view, (const char *[]){tag, colon ? colon + 1 : NULL}, 2);
}

/* Linear pixels in known primaries enter the config as ACES2065-1, which configs have for that
 * purpose. Other pixels are taken to have been rendered with this config. */
static lobecl_status choose_linear_space(const OcioView *view, const PixelSource *source,
                                         ViewTransform *transform, const char **name)
{
    static const char *const ACES[] = {"aces_interchange", "ACES2065-1", "ACES - ACES2065-1"};
    const ColorSpace *space = source->space;
    const char *aces = first_known(view, ACES, COUNT_OF(ACES));
    if (!aces && space && space->has_primaries)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s has no role aces_interchange, by which to convert the input's primaries: "
                    "name the input's colour space with --colorspace",
                    lcl_ocio_names(view)->config);
    transform->has_matrix =
        aces && space && (space->has_primaries || space->name[0] || source->is_integer);
    *name = transform->has_matrix ? aces : "scene_linear";
    if (!transform->has_matrix)
        return LOBECL_OK;
    return lcl_primaries_matrix(space->has_primaries ? &space->primaries : &lcl_srgb_primaries,
                                &lcl_aces_primaries, &transform->matrix);
}

lobecl_status lcl_view_transform_begin(const OcioView *view, const PixelSource *source, double gain,
                                       ViewTransform *transform)
{
    *transform = (ViewTransform){0};
    if (!lcl_ocio_shows_data(view))
        describe_display(lcl_ocio_names(view), transform);
    const char *name = stored_space(view, source);
    if (name)
        transform->curve = source->curve;
    else
        TRY(choose_linear_space(view, source, transform, &name));
    return lcl_ocio_processor(view, name, gain, &transform->processor);
}

lobecl_status lcl_view_transform_apply(const ViewTransform *transform, float *pixels, int count,
                                       int channels)
{
    for (float *pixel = pixels; pixel < pixels + (ptrdiff_t)count * channels; pixel += channels) {
        for (int c = 0; c < 3; c++) {
            pixel[c] = isnan(pixel[c]) ? 0 : CLAMP(pixel[c], -BRIGHTEST, BRIGHTEST);
            if (transform->curve)
                pixel[c] = lcl_space_encode(transform->curve, c, pixel[c]);
        }
        if (transform->has_matrix)
            lcl_convert_primaries(&transform->matrix, pixel);
    }
    return lcl_ocio_apply(transform->processor, pixels, count, channels);
}

void lcl_view_transform_release(ViewTransform *transform)
{
    g_clear_pointer(&transform->processor, lcl_ocio_processor_free);
}
