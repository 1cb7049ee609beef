/* The images that a filter can be given. docs/inputs.md defines their contents. */
#ifndef LOBECL_SPEC_ROLES_H
#define LOBECL_SPEC_ROLES_H

#include <lobecl/lobecl.h>
#include <stdbool.h>

/* Saved states hold these numbers, so a new role goes last. */
typedef enum Role {
    ROLE_COLOR,
    ROLE_ALBEDO,
    ROLE_NORMAL,
    ROLE_DEPTH,
    ROLE_POSITION,
    ROLE_ROUGHNESS,
    ROLE_VARIANCE,
    ROLE_DIFFUSE,
    ROLE_DIFFUSE_ALBEDO,
    ROLE_SPECULAR_ALBEDO,
    ROLE_EMISSION,
    ROLE_FOLLOWED_NORMAL,
    ROLE_MOTION,
    ROLE_CHARTS,
    ROLE_TRANSMISSION_ALBEDO,
    ROLE_MOMENT1,
    ROLE_MOMENT2,
    ROLE_MOMENT3,
    ROLE_SAMPLE_COUNT,
    ROLE_COUNT,
    STILL_ROLES =
        ROLE_MOTION /* the roles before this one are a still's light and its usual guides */
} Role;

typedef enum RoleKind {
    KIND_RGB,    /* three channels, or one for grey */
    KIND_VECTOR, /* three channels */
    KIND_SCALAR, /* one channel */
    KIND_MOTION, /* two channels, or four */
} RoleKind;

const char *lcl_role_name(Role role);
RoleKind lcl_role_kind(Role role);
lobecl_status lcl_role_find(const char *name, Role *role);

/* The statistics of a pixel's samples, which are given all together or not at all. */
static inline bool lcl_is_moment(Role role)
{
    return role >= ROLE_MOMENT1 && role <= ROLE_SAMPLE_COUNT;
}

#endif
