/* Arithmetic on points, directions and colours. */
#ifndef TRACE_VEC_H
#define TRACE_VEC_H

#include "kernels/layout.h"

#include <math.h>

#define PI 3.14159265f

static inline Vec3 vec(float x, float y, float z)
{
    return (Vec3){x, y, z};
}

static inline Vec3 grey(float level)
{
    return vec(level, level, level);
}

static inline Vec3 add(Vec3 a, Vec3 b)
{
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 sub(Vec3 a, Vec3 b)
{
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 times(Vec3 a, float factor)
{
    return vec(a.x * factor, a.y * factor, a.z * factor);
}

static inline Vec3 product(Vec3 a, Vec3 b)
{
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 blend(Vec3 a, Vec3 b, float t)
{
    return add(a, times(sub(b, a), t));
}

static inline float dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 cross(Vec3 a, Vec3 b)
{
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float length(Vec3 a)
{
    return sqrtf(dot(a, a));
}

/* The zero vector stays zero. */
static inline Vec3 unit(Vec3 a)
{
    return times(a, 1 / (length(a) + 1e-30f));
}

/* A unit vector at right angles to `a`, level unless `a` is nearly upright. */
static inline Vec3 perpendicular(Vec3 a)
{
    return unit(cross(fabsf(unit(a).z) < 0.99f ? vec(0, 0, 1) : vec(0, 1, 0), a));
}

/* Radians: anticlockwise from +x, and up from the horizon. */
static inline Vec3 heading(float azimuth, float elevation)
{
    return vec(cosf(azimuth) * cosf(elevation), sinf(azimuth) * cosf(elevation), sinf(elevation));
}

#endif
