/* A render as the user named it: a main file, and passes from elsewhere. */
#ifndef LOBECL_CLI_RENDER_H
#define LOBECL_CLI_RENDER_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

extern const Flag PASS_FLAGS[], ENCODING_FLAGS[];

// clang-format off
#define VIEW_LAYER_FLAG {"view-layer", 0, "NAME", "the one view layer to take, of a file that has several"}
// clang-format on

typedef struct Opening {
    lobecl_log_fn log;
    bool (*takes)(const char *role); /* whether that role's flags apply; NULL for all */
    long long number; /* for # in the names of the passes' and the camera's files; or -1 */
    const char *view_layer;
    const char *eye;             /* a later one; passes of any other are left out */
    bool opens_every_view_layer; /* in other calls, so that the first is no guess to report */
    bool opens_every_eye;        /* likewise */
    bool keeps_motion;           /* also without the flag "temporal" */
    bool finds_passes;           /* in files beside the main one. The caller must report them */
    const void *bytes;           /* the main file's, if it is in memory */
    size_t size;
} Opening;

/* `main_file` is FILE or FILE:LAYER. The caller closes the frame, also after a failure. */
bool render_open_as(const Arguments *arguments, const char *main_file, const Opening *opening,
                    lobecl_frame **frame);
/* The same for a file that has no number, and nothing else to choose. */
bool render_open(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                 lobecl_frame **frame);

/* Only reading shows whether the pixels are all there. */
bool render_read(lobecl_frame *frame);

/* NULL if the frame lacks it. */
const lobecl_pass_info *render_pass(const lobecl_frame *frame, const char *role);
/* Where a role's pass comes from, for people; NULL if the frame lacks it. */
const char *render_source(const lobecl_frame *frame, const char *role);

/* Reads every pass, and gives them to the filter. */
bool render_bind(lobecl_frame *frame, lobecl_filter *filter);

#endif
