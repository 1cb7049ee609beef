/* Procedural textures. Each returns (figure, cell), both from 0 to 1: how far the point is part
 * of a line, dot or vein, and a value that varies from one cell or region to the next. */

uint hash_cell(float2 cell, uint seed)
{
    return hash(seed + (uint)(int)cell.x * 0x8da6b343u + (uint)(int)cell.y * 0xd8163841u);
}

float2 cell_point(float2 cell, uint seed)
{
    const uint bits = hash_cell(cell, seed);
    return (float2)((float)(bits & 0xffffu), (float)(bits >> 16)) * 0x1p-16f;
}

float noise_corner(float2 cell, float2 inside, float2 corner, uint seed)
{
    return dot(2.0f * cell_point(cell + corner, seed) - 1.0f, inside - corner);
}

/* Gradient noise, within about 0.6 of zero. */
float gradient_noise(float2 p, uint seed)
{
    const float2 cell = floor(p), f = p - cell;
    const float2 s = f * f * f * (f * (6.0f * f - 15.0f) + 10.0f);
    return mix(mix(noise_corner(cell, f, (float2)(0.0f, 0.0f), seed),
                   noise_corner(cell, f, (float2)(1.0f, 0.0f), seed), s.x),
               mix(noise_corner(cell, f, (float2)(0.0f, 1.0f), seed),
                   noise_corner(cell, f, (float2)(1.0f, 1.0f), seed), s.x),
               s.y);
}

float fractal_noise(float2 p, uint seed, int octaves, float persistence)
{
    float sum = 0.0f, amplitude = 1.0f;
    for (int i = 0; i < octaves; i++) {
        sum += amplitude * gradient_noise(p, seed + (uint)i);
        p = (float2)(1.8f * p.x - 1.3f * p.y, 1.3f * p.x + 1.8f * p.y);
        amplitude *= persistence;
    }
    return sum;
}

/* A step with a narrow ramp, so that bump mapping finds a slope there. */
float inside_edge(float distance, float limit)
{
    return saturate((limit - distance) * 80.0f + 0.5f);
}

/* Rows of blocks `length` long, each row shifted by `shift` blocks. */
float2 blocks(float2 p, float block_length, float shift, float joint, uint seed)
{
    p.x = p.x / block_length + shift * floor(p.y);
    const float2 cell = floor(p), to_edge = 0.5f - fabs(p - cell - 0.5f);
    return (float2)(inside_edge(fmin(to_edge.x * block_length, to_edge.y), joint),
                    to_unit(hash_cell(cell, seed)));
}

float2 voronoi(float2 p, float joint, uint seed)
{
    const float2 home = floor(p);
    float nearest = 9.0f, second = 9.0f, value = 0.0f;
    for (int i = 0; i < 9; i++) {
        const float2 cell = home + convert_float2((int2)(i % 3 - 1, i / 3 - 1));
        const float2 point = cell_point(cell, seed), offset = cell + point - p;
        const float squared = dot(offset, offset);
        second = fmin(second, fmax(nearest, squared));
        value = squared < nearest ? fraction(97.0f * point.x) : value;
        nearest = fmin(nearest, squared);
    }
    return (float2)(inside_edge(sqrt(second) - sqrt(nearest), joint), value);
}

/* Staggered rosettes in a diamond lattice. */
float2 wallpaper(float2 p, float shape, uint seed)
{
    p.x += 0.5f * floor(p.y);
    const float2 q = p - floor(p) - 0.5f;
    const float radius = sqrt(dot(q, q)), diamond = fabs(q.x) + fabs(q.y);
    float2 petal = q / fmax(radius, 1e-6f);
    for (uint i = 0; i <= seed % 3u; i++)
        petal = (float2)(petal.x * petal.x - petal.y * petal.y, 2.0f * petal.x * petal.y);
    const float rosette = inside_edge(radius, 0.15f + 0.15f * shape + 0.09f * petal.x);
    const float lattice = seed & 8u ? inside_edge(fabs(diamond - 0.5f), 0.03f) : 0.0f;
    return (float2)(fmax(rosette - inside_edge(radius, 0.06f), lattice), step(diamond, 0.5f));
}

