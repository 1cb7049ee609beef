#include "ref/images.h"

#include <float.h>

Pixel beside(const Call *call, Pixel pixel, int dx, int dy)
{
    return (Pixel){(int)clamped(pixel.x + dx, 0, call->grid.width - 1),
                   (int)clamped(pixel.y + dy, 0, call->grid.height - 1)};
}

/* What an area of plus infinity stands for; 0 if the pixel lies in none. */
static double overflowed(const Call *call, int argument, Format format, Pixel pixel, int channel)
{
    double level = 65504;
    int others = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const Pixel other = {pixel.x + dx, pixel.y + dy};
            if ((!dx && !dy) || !is_inside(call, other))
                continue;
            const double value = sample_at(call, argument, format, other, channel);
            others += value == INFINITY;
            level = isfinite(value) ? fmax(level, value) : level;
        }
    }
    return others >= 2 ? level : 0;
}

double repaired(Reader *reader, int argument, Format format, int channel)
{
    if (!format.channels)
        return 0;
    const Call *call = reader->call;
    channel = format.channels > 1 ? channel : 0;
    const double own = sample_at(call, argument, format, reader->pixel, channel);
    if (isfinite(own))
        return own;
    reader->found_bad = true;
    const double level =
        own > 0 && channel < 3 ? overflowed(call, argument, format, reader->pixel, channel) : 0;
    if (level > 0)
        return level;
    for (int step = 1; step <= 32; step *= 2) {
        double sum = 0, count = 0;
        for (int dy = -step; dy <= step; dy += step) {
            for (int dx = -step; dx <= step; dx += step) {
                const double value =
                    sample_at(call, argument, format, beside(call, reader->pixel, dx, dy), channel);
                sum += isfinite(value) ? value : 0;
                count += isfinite(value) ? 1 : 0;
            }
        }
        if (count > 0)
            return sum / count;
    }
    return 0;
}

double coverage_of(Reader *reader, int color, Format format, bool follows_alpha)
{
    if (format.channels < 4 || !follows_alpha)
        return 1;
    double light = 0;
    for (int channel = 0; channel < 3; channel++)
        light += repaired(reader, color, format, channel);
    const double alpha = repaired(reader, color, format, 3);
    return alpha <= 0 && light > 0 ? 1 : clamped(alpha, 0, 1);
}

double modulation(Reader *reader, int albedo, Format format, int channel, double coverage)
{
    const double value = format.channels ? repaired(reader, albedo, format, channel) : coverage;
    return clamped(value, 0, 1) + 0.04 * coverage + 1e-7;
}

void expect_stored(const Reader *reader, int argument, Format format, int channel,
                   Estimate expected)
{
    const double largest = format.is_half ? 65504 : FLT_MAX;
    if (fabs(expected.value) - expected.doubt > largest)
        expected.doubt = 0;
    expected.value = clamped(expected.value, -largest, largest);
    expect_sample(reader->call, argument, format, reader->pixel, channel, expected);
}

double solidity_of(const Call *call, int matte, const UnpackParams *params, Pixel pixel)
{
    if (params->matte != MATTE_GIVEN)
        return params->matte == MATTE_NONE;
    return clamped((sample_at(call, matte, (Format){1, false}, pixel, 0) - 0.95) / 0.05, 0, 1);
}

double alpha_of(Reader *reader, int color, int matte, const UnpackParams *params)
{
    if (params->matte == MATTE_GIVEN)
        return sample_at(reader->call, matte, (Format){1, false}, reader->pixel, 0);
    return params->color.channels == 4 ? repaired(reader, color, params->color, 3) : 1;
}
