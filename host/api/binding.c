/* Checking the images that callers bind. */
#include "api/handles.h"

lobecl_status lcl_bind(const char *role, RoleKind kind, const void *data,
                       const lobecl_layout *layout, Image *bound)
{
    Image image = {0};
    if (data)
        TRY(lcl_image_view(role, data, layout, &image));
    if (data && kind == KIND_MOTION && image.channels < 2)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has 1 channel, expected 2 or 4", role);
    if (data && kind != KIND_SCALAR && kind != KIND_MOTION && image.channels < 3 &&
        (kind == KIND_VECTOR || image.channels == 2))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has %d channel%s, expected %s3 or 4", role,
                    image.channels, image.channels == 1 ? "" : "s", kind == KIND_RGB ? "1, " : "");
    *bound = image;
    return LOBECL_OK;
}

lobecl_status lcl_bind_output(const char *role, RoleKind kind, void *data,
                              const lobecl_layout *layout, Image *bound)
{
    Image image;
    TRY(lcl_bind(role, kind, data, layout, &image));
    if (data && !lcl_image_is_writable(&image))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: the output's strides, which count bytes, make its samples overlap", role);
    *bound = image;
    return LOBECL_OK;
}

lobecl_status lcl_bind_map(const char *role, void *data, const lobecl_layout *layout, Image *bound)
{
    Image image;
    TRY(lcl_bind_output(role, KIND_SCALAR, data, layout, &image));
    if (image.channels > 1)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has %d channels, expected 1", role, image.channels);
    *bound = image;
    return LOBECL_OK;
}
