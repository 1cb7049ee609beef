/* What the host passes to the kernels of more than one method. Each params.h is both C and OpenCL
 * C, so every field is a 4-byte int or float. */
#ifndef LOBECL_KERNELS_LIB_PARAMS_H
#define LOBECL_KERNELS_LIB_PARAMS_H

/* A working buffer is a stack of float planes. Zeros lie before each plane and after the last, so
 * that a vector may be loaded up to PLANE_GUARD floats beside any row. */
enum { PLANE_GUARD = 96 };

typedef struct Grid {
    int width, height;
    int pitch;   /* floats from row to row: whole vectors */
    int plane;   /* floats from plane to plane */
    int spacing; /* pixels between a window's taps */
    int origin;  /* floats before the first plane: PLANE_GUARD or more */
} Grid;

/* The planes of each working buffer. Colour is exposed: the frame's typical level is 0.18. */
enum { LIGHT_COLOR = 0, LIGHT_ALBEDO = 3, LIGHT_PLANES = 6 };
enum { GUIDE_NORMAL = 0, GUIDE_NEARNESS = 3, GUIDE_SLOPE_X, GUIDE_SLOPE_Y, GUIDE_PLANES };
enum { LOBE_AXIS = 0, LOBE_VARIANCE = 3, SG_PLANES = 4, LOBE_STRETCH = 4, ASG_PLANES = 7 };
enum { LOBE_ROUGHNESS = SG_PLANES, CUSTOM_PLANES };
/* The lobe filter's last plane, after those of its weight: 1 where the lobe is refracted, else 0.
 */
#define LOBE_REFRACTS(weight) ((weight) == WEIGHT_ASG ? ASG_PLANES : SG_PLANES)
enum { OUTLIER_KEPT = 0, OUTLIER_SHARE = 3, OUTLIER_PLANES = 6 };
/* Values of the WEIGHT define. */
#define WEIGHT_GEOMETRY 0
#define WEIGHT_DISTRIBUTION 1
#define WEIGHT_SG 2
#define WEIGHT_ASG 3
#define WEIGHT_CUSTOM 4

/* Bits of the USES define: the costly fields that a user's weight names. */
#define USES_STATISTICS 1
#define USES_LOBE 2
#define USES_ROUGHNESS 4

/* The named parameters of a user's weight, in the order of their declarations. */
enum { MAX_PARAMETERS = 16 };
typedef struct CustomValues {
    float at[MAX_PARAMETERS];
} CustomValues;

/* A user's image: tightly packed, channels interleaved. No channels means absent. */
typedef struct Format {
    int channels, is_half;
} Format;

enum { PART_WHOLE, PART_DIFFUSE, PART_SPECULAR, PART_COUNT };

/* The direction seen through pixel (x, y) is origin + x * right + y * down, in the normals' space.
 */
typedef struct Rays {
    float origin[3], right[3], down[3];
} Rays;

typedef struct PackParams {
    Format color, diffuse, emission, albedo, normal, depth, position, roughness, variance;
    Format followed_normal, diffuse_albedo; /* for the network alone */
    Format transmission_albedo;             /* for the lobe filter alone */
    int part, follows_alpha;
    int counted[4];       /* the left, top, right and bottom of the pixels whose faults count */
    int has_unit_normals; /* in the planes */
    float exposure;
    float normal_scale, normal_offset; /* n = scale * stored + offset */
    float depth_scale;                 /* brings typical depths to 1 */
    float depth_plane[4];              /* without a depth pass, depth = plane . (position, 1) */
    float fixed_roughness;             /* without a roughness pass */
    float spread_gain;                 /* how much the spread of normals widens a lobe */
    Rays rays;
} PackParams;

typedef struct LightLayerParams {
    Format layer, color; /* the colour only where fireflies were sought */
    int takes_alpha;     /* of the layer, as its light */
    float exposure;
} LightLayerParams;

/* A matte is alpha, filtered: plainly, as light is wherever the matte is not opaque. */
enum { MATTE_NONE, MATTE_MAKING, MATTE_GIVEN };

typedef struct UnpackParams {
    Format color, emission, albedo, result;
    int part, follows_alpha;
    float exposure;
    int matte, weight_is_half;
    float weight_scale;
} UnpackParams;

typedef struct ChartParams {
    Format pass;
    Grid finer;
} ChartParams;

typedef struct OutlierParams {
    float sigma_normal, sigma_depth;
    float threshold; /* standard deviations */
    float kept;      /* share of an outlier's excess that goes to its neighbours: 0 or 1 */
} OutlierParams;

#endif
