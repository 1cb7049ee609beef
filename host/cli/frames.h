/* The frames of a sequence, for the commands that read each frame themselves. A single picture is
 * a sequence of one frame, whose number is STILL. */
#ifndef LOBECL_CLI_FRAMES_H
#define LOBECL_CLI_FRAMES_H

#include "base/frames.h"

enum { STILL = -1 };

#define FRAME_AT(numbers, index) g_array_index(numbers, int, index)

/* Whether it has a mark for a frame's number, and is not the name of a file as it stands. */
bool is_sequence(const char *pattern);
/* Gives `path`. A name that is no sequence serves every frame. */
const char *frame_file(const char *pattern, int number, char path[PATH_BYTES]);
/* Whether it is a sequence that lacks this frame. */
bool frame_is_missing(const char *pattern, int number);

/* As lcl_frames_find, for the value of --frames. It refuses to find none. */
bool frames_find(const char *pattern, const char *ranges, GArray *numbers);
/* Refuses a sequence that has none of the frames, and warns if it lacks some. */
bool frames_check_references(const char *pattern, const GArray *numbers);

#endif
