/* What the host passes to kernels. This file is both C and OpenCL C, so every field is a 4-byte
 * int or float. */
#ifndef LOBECL_KERNELS_PARAMS_H
#define LOBECL_KERNELS_PARAMS_H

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
enum { STATISTIC_MEAN = 0, STATISTIC_VARIANCE = 3, STATISTIC_PLANES };
enum { OUTLIER_KEPT = 0, OUTLIER_SHARE = 3, OUTLIER_PLANES = 6 };
enum {
    RESIDUAL_COLOR,   /* squared departure of a pixel from its similar neighbours */
    RESIDUAL_ALBEDO,  /* the same, as predicted from the albedo */
    RESIDUAL_PRODUCT, /* of the two departures */
    RESIDUAL_FREEDOM, /* the share of a pixel's variance that RESIDUAL_COLOR shows */
    RESIDUAL_NORMAL,  /* squared distance to the nearest neighbouring normal */
    RESIDUAL_GIVEN,   /* the variance pass, in the units of RESIDUAL_COLOR */
    RESIDUAL_PLANES
};
enum { NOISE_COLOR, NOISE_NORMAL, NOISE_ALBEDO, NOISE_TEXTURE, NOISE_PLANES };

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
    int part, follows_alpha;
    int counted[4];       /* the left, top, right and bottom of the pixels whose faults count */
    int has_unit_normals; /* in the planes */
    float exposure;
    float normal_scale, normal_offset; /* n = scale * stored + offset */
    float depth_scale;                 /* brings typical depths to 1 */
    float depth_plane[4];              /* without a depth pass, depth = plane . (position, 1) */
    float fixed_roughness;             /* without a roughness pass */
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

/* A setting that follows the noise around each pixel. Its log2 is `base` plus the three NOISE_
 * planes and the log2 of its lobe's breadth times their powers, and at most `ceiling`. */
typedef struct Adaptive {
    float base, color_power, normal_power, albedo_power, lobe_power, ceiling;
} Adaptive;

typedef struct OutlierParams {
    float sigma_normal, sigma_depth;
    float threshold; /* standard deviations */
    float kept;      /* share of an outlier's excess that goes to its neighbours: 0 or 1 */
} OutlierParams;

typedef struct ResidualParams {
    float sigma_normal, sigma_depth;
    int has_variance;
} ResidualParams;

typedef struct NoiseParams {
    float frame_variance, frame_weight; /* stand in where few neighbours are alike */
    float normal_floor, albedo_floor;   /* grain below these does not count */
    float texture_gain, texture_prior;
    float texture_least, texture_most;
    float own_share; /* of a pixel's own residual in its variance */
    Adaptive variance;
    int has_variance;
} NoiseParams;

typedef struct SmoothParams {
    Adaptive sigma_x, sigma_y; /* pixels, of all passes together */
    float covered;             /* pixels squared that earlier passes can supply */
    Adaptive sigma_depth, sigma_normal, sigma_albedo;
    Adaptive beta;
    Adaptive tau; /* width of the smoothing kernel; for lobes, 1 / sqrt(kappa) */
    int is_first; /* starts the weight map */
    int is_last;  /* need not pass on its statistics */
    CustomValues custom;
} SmoothParams;

/* Of a pass of a smoother or a baseline. */
typedef struct VariantParams {
    int has_total, is_first; /* of the weight map, as above */
    int writes_mean;         /* for a later pass */
    float spread;            /* if positive, the variance is written too, times this */
    /* The log2 of the tolerance is the base plus the power times NOISE_COLOR. */
    float tolerance_base, tolerance_power;
    int reach, is_vertical; /* of kernels that loop by themselves */
    float sigma_spatial, sigma_normal, sigma_albedo, critical_value;
    float phi_color, phi_normal, phi_depth;
    int has_variance;
} VariantParams;

