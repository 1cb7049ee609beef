/* What the calls that write files share. */
#ifndef LOBECL_IO_WRITE_H
#define LOBECL_IO_WRITE_H

#include "io/codecs/output.h"

/* What a file holds beyond the colour, and how. All zero gives just the colour. */
typedef struct WriteOptions {
    const lobecl_pass_image *guides;
    size_t guide_count;
    const lobecl_windows *windows;
    const ChannelSet *sets; /* if there are any, they take the colour's place, and need OpenEXR */
    size_t set_count;
    ImageFile *kept; /* as in Output */
    Storage storage;
    const OcioView *view; /* only for a PNG; may be NULL */
} WriteOptions;

/* Where the colour of an image that is written like this frame came from. NULL is allowed. */
PixelSource lcl_pixel_source(const lobecl_frame *like);

/* The options are those of `first`. No file takes its name until all are complete on disk. */
lobecl_status lcl_write_files(const lobecl_image_file *first, const WriteOptions *options,
                              const lobecl_image_file *others, size_t other_count);
/* As lobecl_passes_write. */
lobecl_status lcl_passes_write(const char *path, const lobecl_pass_image *passes, size_t count,
                               const lobecl_frame *like, WriteOptions options, double gain);

#endif
