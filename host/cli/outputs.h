/* Checking the pictures to be written, so that no input is lost. */
#ifndef LOBECL_CLI_OUTPUTS_H
#define LOBECL_CLI_OUTPUTS_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

// clang-format off
#define EXPOSURE_FLAG {"exposure", 0, "GAIN", "multiplies the light in a .png (default: 1)"}
// clang-format on

/* The gain for this output, which only a picture to look at takes. */
bool output_exposure(const Arguments *arguments, const char *output, double *gain);

/* Makes the file's folder if it is missing, and has a signal remove the unfinished file. */
bool output_prepare(const char *path);
/* The same for a picture. Refuses a path that cannot be written, or that is the main file's or a
 * named pass's. */
bool output_is_allowed(const Arguments *arguments, const char *main_file, const char *path);
/* Refuses a path that one of the frame's passes is read from, or unless `number` is -1, that of
 * another frame. */
bool output_spares(const lobecl_frame *frame, long long number, const char *path);
/* Says that the path is an input, and is false. */
bool output_refuse_input(const char *path);

#endif
