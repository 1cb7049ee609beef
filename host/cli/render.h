/* A render as the user named it: a main file, passes from elsewhere, and a view. */
#ifndef LOBECL_CLI_RENDER_H
#define LOBECL_CLI_RENDER_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

extern const Flag PASS_FLAGS[], ENCODING_FLAGS[], VIEW_FLAGS[];

/* `main_file` is FILE or FILE:LAYER. The caller closes the frame, also after a failure. The frame
 * has motion only if the flag "temporal" is given. */
bool render_open(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                 lobecl_frame **frame);

/* The same, with motion whatever the flags. */
bool render_open_whole(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                       lobecl_frame **frame);

/* The same with only the flags of the roles that pass the test. */
typedef bool (*RoleTest)(const char *role);
bool render_open_part(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                      RoleTest takes, lobecl_frame **frame);

/* The same with the number in place of # in the passes' files. */
bool render_open_numbered(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                          long long number, lobecl_frame **frame);

/* Only reading shows whether the pixels are all there. */
bool render_read(lobecl_frame *frame);

/* Where a role's pass comes from, for people; NULL if the frame lacks it. */
const char *render_source(const lobecl_frame *frame, const char *role);

/* Reads every pass, and gives them and the view to the filter. */
bool render_bind(const Arguments *arguments, lobecl_frame *frame, lobecl_filter *filter);

/* Its struct_size is 0 if there is none. `frame` may be NULL. */
bool render_camera(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                   lobecl_camera *camera);
/* Reports the library's refusal of that camera. */
bool render_camera_taken(const Arguments *arguments, lobecl_status status);
/* The view alone. `frame` may be NULL. */
bool render_bind_view(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                      lobecl_filter *filter);

/* The gain for this output, which only a picture to look at takes. */
bool render_exposure(const Arguments *arguments, const char *output, double *gain);

/* Refuses a path that cannot be written, or that is one of the render's own files. */
bool render_allows_output(const Arguments *arguments, const char *main_file, const char *path);

#endif
