/* Which layers give each of a frame's roles: those that are recognised, or those that are named. */
#ifndef LOBECL_IO_ASSIGN_H
#define LOBECL_IO_ASSIGN_H

#include "io/passes/frame.h"

/* Each role that the caller has not assigned gets what is recognised in the main file. */
void lcl_frame_take_recognised(lobecl_frame *frame);
/* Whether the frame lacks the role, and the caller has not ruled out one that is found for it. */
bool lcl_frame_is_open_to(const lobecl_frame *frame, Role role);
/* As lobecl_frame_assign, for one role alone. `encoding` holds unless the file tells of one. */
lobecl_status lcl_frame_take(lobecl_frame *frame, Role role, const char *path, const char *layer,
                             Encoding encoding);

#endif
