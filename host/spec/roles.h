/* The images that a filter can be given. docs/inputs.md defines their contents. */
#ifndef LOBECL_SPEC_ROLES_H
#define LOBECL_SPEC_ROLES_H

#include <lobecl/lobecl.h>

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
    ROLE_COUNT,
    STILL_ROLES = ROLE_MOTION /* the roles before this one can be averaged over subframes */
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

#endif
