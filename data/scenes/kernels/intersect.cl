/* Rays against the bounding volume hierarchy. */

typedef struct Hit {
    float distance;
    float2 barycentric; /* along edge1 and edge2 */
    int triangle;       /* -1 for none */
} Hit;

#define FAR 1e20f
#define NO_NODE INT_MIN

/* Where the ray enters the box, or FAR if it does not before `limit`. */
float enter_box(float3 low, float3 high, float3 origin, float3 inverse, float limit)
{
    const float3 a = (low - origin) * inverse, b = (high - origin) * inverse;
    /* Comparisons, since fmin and fmax pay on CPUs for handling NaN, which cannot arise here. */
    const float3 nearer = a < b ? a : b, farther = a < b ? b : a;
    const float entry = max(max(nearer.x, nearer.y), max(nearer.z, 0.0f));
    const float leaving = min(min(farther.x, farther.y), min(farther.z, limit));
    return entry <= leaving * 1.000001f ? entry : FAR;
}

/* Moeller and Trumbore's test, slightly generous so that shared edges have no cracks. */
void hit_triangle(const World *world, Ray ray, int index, Hit *hit)
{
    __global const float4 *triangle = world->triangles + 3 * index;
    const float3 offset = ray.origin - triangle[0].xyz;
    const float3 edge1 = triangle[1].xyz, edge2 = triangle[2].xyz;
    const float3 p = cross(ray.direction, edge2), q = cross(offset, edge1);
    const float inverse = native_recip(dot(edge1, p));
    const float u = dot(offset, p) * inverse, v = dot(ray.direction, q) * inverse;
    const float t = dot(edge2, q) * inverse;
    if (u >= -1e-6f && v >= -1e-6f && u + v <= 1.000001f && t > 0.0f && t < hit->distance) {
        hit->distance = t;
        hit->barycentric = (float2)(u, v);
        hit->triangle = index;
    }
}

/* The nearest triangle before `limit`, or the first one found if any will do. */
Hit intersect(const World *world, Ray ray, float limit, bool any_will_do)
{
    Hit hit;
    hit.distance = limit;
    hit.barycentric = (float2)(0.0f);
    hit.triangle = -1;
    const float3 inverse = 1.0f / (fabs(ray.direction) < 1e-12f ? (float3)(1e-12f) : ray.direction);
    int stack[BVH_MAX_DEPTH + 1];
    int top = 0;
    stack[top++] = NO_NODE;
    int link = as_int(world->nodes[0].w);
    while (link != NO_NODE) {
        while (link >= 0) {
            __global const float4 *pair = world->nodes + 2 * link;
            const float4 low0 = pair[0], high0 = pair[1], low1 = pair[2], high1 = pair[3];
            const float entry0 = enter_box(low0.xyz, high0.xyz, ray.origin, inverse, hit.distance);
            const float entry1 = enter_box(low1.xyz, high1.xyz, ray.origin, inverse, hit.distance);
            const bool in_order = entry0 <= entry1;
            if (max(entry0, entry1) < FAR)
                stack[top++] = in_order ? as_int(low1.w) : as_int(low0.w);
            link = in_order ? as_int(low0.w) : as_int(low1.w);
            if (min(entry0, entry1) >= FAR)
                link = stack[--top];
        }
        if (link == NO_NODE)
            break;
        const int first = ~link >> BVH_LEAF_BITS, count = ~link & ((1 << BVH_LEAF_BITS) - 1);
        for (int i = first; i < first + count; i++)
            hit_triangle(world, ray, i, &hit);
        link = any_will_do && hit.triangle >= 0 ? NO_NODE : stack[--top];
    }
    return hit;
}
