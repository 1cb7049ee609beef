/* The view that the user gave, or else the file's. */
#ifndef LOBECL_CLI_CAMERA_FLAGS_H
#define LOBECL_CLI_CAMERA_FLAGS_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

extern const Flag VIEW_FLAGS[];

/* Its struct_size is 0 if there is none. `frame` may be NULL, and `number` is as in an Opening. */
bool camera_choose(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                   long long number, lobecl_camera *camera);
/* Gives the filter that camera, or takes away its own. */
bool camera_bind(const Arguments *arguments, const lobecl_camera *camera, lobecl_filter *filter);
/* Reports the library's refusal of that camera. */
bool camera_taken(const Arguments *arguments, lobecl_status status);

#endif
