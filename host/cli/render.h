/* A render as the user named it: a main file, passes from elsewhere, and a view. */
#ifndef LOBECL_CLI_RENDER_H
#define LOBECL_CLI_RENDER_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

extern const Flag PASS_FLAGS[], ENCODING_FLAGS[], VIEW_FLAGS[];

// clang-format off
#define VIEW_LAYER_FLAG {"view-layer", 0, "NAME", "the one view layer to take, of a file that has several"}
// clang-format on

/* `main_file` is FILE or FILE:LAYER. The caller closes the frame, also after a failure. The frame
 * has motion only if the flag "temporal" is given. */
bool render_open(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                 lobecl_frame **frame);

/* The same with only the flags of the roles that pass the test. */
typedef bool (*RoleTest)(const char *role);
bool render_open_part(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                      RoleTest takes, lobecl_frame **frame);

/* The same with the number in place of # in the passes' files. */
bool render_open_numbered(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                          long long number, lobecl_frame **frame);

/* All the choices of the calls above, and more. */
typedef struct Opening {
    lobecl_log_fn log;
    RoleTest takes;   /* NULL takes every role */
    long long number; /* or -1 */
    const char *view_layer;
    bool opens_every_view_layer; /* in other calls, so that the first is no guess to report */
    bool keeps_motion;
    bool finds_passes; /* in files beside the main one. The caller must report them */
    const void *bytes; /* the main file's, if it is in memory */
    size_t size;
} Opening;

bool render_open_as(const Arguments *arguments, const char *main_file, const Opening *opening,
                    lobecl_frame **frame);

/* Only reading shows whether the pixels are all there. */
bool render_read(lobecl_frame *frame);

/* NULL if the frame lacks it. */
const lobecl_pass_info *render_pass(const lobecl_frame *frame, const char *role);
/* Where a role's pass comes from, for people; NULL if the frame lacks it. */
const char *render_source(const lobecl_frame *frame, const char *role);

/* Reads every pass, and gives them and the view to the filter. */
bool render_bind(const Arguments *arguments, lobecl_frame *frame, lobecl_filter *filter);
/* The passes alone. */
bool render_bind_passes(lobecl_frame *frame, lobecl_filter *filter);

/* Its struct_size is 0 if there is none. `frame` may be NULL. */
bool render_camera(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                   lobecl_camera *camera);
/* The same with the number in place of # in the camera's file. */
bool render_camera_numbered(const Arguments *arguments, const lobecl_frame *frame,
                            bool has_position, long long number, lobecl_camera *camera);
/* Reports the library's refusal of that camera. */
bool render_camera_taken(const Arguments *arguments, lobecl_status status);
/* The view alone. `frame` may be NULL. */
bool render_bind_view(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                      lobecl_filter *filter);

/* The gain for this output, which only a picture to look at takes. */
bool render_exposure(const Arguments *arguments, const char *output, double *gain);

/* Refuses a path that cannot be written, or that is one of the render's own files. */
bool render_allows_output(const Arguments *arguments, const char *main_file, const char *path);
/* Refuses a path that one of the frame's passes is read from, or unless `number` is -1, that of
 * another frame. */
bool render_spares(const lobecl_frame *frame, long long number, const char *path);

#endif
