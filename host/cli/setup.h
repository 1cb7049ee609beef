/* The device, the filter and the camera that the flags choose, for commands that run filters
 * themselves. */
#ifndef LOBECL_CLI_SETUP_H
#define LOBECL_CLI_SETUP_H

#include "arguments.h"

extern const Flag FILTER_FLAGS[], ENCODING_FLAGS[], VIEW_FLAGS[], VIEW_TRANSFORM_FLAGS[];

bool has_view_transform(const Arguments *arguments);

/* The name of a flag that was given and concerns the filter; NULL if there is none. */
const char *first_filter_flag(const Arguments *arguments);
/* The same, but for the flags that an accumulator takes too. */
const char *first_denoising_flag(const Arguments *arguments);

bool open_context(const Arguments *arguments, lobecl_context **context);
/* Replaces the context by one whose work never moves from that device to the next. */
bool open_only_device(uint32_t device, lobecl_context **context);
/* The words of tuning that are in force under the chosen schedule. For g_free. */
char *tuning_in_force(const Arguments *arguments, const lobecl_context *context);

bool make_filter(const Arguments *arguments, lobecl_context *context, lobecl_filter **filter);
/* Gives the filter a camera from lobecl_job_camera, or takes away its own. */
bool bind_camera(const Arguments *arguments, const lobecl_camera *camera, lobecl_filter *filter);

/* Where a role's pass comes from, for people; NULL if the frame lacks it. */
const char *pass_source(const lobecl_frame *frame, const char *role);

extern const Flag ANIMATION_FLAGS[];
/* A job's progress function, whose `user` is that job. */
int show_sequence_progress(void *job, double share);

#endif
