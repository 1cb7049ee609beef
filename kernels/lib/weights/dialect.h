/* Comes between a whole program and the user's weight, after the struct of its Parameters. Where
 * pixels go in vectors, it makes the user's floats those vectors. What cannot be read so fails to
 * compile, and the host then does without vectors. */

INLINE vf users_weight(Pixel centre, Pixel neighbour, Parameters parameters);

INLINE vf call_weight(const Pixel *centre, const Pixel *neighbour, const CustomValues *values)
{
    const union {
        CustomValues values;
        Parameters named;
    } parameters = {*values};
    return users_weight(*centre, *neighbour, parameters.named);
}

#define PARAMETER(name, value)

#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wuninitialized"
#pragma clang diagnostic error "-Wimplicit-function-declaration"

#if LANES > 1

/* NaN stays NaN, as it would without vectors. */
INLINE vf lanes_exp2(vf x)
{
    return x < 127.0f ? power_of_two(x) : x * INFINITY;
}

INLINE vf lanes_log2(vf x)
{
    return ((x > 0.0f) & (x < INFINITY)) ? binary_log(x) : x == 0.0f ? (vf)-INFINITY : x + sqrt(x);
}

INLINE vf lanes_pow(vf x, vf y)
{
    const vf size = y == 0.0f ? (vf)1.0f : lanes_exp2(y * lanes_log2(fabs(x)));
    const vi whole = convert_vi(between(y, -1e9f, 1e9f));
    const vf signed_size = (whole & 1) != 0 ? -size : size;
    return x < 0.0f ? (convert_vf(whole) == y ? signed_size : (vf)NAN) : size;
}

#undef exp2
#undef exp
#undef log2
#undef log
#undef pow
#undef native_exp
#undef dot
#undef length
#undef distance
#undef normalize
#define exp2(x) lanes_exp2(x)
#define exp(x) lanes_exp2(M_LOG2E_F *(x))
#define log2(x) lanes_log2(x)
#define log(x) (M_LN2_F * lanes_log2(x))
#define pow(x, y) lanes_pow(x, y)
#define native_exp(x) exp(x)
#define dot(a, b) dot3(a, b)
#define length(a) square_root(dot3(a, a))
#define distance(a, b) square_root(squared_distance3(a, b))
#define normalize(a) normalize3(a)
#define float vf

#elif NATIVE_MATH

#undef exp2
#undef exp
#undef log2
#undef log
#undef length
#undef distance
#define exp2(x) native_exp2(x)
#define exp(x) native_exp(x)
#define log2(x) native_log2(x)
#define log(x) native_log(x)
#define length(a) native_sqrt(dot(a, a))
#define distance(a, b) length((a) - (b))

#endif
