#include "io/passes/formula.h"

#include "base/srgb.h"

/* The largest half below 1 is 0.9995, so this accepts only an alpha that rounds to 1. */
static const float OPAQUE_ALPHA = 0.9998F;

bool lcl_role_is_light(Role role)
{
    return role == ROLE_COLOR || role == ROLE_DIFFUSE || role == ROLE_EMISSION;
}

bool lcl_role_has_curve_in(Role role, const Part *part)
{
    return (part->integer_bits || part->space.has_curve_tag) && lcl_role_kind(role) == KIND_RGB &&
           role != ROLE_VARIANCE && !lcl_is_moment(role);
}

static int value_count(const Formula *formula, Role role)
{
    if (lcl_role_kind(role) != KIND_MOTION)
        return lcl_role_kind(role) == KIND_SCALAR ? 1 : 3;
    /* Blender's File Output node saves the vector as RGBA; elsewhere an A is just alpha. */
    const Selection *layer = &formula->terms[0].layer;
    const bool alpha_is_value = formula->encoding == BLENDER_VECTOR && layer->alpha != NO_CHANNEL;
    return layer->count == 3 && (layer->fourth != NO_CHANNEL || alpha_is_value) ? 4 : 2;
}

/* Grey is repeated, a lone alpha serves as grey, and a missing third value is 0. */
static int channel_for(const Selection *selection, int value)
{
    if (selection->count == 0)
        return selection->alpha;
    if (selection->count == 1)
        return selection->values[0];
    if (value == 3)
        return selection->fourth != NO_CHANNEL ? selection->fourth : selection->alpha;
    return value < selection->count ? selection->values[value] : NO_CHANNEL;
}

const Part *lcl_formula_part(const Formula *formula, const ImageFile *file)
{
    return &file->parts[file->channels[channel_for(&formula->terms[0].layer, 0)].part];
}

static int alpha_of(const Formula *formula, Role role)
{
    const Selection *first = &formula->terms[0].layer;
    return lcl_role_is_light(role) && first->count ? first->alpha : NO_CHANNEL;
}

int lcl_formula_channels(const Formula *formula, Role role)
{
    return value_count(formula, role) +
           (role == ROLE_COLOR && alpha_of(formula, role) != NO_CHANNEL);
}

static void mark(int channel, bool *needed)
{
    if (channel != NO_CHANNEL)
        needed[channel] = true;
}

void lcl_formula_mark(const Formula *formula, Role role, bool *needed)
{
    mark(alpha_of(formula, role), needed);
    for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++) {
        mark(term->gate, needed);
        for (int value = 0; value < value_count(formula, role); value++) {
            mark(channel_for(&term->layer, value), needed);
            if (term->tint.count)
                mark(channel_for(&term->tint, value), needed);
        }
    }
}

bool lcl_formula_copies_halves(const Formula *formula, Role role, const ImageFile *file,
                               int channels[4])
{
    const Term *term = formula->terms;
    if (formula->term_count > 1 || term->tint.count || term->gate != NO_CHANNEL ||
        formula->scale != 1 || formula->srgb || formula->encoding != AS_IS)
        return false;
    for (int c = 0; c < lcl_formula_channels(formula, role); c++) {
        channels[c] =
            c < value_count(formula, role) ? channel_for(&term->layer, c) : alpha_of(formula, role);
        if (channels[c] == NO_CHANNEL || file->channels[channels[c]].sample != SAMPLE_HALF)
            return false;
    }
    return true;
}

static const float *plane_of(float *const *planes, int channel)
{
    return channel == NO_CHANNEL ? NULL : planes[channel];
}

/* Fills every `stride`th float of `out` with one of the pass's values. */
static void sum_terms(const Formula *formula, float *const *planes, int value, size_t count,
                      float *out, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        out[i * stride] = 0;
    for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++) {
        const float *layer = plane_of(planes, channel_for(&term->layer, value));
        const float *tint =
            term->tint.count ? plane_of(planes, channel_for(&term->tint, value)) : NULL;
        const float *gate = plane_of(planes, term->gate);
        for (size_t i = 0; layer && i < count; i++)
            if (!gate || gate[i] >= OPAQUE_ALPHA)
                out[i * stride] += formula->scale * layer[i] * (tint ? tint[i] : 1);
    }
}

/* Files apply the curve to the straight colour, and premultiply after it if at all. */
static float make_linear(float value, float alpha, bool srgb, bool straight)
{
    if (straight)
        return alpha * (srgb ? srgb_to_linear(value) : value);
    return alpha > 0 ? alpha * srgb_to_linear(value / alpha) : srgb_to_linear(value);
}

void lcl_formula_apply(const Formula *formula, Role role, const ImageFile *file,
                       float *const *planes, size_t count, float *pixels)
{
    const size_t stride = (size_t)lcl_formula_channels(formula, role);
    const float *alpha = plane_of(planes, alpha_of(formula, role));
    const bool straight =
        alpha && !formula->skips_alpha && lcl_formula_part(formula, file)->straight_alpha;
    for (int value = 0; value < value_count(formula, role); value++) {
        float *out = pixels + value;
        sum_terms(formula, planes, value, count, out, stride);
        for (size_t i = 0; (formula->srgb || straight) && i < count; i++)
            out[i * stride] =
                make_linear(out[i * stride], alpha ? alpha[i] : 1, formula->srgb, straight);
    }
    for (size_t i = 0; alpha && stride == 4 && i < count; i++)
        pixels[4 * i + 3] = alpha[i];
}

/* Passes after the first are named without the view layer, which they share. */
static const char *short_name(const Selection *selection)
{
    return lcl_span_tail(lcl_span(selection->name)).start;
}

void lcl_formula_describe(const Formula *formula, Role role, const FileLayers *layers, char *text,
                          size_t size)
{
    const Selection *first = &formula->terms[0].layer;
    lcl_text_append(text, size, "%s%s", formula->encoding == GLOSSINESS ? "1 - " : "",
                    first->name[0] ? first->name : layers->items[first->layer].channels);
    for (const Term *term = formula->terms; term < formula->terms + formula->term_count; term++) {
        if (term > formula->terms)
            lcl_text_append(text, size, " + %s", short_name(&term->layer));
        if (term->tint.count)
            lcl_text_append(text, size, " * %s", short_name(&term->tint));
    }
    if (formula->scale > 0 && formula->scale < 1)
        lcl_text_append(text, size, " / %.0f", 1 / formula->scale);
    if (formula->srgb)
        lcl_text_append(text, size, " (sRGB)");
    const char *encoding = lcl_encoding_name(role, formula->encoding);
    if (encoding && formula->encoding != AS_IS && formula->encoding != GLOSSINESS)
        lcl_text_append(text, size, " (%s)", encoding);
}
