/* What the host and the kernels share. Every field takes four bytes, so that C and OpenCL C lay
 * the structs out alike. Lengths are in metres and z is up. */
#ifndef TRACE_LAYOUT_H
#define TRACE_LAYOUT_H

typedef struct Vec3 {
    float x, y, z;
} Vec3;

/* The first plane of each pass. */
enum {
    PASS_COLOR = 0,
    PASS_ALBEDO = 3,
    PASS_FOLLOWED_NORMAL = 6,
    PASS_NORMAL = 9,
    PASS_DEPTH = 12,
    PASS_ROUGHNESS = 13,
    PASS_VARIANCE = 14,
    PASS_DIFFUSE = 17,
    PASS_DIFFUSE_ALBEDO = 20,
    PASS_SPECULAR_ALBEDO = 23,
    PASS_EMISSION = 26,
    PASS_TRANSMISSION = 29,        /* the part of the specular light that the first hit refracts */
    PASS_TRANSMISSION_ALBEDO = 32, /* likewise a part of PASS_SPECULAR_ALBEDO */
    PASS_MATERIAL = 35,            /* the index of the one that the depth's ray hits, or -1 */
    PASS_PLANES = 36,
};

/* The first plane of each pass of a reference. */
enum { REFERENCE_COLOR = 0, REFERENCE_DIFFUSE = 3, REFERENCE_EMISSION = 6, REFERENCE_PLANES = 9 };

/* ---- Geometry ---- */

/* Read as three float4. The front is the side of edge1 x edge2. */
typedef struct Triangle {
    Vec3 corner;
    int unused0;
    Vec3 edge1;
    int unused1;
    Vec3 edge2;
    int unused2;
} Triangle;

typedef struct Vertex {
    Vec3 normal;
    float u, v; /* metres along the surface */
} Vertex;

typedef struct Shading {
    Vertex vertices[3];
    int material;
} Shading;

enum { BVH_LEAF_BITS = 3, BVH_MAX_DEPTH = 56 };

/* Read as two float4. Node 0 is the root. */
typedef struct Node {
    Vec3 low;
    int link; /* the first of two adjacent children, or ~(first << BVH_LEAF_BITS | count) */
    Vec3 high;
    int unused;
} Node;

/* ---- Materials ---- */

enum {
    PATTERN_NONE,
    PATTERN_CHECKS,
    PATTERN_PLAID,
    PATTERN_STRIPES,
    PATTERN_TILES,
    PATTERN_BRICKS,
    PATTERN_DOTS,
    PATTERN_WALLPAPER,
    PATTERN_PRINT,
    PATTERN_CELLS,
    PATTERN_PLANKS,
    PATTERN_WOOD,
    PATTERN_PICTURE,
    PATTERN_MARBLE,
    PATTERN_WAVES,
    PATTERN_NOISE,
    PATTERN_KINDS,
    PATTERN_FIRST_COSTLY = PATTERN_WALLPAPER,
};

typedef struct Pattern {
    int kind;
    unsigned int seed;
    float frequency_u, frequency_v; /* cells a metre */
    float angle;                    /* radians */
    float shape;                    /* 0 to 1: width of lines, size of dots, harshness of noise */
} Pattern;

enum { MATERIAL_LAMBERT, MATERIAL_PLASTIC, MATERIAL_METAL, MATERIAL_GLASS, MATERIAL_EMITTER };

typedef struct Material {
    int kind;
    Vec3 color, cell_color; /* each cell of the pattern takes a mix of these */
    Vec3 figure_color;      /* lines, dots and veins */
    Pattern color_pattern;
    Pattern grain_pattern; /* darkens the colour by up to `grain` */
    float grain;
    Pattern roughness_pattern;
    float roughness, figure_roughness; /* square roots of GGX alpha */
    Pattern bump_pattern;
    float bump; /* height, in cells of its pattern */
    float ior;
} Material;

/* ---- Light ---- */

enum { LIGHT_SPHERE, LIGHT_QUAD, LIGHT_SUN, LIGHT_SKY };
enum { MAX_LIGHTS = 10, MAX_GLOWS = 4 };

/* As in Cycles, lamps cast no shadows. LIGHT_SKY has no radiance of its own: it asks for shadow
 * rays towards the upper half of Sky. */
typedef struct Light {
    int kind;
    int hidden;        /* from camera rays, as Blender's lamps are */
    Vec3 position;     /* centre, or unit direction of the sun */
    float radius;      /* of a sphere; radians for the sun */
    Vec3 side1, side2; /* a quad's perpendicular half sides; it shines towards side1 x side2 */
    Vec3 radiance;
    float share; /* of the shadow rays, relative to the other lights */
} Light;

typedef struct Glow {
    Vec3 direction, radiance;
    float size;     /* 1 - cosine of the angular radius */
    float softness; /* of the rim, over 0 and up to 1 */
} Glow;

typedef struct Sky {
    Vec3 zenith, horizon, ground, cloud;
    float cloud_cover, cloud_frequency;
    float skyline; /* sine of the height of dark blocks on the horizon */
    unsigned int seed;
    int glow_count;
    Glow glows[MAX_GLOWS];
} Sky;

/* ---- Camera and integrator ---- */

typedef struct Camera {
    Vec3 position, right, up, back;
    float tan_half_fov; /* across the width */
    float lens_radius, focus_depth;
    float shift_x, shift_y; /* tangents from the axis to the image's centre, y down */
    Vec3 shutter_travel;    /* how far it moves while the shutter is open, */
    Vec3 shutter_spin;      /* and the axis that it turns about, times a small angle */
} Camera;

enum { FILTER_BOX, FILTER_TENT, FILTER_BELL, FILTER_POINT };

typedef struct Integrator {
    int filter;
    float offset_x, offset_y; /* of the filter from the pixel's centre, in pixels, y down */
    int white_noise;          /* in place of Sobol points */
    int max_bounces, max_diffuse_bounces;
    float clamp_indirect;      /* limit on the mean of a contribution's channels; 0 for none */
    float blur_glossy;         /* as Cycles' Filter Glossy; 0 for none */
    float follow_roughness;    /* albedo and followed normal look through smoother surfaces */
    int plain_specular_albedo; /* leaves a dielectric's Fresnel term out of that pass */
} Integrator;

typedef struct Stage {
    Camera camera;
    Integrator integrator;
    Sky sky;
    float light_gain; /* scales all emitted light */
    int light_count;
    Light lights[MAX_LIGHTS];
} Stage;

#endif
