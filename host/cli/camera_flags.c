#include "camera_flags.h"

#include "camera_file.h"
#include "paths.h"

const Flag VIEW_FLAGS[] = {
    {"camera", 0, "FILE", "a JSON file with fov_x_deg and camera_to_world"},
    {"fov", 0, "DEGREES", "horizontal field of view"},
    {0},
};

/* The user's word comes first; then the position pass, which cannot disagree with the picture. */
bool camera_choose(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                   long long number, lobecl_camera *camera)
{
    char filled[PATH_BYTES];
    const char *path = path_of_frame(argument(arguments, "camera"), number, filled);
    if (!path && !argument(arguments, "fov")) {
        const lobecl_camera *header = has_position ? NULL : lobecl_frame_camera(frame);
        *camera = header ? *header : (lobecl_camera){0};
        return true;
    }
    *camera = (lobecl_camera){.struct_size = sizeof *camera};
    if (path && !camera_read(path, camera))
        return false;
    if (argument(arguments, "fov"))
        camera->fov_y = 0;
    return argument_number(arguments, "fov", 0.01, 179, &camera->fov_x);
}

bool camera_bind(const Arguments *arguments, const lobecl_camera *camera, lobecl_filter *filter)
{
    return camera_taken(arguments,
                        lobecl_filter_set_camera(filter, camera->struct_size ? camera : NULL));
}

bool camera_taken(const Arguments *arguments, lobecl_status status)
{
    const char *path = argument(arguments, "camera");
    return status == LOBECL_OK || REFUSE("%s: %s", path ? path : "the view", lobecl_last_error());
}
