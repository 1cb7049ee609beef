#include "spec/roles.h"

#include "base/error.h"

#include <string.h>

static const struct {
    const char *name;
    RoleKind kind;
} ROLES[ROLE_COUNT] = {
    [ROLE_COLOR] = {"color", KIND_RGB},
    [ROLE_ALBEDO] = {"albedo", KIND_RGB},
    [ROLE_NORMAL] = {"normal", KIND_VECTOR},
    [ROLE_DEPTH] = {"depth", KIND_SCALAR},
    [ROLE_POSITION] = {"position", KIND_VECTOR},
    [ROLE_ROUGHNESS] = {"roughness", KIND_SCALAR},
    [ROLE_VARIANCE] = {"variance", KIND_RGB},
    [ROLE_DIFFUSE] = {"diffuse", KIND_RGB},
    [ROLE_DIFFUSE_ALBEDO] = {"diffuse-albedo", KIND_RGB},
    [ROLE_SPECULAR_ALBEDO] = {"specular-albedo", KIND_RGB},
    [ROLE_EMISSION] = {"emission", KIND_RGB},
    [ROLE_FOLLOWED_NORMAL] = {"followed-normal", KIND_VECTOR},
    [ROLE_MOTION] = {"motion", KIND_MOTION},
    [ROLE_CHARTS] = {"charts", KIND_RGB},
    [ROLE_TRANSMISSION_ALBEDO] = {"transmission-albedo", KIND_RGB},
    [ROLE_MOMENT1] = {"moment1", KIND_RGB},
    [ROLE_MOMENT2] = {"moment2", KIND_RGB},
    [ROLE_MOMENT3] = {"moment3", KIND_RGB},
    [ROLE_SAMPLE_COUNT] = {"sample-count", KIND_SCALAR},
};

const char *lcl_role_name(Role role)
{
    return ROLES[role].name;
}

RoleKind lcl_role_kind(Role role)
{
    return ROLES[role].kind;
}

lobecl_status lcl_role_find(const char *name, Role *role)
{
    for (*role = 0; name && *role < ROLE_COUNT; ++*role)
        if (strcmp(name, ROLES[*role].name) == 0)
            return LOBECL_OK;
    return FAIL(LOBECL_ERROR_ARGUMENT,
                "unknown role '%s': expected color, or a guide such as albedo or normal",
                name ? name : "");
}

const char *lobecl_role_at(size_t index)
{
    return index < ROLE_COUNT ? ROLES[index].name : NULL;
}
