/* Cameras as callers give them. */
#ifndef LOBECL_BASE_CAMERA_H
#define LOBECL_BASE_CAMERA_H

#include <lobecl/lobecl.h>
#include <string.h>

/* Fields past its struct_size are 0. */
static inline lobecl_camera lcl_whole_camera(const lobecl_camera *given)
{
    lobecl_camera whole = {0};
    memcpy(&whole, given, given->struct_size < sizeof whole ? given->struct_size : sizeof whole);
    return whole;
}

#endif
