/* Image files for lobecl: OpenEXR, TIFF, PNG, JPEG, PFM and Radiance, and the recognition of
 * renderers' passes. The conventions of lobecl.h hold here. docs/files.md says what is read and
 * written. */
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
    const char *format;     /* "OpenEXR", "TIFF", "PNG", "JPEG", "PFM" or "Radiance" */
    const char *renderer;   /* NULL when not recognised */
    uint32_t width, height; /* of the colour's pixels, to which every pass is aligned */
    lobecl_windows windows;
    const char *view_layer; /* that the passes are of; NULL if the file has none */
    const char *eye;        /* the same for a stereo file's eyes */
    double frame_number;    /* as the main file's header gives it; NaN if that gives none */
} lobecl_frame_info;

typedef struct lobecl_layer_info {
    const char *name;     /* "" for the main image's channels, which have no prefix */
    const char *channels; /* as named in the file: "R,G,B,A" */
    const char *type;     /* as stored: "half", "float", "8-bit" */
} lobecl_layer_info;

typedef struct lobecl_pass_info {
    const char *role;     /* as in lobecl_filter_input */
    const char *source;   /* for people: the layers it comes from, and their file if another */
    const char *path;     /* of its file */
    const char *curve;    /* as in lobecl_frame_set_curve, or "tagged" for another in its file */
    const char *encoding; /* as in lobecl_frame_set_encoding; NULL for a role with no choice */
    const char *eye;      /* of its layers; NULL unless its file has several */
    const char *layer;    /* the first that it comes from, without its eye; "" for the main image */
} lobecl_pass_info;

typedef struct lobecl_light_info {
    const char *layer;  /* its name in the main file */
    const char *source; /* for people: the layer, and any colour that multiplies it */
} lobecl_light_info;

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

/* The prefixes of the main file's layers that have a colour of their own; NULL past the last. */
LOBECL_API const char *lobecl_frame_view_layer_at(const lobecl_frame *frame, size_t index);
/* Starts afresh with the passes recognised in that view layer. At first, a frame has those of the
 * first that has guides. */
LOBECL_API lobecl_status lobecl_frame_set_view_layer(lobecl_frame *frame, const char *name);

/* The eyes of a stereo file, which OpenEXR calls views, that have a colour; NULL past the last. */
LOBECL_API const char *lobecl_frame_eye_at(const lobecl_frame *frame, size_t index);
/* Starts afresh with the passes recognised in that eye, in the same view layer. At first, a frame
 * has those of the first eye. */
LOBECL_API lobecl_status lobecl_frame_set_eye(lobecl_frame *frame, const char *name);

/* Every frame opens with a "color", since its file may be wanted for the guides alone. Call this
 * before filtering that colour. It gives LOBECL_ERROR_MISSING_INPUT if the file holds only guides
 * or mattes, and logs a warning that names the layer if that was a guess, or the colour space if
 * that is unknown. */
LOBECL_API lobecl_status lobecl_frame_check_color(const lobecl_frame *frame);

/* `*layer` names the layer that LOBECL_KEEP_PASSES would replace, if Blender has already denoised
 * it. That is told by comparing it with "Noisy Image". Otherwise it is NULL. */
LOBECL_API lobecl_status lobecl_frame_find_denoised(lobecl_frame *frame, const char **layer);

/* Takes a role from `layer` of the file at `path`. A NULL `path` means the main file. A NULL
 * `layer` means the layer recognised for that role, or the image of a file of one pass. With both
 * NULL the frame goes without the role. Assign "color" first: other passes must fit it, and it
 * drops the recognised "diffuse", "emission" and "variance", as "albedo" drops the recognised parts
 * of it. A colour from another view layer or eye brings that one's guides. */
LOBECL_API lobecl_status lobecl_frame_assign(lobecl_frame *frame, const char *role,
                                             const char *path, const char *layer);

/* Takes the roles that are neither recognised nor assigned from those of `paths` whose names mark
 * them as the main file's passes, such as shot_normal.0001.exr for shot.0001.exr. Give it the files
 * of the main file's folder. One that does not fit is left out, with a warning. */
LOBECL_API lobecl_status lobecl_frame_find_passes(lobecl_frame *frame, const char *const *paths,
                                                  size_t count);

/* Says whether the file of a role that the frame has holds "srgb" or "linear" values, until the
 * role is assigned again. By default only colours and albedos have a curve: the one that their
 * file is tagged with, or else sRGB if they are stored as integers. */
