#include "check/frame.h"

Raster filled_raster(int width, int height, int channels, double value)
{
    Raster raster = {NULL, width, height, channels};
    raster.values = test_memory(sample_count(raster) * sizeof(float));
    for (size_t i = 0; i < sample_count(raster); i++)
        raster.values[i] = (float)value;
    return raster;
}

Raster mapped_raster(Raster raster, double scale, double offset)
{
    const Raster mapped = filled_raster(raster.width, raster.height, raster.channels, 0);
    for (size_t i = 0; i < sample_count(raster); i++)
        mapped.values[i] = (float)(raster.values[i] * scale + offset);
    return mapped;
}

Raster with_channels(Raster raster, int channels)
{
    const Raster copy = filled_raster(raster.width, raster.height, channels, 1);
    FOR_PIXELS (raster, x, y)
        for (int channel = 0; channel < channels && channel < raster.channels; channel++)
            pixel_of(copy, x, y)[channel] = pixel_of(raster, x, y)[channel];
    return copy;
}

void set_grey(Raster raster, int x, int y, double value)
{
    for (int channel = 0; channel < raster.channels; channel++)
        pixel_of(raster, x, y)[channel] = (float)value;
}

void set_vector(Raster raster, int x, int y, Vector value)
{
    float *pixel = pixel_of(raster, x, y);
    pixel[0] = (float)value.x;
    pixel[1] = (float)value.y;
    pixel[2] = (float)value.z;
}

Vector vector_of(Raster raster, int x, int y)
{
    const float *pixel = pixel_of(raster, x, y);
    return (Vector){pixel[0], pixel[1], pixel[2]};
}

void add_noise(Raster raster, double deviation)
{
    for (size_t i = 0; i < sample_count(raster); i++)
        raster.values[i] *= (float)exp(deviation * random_gaussian() - deviation * deviation / 2);
}

Raster variance_of_noise(Raster noisy, double deviation)
{
    const Raster variance = mapped_raster(noisy, 1, 0);
    for (size_t i = 0; i < sample_count(variance); i++)
        variance.values[i] *= variance.values[i] * (float)-expm1(-deviation * deviation);
    return variance;
}

uint16_t half_from_float(float value)
{
    if (isnan(value))
        return 0x7e00;
    const double size = fmin(fabsf(value), 65536);
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* The leading 1, and any carry from rounding, go into the exponent's bits. */
    const long bits = (exponent + 14) * 1024L + lrint(ldexp(size, 10 - exponent));
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

uint16_t *halves_of(Raster raster)
{
    uint16_t *halves = test_memory(sample_count(raster) * sizeof *halves);
    for (size_t i = 0; i < sample_count(raster); i++)
        halves[i] = half_from_float(raster.values[i]);
    return halves;
}

double mean_in(Raster raster, Region region)
{
    double sum = 0;
    for (int y = region.top; y < region.bottom; y++)
        for (int x = region.left; x < region.right; x++)
            for (int channel = 0; channel < raster.channels; channel++)
                sum += pixel_of(raster, x, y)[channel];
    return sum / ((region.right - region.left) * (region.bottom - region.top) * raster.channels);
}

double rms_difference(Raster a, Raster b)
{
    assert_that(sample_count(a) == sample_count(b));
    double sum = 0;
    for (size_t i = 0; i < sample_count(a); i++)
        sum += pow((double)a.values[i] - b.values[i], 2);
    return sqrt(sum / (double)sample_count(a));
}

double worst_difference(Raster found, Raster expected, double floor)
{
    assert_that(sample_count(found) == sample_count(expected));
    double worst = 0;
    for (size_t i = 0; i < sample_count(found); i++) {
        const double wanted = expected.values[i];
        const double difference = fabs(found.values[i] - wanted) / fmax(fabs(wanted), floor);
        if (isnan(difference))
            return NAN;
        worst = fmax(worst, difference);
    }
    return worst;
}

Frame flat_frame(int width, int height, double color)
{
    Frame frame = {width, height, .camera = {.struct_size = sizeof(lobecl_camera), .fov_x = 10}};
    frame.passes[ROLE_COLOR] = filled_raster(width, height, 3, color);
    frame.passes[ROLE_ALBEDO] = filled_raster(width, height, 3, 0.6);
    frame.passes[ROLE_NORMAL] = filled_raster(width, height, 3, 0);
    frame.passes[ROLE_DEPTH] = filled_raster(width, height, 1, 4);
    frame.passes[ROLE_ROUGHNESS] = filled_raster(width, height, 1, 0.5);
    FOR_PIXELS (frame, x, y)
        set_vector(frame.passes[ROLE_NORMAL], x, y, (Vector){0, 0, 1});
    return frame;
}
