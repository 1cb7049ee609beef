/* Noise-free frames of a scene whose geometry and view are known exactly. */
#ifndef LOBECL_TESTS_CHECK_SCENE_H
#define LOBECL_TESTS_CHECK_SCENE_H

#include "check/frame.h"

/* The floor is y = 0; a ball rests on it at the origin, before a low wall. The rest is sky. */
typedef struct Shot {
    int width, height;
    Vector eye, target;
    double roll;         /* radians */
    double fov_x, fov_y; /* degrees; 0 down for square pixels */
    bool floor_only;
} Shot;

/* Takes in floor, ball, wall and sky whatever the frame's shape. */
Shot usual_shot(int width, int height);

/* Its rows are the camera's right, up and back. */
Matrix world_to_camera(const Shot *shot);
/* In world space, and 1 long along the camera's axis. */
Vector ray_through(const Shot *shot, double x, double y);

/* Colour, albedo, world-space normal, depth, position, roughness and the camera. The sky's guides
 * are 0. */
Frame render_shot(const Shot *shot);
/* Fills two channels of the frame's motion pass with the way to where `other` shows each point. */
void put_motion(const Frame *frame, const Shot *other, int first_channel);
/* Adds diffuse light, emission and both albedos, as random shares of the colour and albedo. */
void split_light(Frame *frame);

#endif
