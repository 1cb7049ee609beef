/* Which beauty every frame of a sequence must give. Left to itself, a frame that lacked it would
 * give another picture in its place. */
#ifndef LOBECL_JOB_CHOICE_H
#define LOBECL_JOB_CHOICE_H

#include "io/passes/frame.h"
#include "job/state.h"

/* Each name is NULL where frames are free. */
typedef struct BeautyChoice {
    int number; /* of the frame that it was made for */
    char *view_layer, *eye;
    char *color; /* its layer */
} BeautyChoice;

/* `in_folder` has the numbers of all the input's files, and `numbers` those that are to be written,
 * as ints in rising order. */
BeautyChoice lcl_choose_beauty(const lobecl_job *job, const char *input, const GArray *in_folder,
                               const GArray *numbers);
void lcl_choice_release(BeautyChoice *choice);

/* The view layer to open frame `number` with, or NULL. `choice` is NULL outside a sequence. */
const char *lcl_choice_view_layer(const lobecl_job *job, const BeautyChoice *choice, int number);
/* Fails if the frame, which was opened with that view layer, gives another eye or layer. */
lobecl_status lcl_choice_check(const BeautyChoice *choice, const lobecl_frame *frame);

#endif