/* The network's features. A guide's end with a 1, and an absent guide has none. */
enum {
    FEATURE_COLOR = 0,
    FEATURE_ALBEDO = 6,
    FEATURE_NORMAL = 10,
    FEATURE_FOLLOWED_NORMAL = 15,
    FEATURE_DEPTH = 19,
    FEATURE_ROUGHNESS = 23,
    FEATURE_LOBE = 25,
    FEATURE_VARIANCE = 31,
    FEATURE_DIFFUSE = 33,
    FEATURE_EMISSION = 43,
    FEATURE_FAULTS = 45, /* negative light, very bright light, and a variance that is unknown */
    FEATURE_COUNT = 48
};
enum { OBSERVED_FEATURES = 16 };

/* The network sees light by a local exposure, which is metered in square blocks of pixels. A corner
 * between blocks draws on METER_REACH of them each way. */
enum { METER_BLOCK = 16, METER_REACH = 3 };
enum { COLUMN_MOST, COLUMN_REST, COLUMN_CONTRAST, COLUMN_PLANES };
enum { METERED_STOPS /* times the weight */, METERED_WEIGHT, METERED_PLANES };

/* Layers make their outputs in blocks of this many. */
enum { BLOCK = 8, ASCENT_BLOCK = 16 };

/* A level's first planes are the keys by which its pixels are compared. One more for each part of
 * the light says how far a pixel is trusted. */
enum { KEYS = 4 };
enum { TRUST_REST = KEYS, TRUST_DIFFUSE };

/* A level's light is followed by its normals and its local exposure, pooled alike. */
enum { POOLED_NORMAL = LIGHT_PLANES, POOLED_EXPOSURE = POOLED_NORMAL + 3, POOLED_PLANES };

/* A blend's taps to each side of a pixel. */
enum { BLEND_REACH = 2 };

/* What a level's head gives for each pixel. */
enum {
    HEAD_FINE = 0,       /* log2 weights of a 5x5 square without its corners and centre, in rows */
    HEAD_COARSE = 20,    /* of the 2x2 nearest pixels of the coarser level */
    HEAD_SHARPNESS = 24, /* of each key */
    HEAD_NORMAL_SHARPNESS = HEAD_SHARPNESS + KEYS,
    HEAD_TEXTURE,
    HEAD_GAIN,
    HEAD_OUTPUTS,
    HEAD_PITCH = 32
};

typedef struct MeterParams {
    Grid source;
    int height; /* of the frame */
    Format color;
    float exposure;
} MeterParams;

typedef struct EmbedParams {
    PackParams images;
    Grid corners; /* of the meter's blocks; of no width if the network has no meter */
    int has_view, has_cleaned_color;
} EmbedParams;

/* A layer that joins two levels runs over the coarser. */
typedef struct LayerParams {
    Grid finer;
    int inputs, blocks;
    int block_floats; /* of weights */
} LayerParams;

typedef struct ObserveParams {
    int blocks, has_albedo, is_split;
} ObserveParams;

typedef struct BlendParams {
    UnpackParams images; /* at the finest level */
    Grid coarser;        /* of no width at the coarsest */
    int inputs, trust_plane, has_albedo;
    float gain_share; /* 0 to 1 */
    float reluctance; /* taken from the log2 weight of every tap but the pixel's own */
    int is_first;     /* starts the weight map */
} BlendParams;

/* A round has LIMIT_ROUND multiply-adds. */
enum { LIMIT_PLANES = 12, LIMIT_ROUND = 16 * LIMIT_PLANES };

typedef struct LimitParams {
    int rounds;
    float factor;
} LimitParams;

/* An accumulator's planes hold samples, with channels interleaved. */
enum { SUM_MEAN, SUM_TALLY, SUM_PLANES };

/* Values of the TALLY define, which says what SUM_TALLY holds. */
#define TALLY_NONE 0
#define TALLY_SPREAD 1 /* the weighted sum of squared departures from the mean */
#define TALLY_WEIGHT 2 /* of the subframes that met a surface */

/* Of the widest pixel filter. */
enum { FOOTPRINT_REACH = 2, FOOTPRINT_TAPS = 2 * FOOTPRINT_REACH + 1 };

