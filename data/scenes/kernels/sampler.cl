/* Random points: pairs of Sobol dimensions, shuffled and Owen-scrambled for each pixel, after
 * Burley, "Practical Hash-based Owen Scrambling". */

typedef struct Sampler {
    uint pixel_seed, index;
    int white_noise;
} Sampler;

enum { PAIR_PIXEL, PAIR_LENS, PAIR_FIRST_BOUNCE };
enum { PAIR_LIGHT, PAIR_SCATTER, PAIR_CHOICES, PAIRS_PER_BOUNCE };

uint reverse_bits(uint x)
{
    x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
    x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
    x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
    x = ((x >> 8) & 0x00ff00ffu) | ((x & 0x00ff00ffu) << 8);
    return (x >> 16) | (x << 16);
}

/* Takes a binary fraction with its digits reversed. Each step lets a bit depend on lower bits
 * alone, which is what makes it an Owen scramble. */
uint scramble_reversed(uint x, uint seed)
{
    x ^= x * 0x3d20adeau;
    x = (x + seed) * ((seed >> 16) | 1u);
    x ^= x * 0x05526c56u;
    x ^= x * 0x53a22864u;
    return reverse_bits(x);
}

/* The second Sobol matrix is Pascal's triangle modulo 2. */
uint times_pascal(uint x)
{
    x ^= (x >> 1) & 0x55555555u;
    x ^= (x >> 2) & 0x33333333u;
    x ^= (x >> 4) & 0x0f0f0f0fu;
    x ^= (x >> 8) & 0x00ff00ffu;
    return x ^ (x >> 16);
}

float2 sample_pair(const Sampler *sampler, int pair)
{
    const uint seed = hash_pair(sampler->pixel_seed, (uint)pair);
    if (sampler->white_noise) {
        const uint bits = hash_pair(seed, sampler->index);
        return (float2)(to_unit(bits), to_unit(hash_pair(bits, seed)));
    }
    const uint index = scramble_reversed(reverse_bits(sampler->index), seed);
    return (float2)(to_unit(scramble_reversed(index, hash_pair(seed, 0u))),
                    to_unit(scramble_reversed(times_pascal(index), hash_pair(seed, 1u))));
}

float2 sample_disc(float2 u)
{
    return sqrt(u.x) * on_circle(u.y);
}

float sample_tent(float u)
{
    return u < 0.5f ? sqrt(2.0f * u) - 1.0f : 1.0f - sqrt(2.0f - 2.0f * u);
}

/* Pixels from the centre. The bell is a Gaussian cut off at 1.5 pixels, close to Cycles' default
 * Blackman-Harris window. */
float2 sample_filter(int filter, float2 u)
{
    if (filter == FILTER_TENT)
        return (float2)(sample_tent(u.x), sample_tent(u.y));
    if (filter == FILTER_BELL)
        return 0.42f * sqrt(fmax(-2.0f * native_log(1.0f - 0.9983f * u.x), 0.0f)) * on_circle(u.y);
    return filter == FILTER_BOX ? u - 0.5f : (float2)(0.0f);
}
