/* Cameras in OpenEXR headers. */
#ifndef LOBECL_IO_CAMERA_H
#define LOBECL_IO_CAMERA_H

#include "io/passes/recognise.h"

/* The angles are those across the data window of `color`. All is 0 if the header describes no
 * perspective camera. */
lobecl_camera lcl_header_camera(const ImageFile *file, Renderer renderer, const Part *color);

#endif
