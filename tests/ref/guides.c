#include "ref/guides.h"

static const double BACKGROUND = -1e12;

double deviation_of(Reader *reader, const PackParams *params, int channel)
{
    const double variance = fmax(repaired(reader, VARIANCE, params->variance, channel), 0);
    return fmin(sqrt(variance) * params->exposure, BRIGHTEST);
}

Vector decoded_normal(Reader *reader, int argument, Format format, double scale, double offset)
{
    double stored[3];
    for (int i = 0; i < 3; i++)
        stored[i] = clamped(repaired(reader, argument, format, i), -1e6, 1e6);
    const double shift = length_of(vector_from(stored)) > 0 ? offset : 0;
    const Vector normal = moved((Vector){shift, shift, shift}, vector_from(stored), scale);
    return length_of(normal) > 1 ? unit(normal) : normal;
}

static Estimate depth_at(const Call *call, const PackParams *params, Pixel pixel)
{
    if (params->depth.channels)
        return exactly(sample_at(call, DEPTH, params->depth, pixel, 0));
    Estimate depth = {params->depth_plane[3], ROUNDING * fabsf(params->depth_plane[3])};
    bool is_origin = true;
    for (int i = 0; i < 3; i++) {
        const double coordinate = sample_at(call, POSITION, params->position, pixel, i);
        is_origin &= coordinate == 0;
        depth.value += coordinate * params->depth_plane[i];
        depth.doubt += ROUNDING * fabs(coordinate * params->depth_plane[i]);
    }
    return is_origin ? exactly(0) : depth;
}

Estimate nearness_at(const Call *call, const PackParams *params, Pixel pixel)
{
    const Estimate depth = depth_at(call, params, pixel);
    const double relative = depth.value * params->depth_scale, size = fabs(depth.value);
    if (isnan(relative) || relative <= 0 || size >= 1e10 || size == 65504)
        return exactly(BACKGROUND);
    const double nearness = 1 / clamped(relative, 1e-6, 1e9);
    return (Estimate){nearness, nearness * (ROUNDING + depth.doubt / size)};
}

static bool adjoins_background(const Call *call, const PackParams *params, Pixel pixel)
{
    static const Pixel SIDES[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        const Pixel next = beside(call, pixel, SIDES[i].x, SIDES[i].y);
        if ((next.x != pixel.x || next.y != pixel.y) && nearness_at(call, params, next).value < 0)
            return true;
    }
    return false;
}

bool has_bad_depth(const Call *call, const PackParams *params, Pixel pixel)
{
    const double depth = depth_at(call, params, pixel).value;
    return isnan(depth) || (isinf(depth) && !adjoins_background(call, params, pixel));
}

static Vector widened(const float parts[3])
{
    return (Vector){parts[0], parts[1], parts[2]};
}

Vector ray_at(const Rays *rays, Pixel pixel)
{
    const Vector along_row = moved(widened(rays->origin), widened(rays->right), pixel.x);
    return unit(moved(along_row, widened(rays->down), pixel.y));
}