LOBECL_API lobecl_status lobecl_frame_set_curve(lobecl_frame *frame, const char *role,
                                                const char *curve);

/* Says in the same way what a pass's values mean, so that they are converted as it is read.
 * "depth": "planar", "ray" (converted only if there is a camera), "inverted", "ndc",
 * "reversed-ndc". "roughness": "perceptual", "glossiness", "squared". "motion": "pixels",
 * "blender". */
LOBECL_API lobecl_status lobecl_frame_set_encoding(lobecl_frame *frame, const char *role,
                                                   const char *encoding);

/* Has passes read as if the colour had this data window, until it is assigned again: 0 where the
 * file has no pixels. Passes read so far are no longer valid. */
LOBECL_API lobecl_status lobecl_frame_set_window(lobecl_frame *frame, const lobecl_window *data);

/* A pass as linear floats, top row first, colour premultiplied, ready for lobecl_filter_input.
 * `*data` is NULL if the frame lacks the role. It belongs to the frame, and stays valid until the
 * frame is closed, or that role is assigned, dropped, or given a curve or an encoding, or
 * "color" is assigned. */
LOBECL_API lobecl_status lobecl_frame_read(lobecl_frame *frame, const char *role,
                                           const float **data, lobecl_layout *layout);

/* Adds a layer of the main file to the lights, which are for lobecl_filter_layer. A NULL `layer`
 * adds all that are recognised as light in the colour's view layer. Repeats and the colour itself
 * are ignored. Lights last until "color" is assigned; add them before reading, to share its work.
 */
LOBECL_API lobecl_status lobecl_frame_add_light(lobecl_frame *frame, const char *layer);
/* NULL past the last. */
LOBECL_API const lobecl_light_info *lobecl_frame_light_at(const lobecl_frame *frame, size_t index);
/* As lobecl_frame_read, in three channels. Where the renderer keeps a light's colour apart, as
 * Blender does, this is their product. */
LOBECL_API lobecl_status lobecl_frame_read_light(lobecl_frame *frame, size_t index,
                                                 const float **data, lobecl_layout *layout);

/* The camera in the main file's header, or the one that was set; NULL if there is none. */
LOBECL_API const lobecl_camera *lobecl_frame_camera(const lobecl_frame *frame);
/* A depth that was read before is no longer valid. */
LOBECL_API lobecl_status lobecl_frame_set_camera(lobecl_frame *frame, const lobecl_camera *camera);

/* Fails as lobecl_image_write would for an unknown extension or an unwritable place, so that a
 * program can find out before doing the work. */
LOBECL_API lobecl_status lobecl_image_check_path(const char *path);

/* Writes linear grey, RGB or premultiplied RGBA in the format of the path's extension. The file
 * appears whole or not at all. `like`, if not NULL, is the frame that the image was made from: its
 * windows, metadata, colour space and kind of alpha carry over. The file holds `gain` * value; PNG
 * holds that in the colour space of `like` if its colour was stored as integers, and else in sRGB.
 */
LOBECL_API lobecl_status lobecl_image_write(const char *path, const void *data,
                                            const lobecl_layout *layout, const lobecl_frame *like,
                                            double gain);

/* Images that are written like `frame` get the colour space of `source` instead, as upsampled light
 * does that of the small render. `source` must be open during those writes; NULL undoes this. */
LOBECL_API lobecl_status lobecl_frame_set_color_source(lobecl_frame *frame,
                                                       const lobecl_frame *source);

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

/* A frame's filtered images, laid out as they were read. This struct never grows. */
typedef struct lobecl_result {
    lobecl_frame *frame;
    const float *color;
    const float *const *lights; /* one for each of the frame's */
} lobecl_result;

enum { LOBECL_KEEP_PASSES = 1 };

/* Writes OpenEXR: the colour as lobecl_image_write does, and each light under its own name, divided
 * by any colour that was multiplied in. With LOBECL_KEEP_PASSES in `flags`, it writes a copy of the
 * main file with the results in place of their layers; then `count` may pass 1, for frames of one
 * file's view layers and eyes. Without that flag, several results must be of different eyes, and
 * become a part each. `others`, which may be none, are as in lobecl_image_write_all. */
LOBECL_API lobecl_status lobecl_results_write(const char *path, const lobecl_result *results,
                                              size_t count, uint32_t flags,
                                              const lobecl_image_file *others, size_t other_count);

#ifdef __cplusplus
}
#endif
#endif
