/* Vectors, hashes and the scene's buffers. The host joins the kernel files in a fixed order. */

typedef struct World {
    __global const Stage *stage;
    __global const float4 *nodes;
    __global const float4 *triangles;
    __global const Shading *shadings;
    __global const Material *materials;
} World;

typedef struct Ray {
    float3 origin, direction;
} Ray;

typedef struct Basis {
    float3 x, y, z;
} Basis;

float3 vec(Vec3 v)
{
    return (float3)(v.x, v.y, v.z);
}

float square(float x)
{
    return x * x;
}

float saturate(float x)
{
    return clamp(x, 0.0f, 1.0f);
}

float fraction(float x)
{
    return x - floor(x);
}

float mean3(float3 v)
{
    return (v.x + v.y + v.z) * (1.0f / 3.0f);
}

float max3(float3 v)
{
    return fmax(v.x, fmax(v.y, v.z));
}

/* Cheaper than normalize(), and the zero vector stays zero. */
float3 unit(float3 v)
{
    return v * rsqrt(fmax(dot(v, v), 1e-30f));
}

float2 on_circle(float turns)
{
    const float angle = 2.0f * M_PI_F * turns;
    return (float2)(native_cos(angle), native_sin(angle));
}

/* Duff et al., "Building an Orthonormal Basis, Revisited". */
Basis basis_around(float3 z)
{
    const float side = z.z < 0.0f ? -1.0f : 1.0f;
    const float a = -1.0f / (side + z.z);
    const float b = z.x * z.y * a;
    Basis basis;
    basis.x = (float3)(1.0f + side * z.x * z.x * a, side * b, -side * z.x);
    basis.y = (float3)(b, side + z.y * z.y * a, -z.y);
    basis.z = z;
    return basis;
}

float3 to_local(const Basis *basis, float3 v)
{
    return (float3)(dot(v, basis->x), dot(v, basis->y), dot(v, basis->z));
}

float3 to_world(const Basis *basis, float3 v)
{
    return v.x * basis->x + v.y * basis->y + v.z * basis->z;
}

uint hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint hash_pair(uint a, uint b)
{
    return hash(a + 0x9e3779b9u * (b + 1u));
}

/* In [0, 1), from the high bits. */
float to_unit(uint bits)
{
    return (float)(bits >> 8) * 0x1p-24f;
}