typedef struct AccumulateParams {
    Format image;
    int pixels_across;
    int is_first, has_other_tally;
    float x_weights[FOOTPRINT_TAPS], y_weights[FOOTPRINT_TAPS]; /* each sums to 1 */
    float share;                                                /* the image's, in the new mean */
    float spread_weight; /* its share times the weight that came before */
    float weight;        /* the shutter's */
} AccumulateParams;

typedef struct ResolveParams {
    Grid sums;
    Format result;
    int channels, plane; /* of the sums */
    float scale;
} ResolveParams;

/* An upsampler describes each small pixel, and weighs the 3x3 around each large one. */
enum {
    SITE_COLOR = 0,
    SITE_ALPHA = 3,
    SITE_TINT,
    SITE_NORMAL = 7,
    SITE_NEARNESS = 10,
    SITE_AXIS,
    SITE_VARIANCE = 14,
    SITE_COVERAGE,
    SITE_ROUGHNESS,
    SITE_PLANES
};
enum { UPSAMPLE_TAPS = 9 };
enum {
    ESTIMATE_COLOR = 0,
    ESTIMATE_KINSHIP = 3, /* 0 to 1: how like its parent a large pixel is */
    ESTIMATE_ALPHA,
    ESTIMATE_WEIGHTS,
    ESTIMATE_PLANES = ESTIMATE_WEIGHTS + UPSAMPLE_TAPS
};

/* Its constants, for penalties in log2 units. docs/upsampling.md has the formulas. */
#define LIKENESS_CORE 0.04f
#define LIKENESS_POWER 0.6f
#define CUT_SHARPNESS 6.0f
#define PERFECT_PENALTY 0.0015f
#define DEPTH_PENALTY_CAP 8.0f
#define LEAST_COVERAGE 1e-4f
#define KINSHIP_FALL 0.125f
#define CORRECTION_GAIN 0.9f
#define CORRECTION_FLOOR 0.25f

typedef struct ShrinkParams {
    Grid large;
    Format image, result;
    int skips_background;
} ShrinkParams;

typedef struct EnlargeParams {
    PackParams images;
    Grid small;
    Format unlikeness;
    int has_alpha;
    float spline_x, spline_y; /* the B-spline's share against the tent's */
    float sigma_normal, sigma_depth, sigma_albedo;
    float beta, smoothing; /* 1 / kappa */
    float texture;
    CustomValues custom;
} EnlargeParams;

typedef struct ShortfallParams {
    Grid large;
    int has_alpha;
} ShortfallParams;

typedef struct CorrectParams {
    Grid small;
    Format emission, result;
    int has_alpha;
    float exposure;
} CorrectParams;

typedef struct MoveParams {
    Format format;
    int width, height;
} MoveParams;

/* A frame draws on at most so many others. */
enum { MAX_NEIGHBOURS = 8 };

/* Of each pixel in a neighbouring frame, with the gain that carries the nearest pixel's texture
 * there. */
enum { PLACE_X, PLACE_Y, PLACE_GAIN, PLACE_PLANES = PLACE_GAIN + 3 };
enum {
    TRACK_LIKENESS, /* the weight of their surfaces */
    TRACK_CHANGE,   /* the squared distance between their denoised colours */
    TRACK_DRIFT,    /* the mean of those colours' differences */
    TRACK_NOISE,    /* the squared distance from its own denoised colour to its noisy one */
    TRACK_PLANES
};
#define LOST (-1e6f)     /* the place of a pixel that has left the picture */
#define TONE_ALBEDO 0.5f /* with which light is compressed for those distances */

typedef struct TrackParams {
    Format color, position, motion; /* a position is followed in place of the motion */
    int motion_channel, is_aliased;
    int is_reversed; /* the motion is the neighbour's own, which leads back */
    float earlier_projection[12], projection[12]; /* 3 rows; Mesa missizes nested arrays */
    float exposure, nearness_scale;
    float sigma_normal, sigma_albedo, sigma_depth, beta, smoothing;
} TrackParams;

typedef struct TrustParams {
    float around_scale, own_scale, drift_scale;
} TrustParams;

typedef struct MergeParams {
    Format own; /* and the neighbours' */
    int count, is_variance;
    int has_texture; /* and so takes the gain */
} MergeParams;

#endif
