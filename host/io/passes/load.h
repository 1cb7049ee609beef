/* Loading the images of passes, aligned to their frame's colour. */
#ifndef LOBECL_IO_LOAD_H
#define LOBECL_IO_LOAD_H

#include "io/passes/frame.h"

/* Loads every pass of the frames. Frames that share a file and their windows share its decoding. */
lobecl_status lcl_frames_load(lobecl_frame *const *frames, size_t count);
/* Loads this pass, if the frame has it, and with it all others that come from the same file. */
lobecl_status lcl_pass_load(lobecl_frame *frame, Pass *pass);
/* As lobecl_frame_read. The frame must not allow halves. */
lobecl_status lcl_pass_read(lobecl_frame *frame, Pass *pass, const float **data,
                            lobecl_layout *layout);

#endif
