/* Checking the images and cameras that callers give. */
#include "api/handles.h"
#include "base/camera.h"
#include "cl/interop.h"

static lobecl_status bind(const char *what, RoleKind kind, Binding given, bool is_output,
                          Image *bound)
{
    Image image = {0};
    if (!given.data) {
        *bound = image;
        return LOBECL_OK;
    }
    TRY(lcl_image_view(what, given.data, given.layout, &image));
    if (kind == KIND_MOTION && image.channels < 2)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has 1 channel, expected 2 or 4", what);
    if (kind != KIND_SCALAR && kind != KIND_MOTION && image.channels < 3 &&
        (kind == KIND_VECTOR || image.channels == 2))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has %d channel%s, expected %s3 or 4", what,
                    image.channels, image.channels == 1 ? "" : "s", kind == KIND_RGB ? "1, " : "");
    if (is_output && !lcl_image_is_writable(&image))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: the output's strides, which count bytes, make its samples overlap", what);
    if (given.runtime) {
        image.memory = image.data;
        image.offset = (ptrdiff_t)given.offset;
        TRY(lcl_check_device_image(given.runtime, what, &image, is_output));
    }
    *bound = image;
    return LOBECL_OK;
}

lobecl_status lcl_bind(const char *what, RoleKind kind, Binding given, Image *bound)
{
    return bind(what, kind, given, false, bound);
}

lobecl_status lcl_bind_output(const char *what, RoleKind kind, Binding given, Image *bound)
{
    return bind(what, kind, given, true, bound);
}

lobecl_status lcl_bind_map(const char *what, Binding given, Image *bound)
{
    Image image;
    TRY(bind(what, KIND_SCALAR, given, true, &image));
    if (image.channels > 1)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has %d channels, expected 1", what, image.channels);
    *bound = image;
    return LOBECL_OK;
}

lobecl_status lcl_bind_role(const char *role, Binding given, Image inputs[ROLE_COUNT])
{
    Role found;
    TRY(lcl_role_find(role, &found));
    return lcl_bind(role, lcl_role_kind(found), given, &inputs[found]);
}

static lobecl_status check_camera(const lobecl_camera *camera)
{
    if (camera->struct_size < offsetof(lobecl_camera, shift_x) || camera->flags)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "camera: struct_size must be sizeof(lobecl_camera), and flags 0");
    const double x = camera->fov_x, y = camera->fov_y;
    if (!(x >= 0 && x < 180 && y >= 0 && y < 180 && x + y > 0))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "camera: expected a field of view between 0 and 180 degrees, not %g",
                    x > 0 && x < 180 ? y : x);
    if (!isfinite(camera->shift_x + camera->shift_y))
        return FAIL(LOBECL_ERROR_ARGUMENT, "camera: its shift is NaN or infinite");
    for (int i = 0; i < 16; i++)
        if (!isfinite(camera->camera_to_world[i]))
            return FAIL(LOBECL_ERROR_ARGUMENT, "camera: its matrix holds NaN or infinity");
    return LOBECL_OK;
}

lobecl_status lcl_bind_camera(const lobecl_camera *camera, Request *request)
{
    if (camera) {
        const lobecl_camera whole = lcl_whole_camera(camera);
        TRY(check_camera(&whole));
        request->camera = whole;
    }
    request->has_camera = camera != NULL;
    return LOBECL_OK;
}
