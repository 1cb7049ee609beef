/* An accumulator's state as a file. docs/subframes.md gives the format. */
#ifndef LOBECL_METHODS_SUBFRAMES_STATE_H
#define LOBECL_METHODS_SUBFRAMES_STATE_H

#include "base/image.h"
#include "methods/subframes/subframe_set.h"

enum { MAX_NOTE_BYTES = 65536 };

/* The file's bytes, and views into them. Starts zeroed, and is released also after a failure. */
typedef struct State {
    unsigned char *bytes;
    size_t size;
    Image planes[ROLE_COUNT][SUM_PLANES];
    const char *note;
} State;

/* Lays out the whole file, with planes of zeros for the caller to fill. */
lobecl_status lcl_state_make(const SubframeSet *set, const char *note, State *state);
lobecl_status lcl_state_write(const State *state, const char *path);

/* Checks the whole file. The caller closes `set`, which starts zeroed, also after a failure. */
lobecl_status lcl_state_read(const char *path, SubframeSet *set, State *state);
void lcl_state_release(State *state);

#endif
