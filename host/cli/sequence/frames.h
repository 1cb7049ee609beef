/* The numbers of a sequence's frames. */
#ifndef LOBECL_CLI_FRAMES_H
#define LOBECL_CLI_FRAMES_H

#include "arguments.h"

#include <glib.h>

/* Whether the command names a sequence, not one file. */
bool frames_are_named(const Arguments *arguments);
/* Appends ints in rising order: those of --frames, or else of the input's files. */
bool frames_list(const Arguments *arguments, GArray *numbers);
/* The ints, in rising order, of the files whose names fit the pattern, empty ones too. */
GArray *frames_in_folder(const char *pattern);
/* Whether the file of that frame is there and not empty, as a farm's placeholder is. */
bool frame_exists(const char *pattern, int number);

#endif
