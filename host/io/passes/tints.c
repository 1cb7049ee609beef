#include "io/passes/tints.h"

#include <math.h>

/* Dividing by a fainter colour, or to a larger quotient, could pass the range of a half. */
static const float FAINTEST_TINT = 1e-4F, LARGEST_QUOTIENT = 3e4F;

/* NULL for a light that has none. */
static const float *tints_of(const Light *light)
{
    return (const float *)light->tint.image.data;
}

static int layer_of(const Pass *pass)
{
    return pass->formula.terms[0].layer.layer;
}

size_t lcl_emission_light(const lobecl_frame *frame)
{
    const Formula *emission = &frame->inputs->found.formulas[ROLE_EMISSION];
    for (int term = 0; term < emission->term_count; term++)
        for (size_t i = 0; i < frame->light_count; i++)
            if (layer_of(&frame->lights[i]->product) == emission->terms[term].layer.layer)
                return i;
    return SIZE_MAX;
}

/* The sum of the lights that share the tint of `light`. */
static float light_under(const lobecl_result *result, const Light *light, size_t sample)
{
    const lobecl_frame *frame = result->frame;
    float sum = 0;
    for (size_t i = 0; i < frame->light_count; i++)
        if (tints_of(frame->lights[i]) &&
            layer_of(&frame->lights[i]->tint) == layer_of(&light->tint))
            sum += result->lights[i][sample];
    return sum;
}

/* For a black sample: the tint with which its layers are as bright as those around it. */
static float filled_tint(const lobecl_result *result, const Light *light, int x, int y, int channel)
{
    const size_t width = result->frame->info.width, height = result->frame->info.height;
    float tint_sum = 0, light_sum = 0, brightest = 0;
    for (size_t row = (size_t)y - (y > 0); row <= (size_t)y + 1 && row < height; row++) {
        for (size_t column = (size_t)x - (x > 0); column <= (size_t)x + 1 && column < width;
             column++) {
            const size_t sample = 3 * (row * width + column) + (size_t)channel;
            const float tint = tints_of(light)[sample];
            if (!(tint >= FAINTEST_TINT))
                continue;
            tint_sum += tint;
            light_sum += light_under(result, light, sample);
            brightest = fmaxf(brightest, tint);
        }
    }
    if (!(light_sum > 0))
        return 0;
    const float own =
        light_under(result, light, 3 * ((size_t)y * width + (size_t)x) + (size_t)channel);
    return fminf(own * (tint_sum / light_sum), brightest);
}

/* Light that its layer still cannot hold goes to the layer of the brightest tint, or else to the
 * emission, so that the sum stands. `tints` and `out` have this channel at every third float. */
static void divide(const lobecl_result *result, size_t sample, size_t emission, const float *tints,
                   float *out)
{
    const lobecl_frame *frame = result->frame;
    size_t receiver = emission;
    float stray = 0, receiver_tint = 0;
    for (size_t i = 0, tinted = 0; i < frame->light_count; i++) {
        const bool has_tint = tints_of(frame->lights[i]);
        const float light = result->lights[i][sample], tint = has_tint ? tints[3 * tinted++] : 1;
        const bool fits =
            !has_tint || (tint >= FAINTEST_TINT && fabsf(light) <= LARGEST_QUOTIENT * tint);
        out[3 * i] = fits ? light / tint : 0;
        stray += fits ? 0 : light;
        if (has_tint && fits && tint > receiver_tint) {
            receiver = i;
            receiver_tint = tint;
        }
    }
    if (emission != SIZE_MAX && !(fabsf(stray) < LARGEST_QUOTIENT * receiver_tint))
        out[3 * emission] += stray;
    else if (receiver_tint > 0)
        out[3 * receiver] += stray / receiver_tint;
}

float *lcl_divide_lights(const lobecl_result *result, size_t emission, bool keeps_tints, int x,
                         int y, float *out)
{
    const lobecl_frame *frame = result->frame;
    const size_t first = 3 * ((size_t)y * frame->info.width + (size_t)x);
    float *tints = out + 3 * frame->light_count, *next = tints;
    for (size_t i = 0; i < frame->light_count; i++) {
        const Light *light = frame->lights[i];
        for (int channel = 0; channel < 3 && tints_of(light); channel++) {
            const float given = tints_of(light)[first + (size_t)channel];
            const float filled = keeps_tints || given >= FAINTEST_TINT
                                     ? 0
                                     : filled_tint(result, light, x, y, channel);
            *next++ = filled >= FAINTEST_TINT ? filled : given;
        }
    }
    for (size_t channel = 0; channel < 3; channel++)
        divide(result, first + channel, emission, tints + channel, out + channel);
    return next;
}
