/* Telling whether Blender has already denoised a render, as lobecl_frame_find_denoised does. */
#ifndef LOBECL_IO_DENOISED_H
#define LOBECL_IO_DENOISED_H

#include "io/passes/frame.h"

/* The layer that a result belongs in, if the colour is of the main file. That is the colour's own,
 * except that the result for Blender's "Noisy Image" belongs in "Combined". */
Selection lcl_frame_result_layer(const lobecl_frame *frame);

#endif
