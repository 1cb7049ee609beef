/* Opening a frame, with the choices that lobecl_frame_open does not offer. */
#ifndef LOBECL_IO_OPEN_H
#define LOBECL_IO_OPEN_H

#include "io/passes/frame.h"

typedef struct FrameSetup {
    Log log;
    Resources resources;
    /* Optional. Files that this frame has open are shared with it, so that all view layers and eyes
     * of a file can be loaded by decoding it once. It must outlive the new frame. */
    const lobecl_frame *origin;
} FrameSetup;

/* Of the file `name`, or of `bytes` if that is not NULL. */
lobecl_status lcl_frame_open(const char *name, const void *bytes, size_t size,
                             const FrameSetup *setup, lobecl_frame **out);

#endif
