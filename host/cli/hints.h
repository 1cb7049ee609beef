/* Advice on getting more guides out of a renderer. */
#ifndef LOBECL_CLI_HINTS_H
#define LOBECL_CLI_HINTS_H

#include <lobecl/lobecl_io.h>

/* Says nothing if the frame has albedo, normals and depth. */
void hint_at_guides(const lobecl_frame *frame);

#endif
