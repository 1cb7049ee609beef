/* What the calls that write files share. */
#ifndef LOBECL_IO_WRITE_H
#define LOBECL_IO_WRITE_H

#include "io/format.h"

/* What a file holds beyond the colour. */
typedef struct Extras {
    const lobecl_pass_image *guides;
    size_t guide_count;
    const lobecl_windows *windows;
    const Overlay *overlays; /* if there are any, they are all the channels, and need OpenEXR */
    size_t overlay_count;
    Picture *kept; /* as in Output */
} Extras;

/* The extras are those of `first`. No file takes its name until all are complete on disk. */
lobecl_status lcl_write_files(const lobecl_image_file *first, const Extras *extras,
                              const lobecl_image_file *others, size_t other_count);

#endif
