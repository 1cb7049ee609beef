/* What was guessed of a render, and how the user can make it better. */
#ifndef LOBECL_CLI_HINTS_H
#define LOBECL_CLI_HINTS_H

#include "arguments.h"

#include <glib.h>
#include <lobecl/lobecl_io.h>

/* Logs the text as one harmless line, and frees it. `log` may be NULL, here and below. */
void hint_say(lobecl_log_fn log, int32_t level, GString *text);

/* Where the passes come from. */
void hint_at_passes(const lobecl_frame *frame, lobecl_log_fn log);
/* Which layers are filtered with the colour. */
void hint_at_lights(const lobecl_frame *frame, lobecl_log_fn log);
/* Which layers of light a copy of the file with these bytes leaves noisy. */
void hint_at_copied_lights(const void *bytes, size_t size, lobecl_log_fn log);
/* The flag to give for each pass whose meaning is in doubt, if it matters to the chosen filter.
 * The frame has been read. */
void hint_at_encodings(const Arguments *arguments, lobecl_frame *frame, lobecl_log_fn log);
/* How to get those guides that the frame lacks and that would help the chosen filter, if any. */
void hint_at_guides(const Arguments *arguments, const lobecl_frame *frame);

#endif
