/* Messages that say what was guessed of a render, and how the user can make it better. All go to
 * the frame's log. */
#ifndef LOBECL_JOB_HINTS_H
#define LOBECL_JOB_HINTS_H

#include "io/passes/frame.h"
#include "job/state.h"

/* Which of several view layers was chosen. */
void lcl_hint_view_layer(const lobecl_frame *frame);
/* Where the passes come from. */
void lcl_hint_passes(const lobecl_frame *frame);
/* Which layers are filtered with the colour. */
void lcl_hint_lights(const lobecl_frame *frame);
/* Which layers of light a copy of the file leaves noisy. */
void lcl_hint_copied_lights(const lobecl_frame *frame);
/* The option to give for each pass whose meaning is in doubt, if that matters to the chosen filter.
 * The frame's passes must be loaded. */
void lcl_hint_encodings(const lobecl_job *job, const lobecl_frame *frame);
/* How to get any guides that the frame lacks and that would help the chosen filter. */
void lcl_hint_guides(const lobecl_job *job, const lobecl_frame *frame);
/* Names the layers that may be noisy pictures, and that none of these frames of one file uses. */
void lcl_hint_copied_pictures(lobecl_frame *const *frames, size_t count);

#endif
