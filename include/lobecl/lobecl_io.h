/* Image files for lobecl: OpenEXR, TIFF, PNG and PFM, and the recognition of renderers' passes.
 * The conventions of lobecl.h hold here. docs/files.md says what is read and written. */
#ifndef LOBECL_IO_H
#define LOBECL_IO_H

#include "lobecl.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One render: a main file, and the passes found in it or assigned from other files. */
typedef struct lobecl_frame lobecl_frame;

/* In pixels, y down, as in OpenEXR. These two structs never grow. */
typedef struct lobecl_window {
    int32_t x, y, width, height;
} lobecl_window;

typedef struct lobecl_windows {
    lobecl_window data;    /* the pixels that there are */
    lobecl_window display; /* the whole picture */
} lobecl_windows;

typedef struct lobecl_frame_info {
    const char *format;     /* "OpenEXR", "TIFF", "PNG" or "PFM" */
    const char *renderer;   /* NULL when not recognised */
    uint32_t width, height; /* of the colour's pixels, to which every pass is aligned */
    lobecl_windows windows;
} lobecl_frame_info;

typedef struct lobecl_layer_info {
    const char *name;     /* "" for the main image's channels, which have no prefix */
    const char *channels; /* as named in the file: "R,G,B,A" */
    const char *type;     /* as stored: "half", "float", "8-bit" */
} lobecl_layer_info;

typedef struct lobecl_pass_info {
    const char *role;   /* as in lobecl_filter_input */
    const char *source; /* for people: the layers it comes from, and their file if another */
} lobecl_pass_info;

/* Reads the header and recognises passes; pixels are read when first asked for. `log` may be NULL.
 */
LOBECL_API lobecl_status lobecl_frame_open(const char *path, lobecl_log_fn log, void *user,
                                           lobecl_frame **out);
/* The same for a file's bytes, which must outlive the frame. `name` is for messages. */
LOBECL_API lobecl_status lobecl_frame_open_memory(const char *name, const void *bytes, size_t size,
                                                  lobecl_log_fn log, void *user,
                                                  lobecl_frame **out);
/* NULL is allowed. */
LOBECL_API void lobecl_frame_close(lobecl_frame *frame);

LOBECL_API const lobecl_frame_info *lobecl_frame_describe(const lobecl_frame *frame);
/* The main file's layers, and the passes recognised or assigned; NULL past the last. */
LOBECL_API const lobecl_layer_info *lobecl_frame_layer_at(const lobecl_frame *frame, size_t index);
LOBECL_API const lobecl_pass_info *lobecl_frame_pass_at(const lobecl_frame *frame, size_t index);

/* Takes a role from `layer` of the file at `path`. A NULL `path` means the main file. A NULL
 * `layer` means the layer recognised for that role, or the image of a file of one pass. With both
 * NULL the frame goes without the role. Assign "color" first: other passes must fit it, and it
 * drops the recognised "diffuse", "emission" and "variance", as "albedo" drops the recognised parts
 * of it. */
LOBECL_API lobecl_status lobecl_frame_assign(lobecl_frame *frame, const char *role,
                                             const char *path, const char *layer);

/* Says whether the file of a role that the frame has holds "srgb" or "linear" values, until the
 * role is assigned again. By default only colours and albedos stored as integers are sRGB. */
LOBECL_API lobecl_status lobecl_frame_set_curve(lobecl_frame *frame, const char *role,
                                                const char *curve);

/* Has passes read as if the colour had this data window, until it is assigned again: 0 where the
 * file has no pixels. Passes read so far are no longer valid. */
LOBECL_API lobecl_status lobecl_frame_set_window(lobecl_frame *frame, const lobecl_window *data);

/* A pass as linear floats, top row first, colour premultiplied, ready for lobecl_filter_input.
 * `*data` is NULL if the frame lacks the role. It belongs to the frame, and stays valid until the
 * frame is closed, or that role is assigned, dropped or given a curve, or "color" is assigned. */
LOBECL_API lobecl_status lobecl_frame_read(lobecl_frame *frame, const char *role,
                                           const float **data, lobecl_layout *layout);

/* The camera in the main file's header, or NULL. */
LOBECL_API const lobecl_camera *lobecl_frame_camera(const lobecl_frame *frame);

/* Fails as lobecl_image_write would for an unknown extension or an unwritable place, so that a
 * program can find out before doing the work. */
LOBECL_API lobecl_status lobecl_image_check_path(const char *path);

/* Writes linear grey, RGB or premultiplied RGBA in the format of the path's extension. The file
 * appears whole or not at all. `like`, if not NULL, is the frame that the image was made from: its
 * windows, metadata and kind of alpha carry over. PNG holds sRGB(`gain` * value); the other formats
 * hold `gain` * value. */
LOBECL_API lobecl_status lobecl_image_write(const char *path, const void *data,
                                            const lobecl_layout *layout, const lobecl_frame *like,
                                            double gain);

/* The arguments of lobecl_image_write. This struct never grows. */
typedef struct lobecl_image_file {
    const char *path;
    const void *data;
    const lobecl_layout *layout;
    const lobecl_frame *like;
    double gain;
} lobecl_image_file;

/* Writes files that belong together: none takes its name until all are complete on disk. */
LOBECL_API lobecl_status lobecl_image_write_all(const lobecl_image_file *files, size_t count);

/* This struct never grows. */
typedef struct lobecl_pass_image {
    const char *role;
    const void *data;
    const lobecl_layout *layout;
} lobecl_pass_image;

/* As lobecl_image_write, for the "color" that comes first. In OpenEXR the other passes become
 * layers that lobecl_frame_open recognises; other formats go without them. `windows`, if not NULL,
 * take the place of those of `like`. */
LOBECL_API lobecl_status lobecl_passes_write(const char *path, const lobecl_pass_image *passes,
                                             size_t count, const lobecl_frame *like,
                                             const lobecl_windows *windows, double gain);

#ifdef __cplusplus
}
#endif
#endif
