/* The numbers of a sequence's frames, as arrays of ints in rising order. Like paths.h, this needs
 * GLib, and is part of the file library and of the command. */
#ifndef LOBECL_BASE_FRAMES_H
#define LOBECL_BASE_FRAMES_H

#include "base/paths.h"

/* Whether the frame's file is there and not empty, as a render farm's placeholder is. */
bool lcl_frame_exists(const char *pattern, int number);

/* Of the files that fit the pattern's name, empty ones and negative numbers included. */
GArray *lcl_frames_in_folder(const char *pattern);

/* Fills `numbers` from the ranges, such as 1-100x2, or if those are NULL, from the files that
 * exist. `left_out`, which may be NULL, gets the folder's other frames. It gives NULL, or else a
 * message for g_free that says why there are none. */
char *lcl_frames_find(const char *pattern, const char *ranges, GArray *numbers, GArray *left_out);

#endif
