/* Sets a random scene in motion: its camera, its lamps, and a few props that fly through it. */
#ifndef TRACE_ANIMATION_H
#define TRACE_ANIMATION_H

#include "compose/compose.h"
#include "compose/scenes.h"

enum { MAX_MOVERS = 5 };

/* Steady motion: a turn about an axis through `pivot`, and then a shift. */
typedef struct Motion {
    Vec3 pivot;
    Vec3 spin;     /* the axis, times radians a frame */
    Vec3 velocity; /* metres a frame */
} Motion;

typedef struct Mover {
    Motion motion; /* its pivot is the prop's middle */
    float size;
    uint32_t seed;      /* of its shape and its materials */
    int first_material; /* of its own, which are the last ones up to the next mover's */
} Mover;

typedef struct Lamp {
    Vec3 velocity;
    float stops;    /* by which it brightens in a frame */
    float switched; /* the time from which on it is `after` times as bright */
    float after;
} Lamp;

/* Time is in frames, and at 0 the stage is the still scene's. */
typedef struct Animation {
    Stage stage;
    int triangle_count, material_count; /* of the scene without its movers */
    Motion camera;
    float shutter; /* the share of a frame that the camera's motion blurs */
    Lamp lamps[MAX_LIGHTS];
    int mover_count;
    Mover movers[MAX_MOVERS];
} Animation;

/* For the loaded scene, whose images will have this size. */
lobecl_status draw_animation(Renderer *renderer, uint32_t seed, const Scene *scene, Crop crop,
                             Animation *animation);

/* Brings the scene to that time, and loads it. */
lobecl_status load_moment(Renderer *renderer, Animation *animation, float time, Scene *scene);

/* From that moment's PASS_PLANES, fills four planes: how far right and down each pixel's surface
 * was one frame earlier, and the same for one frame later. */
void find_vectors(const Animation *animation, float time, Crop crop, const float *passes,
                  float *vectors);

#endif