/* Lines of blocky letters with gaps between the words. */
float2 lettering(float2 p, uint seed)
{
    const float2 cell = floor(p), stroke = floor((p - cell) * (float2)(4.0f, 7.0f));
    const uint bits = hash_cell(cell, seed);
    const bool letter = stroke.x < 3.0f && stroke.y < 5.0f && (bits >> 24) > 45u;
    const uint ink = letter ? ((bits | bits >> 7) >> (uint)(3.0f * stroke.y + stroke.x)) & 1u : 0u;
    return (float2)((float)ink, to_unit(hash_cell(floor(p * 0.1f), seed)));
}

/* The kinds built on fractal noise share one call of it. */
float2 organic(int kind, float2 p, float shape, uint seed)
{
    const bool wooden = kind == PATTERN_PLANKS || kind == PATTERN_WOOD;
    float2 plank = (float2)(0.0f, 0.5f);
    if (kind == PATTERN_PLANKS)
        plank = blocks(p, 7.0f, 0.382f, 0.03f * shape, seed);
    if (wooden)
        p = p * (float2)(0.25f, 3.0f) + 37.0f * plank.y;
    const float broad = gradient_noise(0.6f * p, ~seed);
    if (kind == PATTERN_WAVES)
        return (float2)(0.5f + broad, 0.5f);
    if (kind == PATTERN_PICTURE)
        p += (float2)(2.0f, -1.5f) * broad;
    const float fine = fractal_noise(p, seed, 5, 0.45f + 0.4f * shape);
    if (wooden) {
        const float ring = square(fraction(7.0f * broad + 0.7f * fine));
        return (float2)(saturate(plank.x + 0.35f * ring + 0.5f * fine + 0.15f),
                        saturate(plank.y + broad));
    }
    if (kind == PATTERN_MARBLE)
        return (float2)(square(saturate(1.0f - 7.0f * fabs(fine + broad))), saturate(0.5f + fine));
    if (kind == PATTERN_PICTURE)
        return (float2)(saturate(25.0f * (fine - 0.12f)),
                        saturate(fraction(2.5f * broad + 0.3f * fine) + 0.6f * fine));
    return (float2)(saturate(0.5f + 1.3f * fine), saturate(0.5f + 1.5f * broad));
}

float2 pattern_at(__global const Pattern *pattern, float2 uv)
{
    const int kind = pattern->kind;
    if (kind == PATTERN_NONE)
        return (float2)(0.0f);
    const uint seed = pattern->seed;
    const float shape = pattern->shape;
    const float2 turn = on_circle(pattern->angle * (0.5f * M_1_PI_F));
    const float2 p = (float2)(pattern->frequency_u * (turn.x * uv.x + turn.y * uv.y),
                              pattern->frequency_v * (turn.x * uv.y - turn.y * uv.x)) +
                     0.37f;
    const float2 cell = floor(p), centred = p - cell - 0.5f;
    const float band = 0.05f + 0.3f * shape, random = to_unit(hash_cell(cell, seed));
    switch (kind) {
    case PATTERN_CHECKS:
        return (float2)((float)((int)(cell.x + cell.y) & 1), random);
    case PATTERN_PLAID:
        return (float2)(0.5f * (inside_edge(fabs(centred.x), band) +
                                inside_edge(fabs(centred.y), band)),
                        0.0f);
    case PATTERN_STRIPES:
        return (float2)(inside_edge(fabs(centred.x), band),
                        to_unit(hash_pair(seed, (uint)(int)cell.x)));
    case PATTERN_TILES:
        return blocks(p, 1.0f, 0.0f, 0.05f * shape, seed);
    case PATTERN_BRICKS:
        return blocks(p, 2.6f, 0.5f, 0.02f + 0.08f * shape, seed);
    case PATTERN_CELLS:
        return voronoi(p, 0.15f * shape, seed);
    case PATTERN_DOTS:
        return (float2)(inside_edge(sqrt(dot(centred, centred)), 0.08f + band), 0.0f);
    case PATTERN_WALLPAPER:
        return wallpaper(p, shape, seed);
    case PATTERN_PRINT:
        return lettering(p, seed);
    default:
        return organic(kind, p, shape, seed);
    }
}
