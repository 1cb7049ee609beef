/* An accumulator's state as a file. docs/subframes.md gives the format. */
#ifndef LOBECL_SUBFRAMES_STATE_H
#define LOBECL_SUBFRAMES_STATE_H

#include "base/image.h"
#include "subframes/ledger.h"

enum { MAX_NOTE_BYTES = 65536 };

/* The file's bytes, and views into them. Starts zeroed, and is released also after a failure. */
typedef struct State {
    unsigned char *bytes;
    size_t size;
    Image planes[ROLE_COUNT][SUM_PLANES];
    const char *note;
} State;

/* Lays out everything, with planes of zeros for the caller to fill. */
lobecl_status lcl_state_make(const Ledger *ledger, const char *note, State *state);
lobecl_status lcl_state_write(const State *state, const char *path);

/* Checks the whole file. The caller closes `ledger`, which starts zeroed, also after a failure. */
lobecl_status lcl_state_read(const char *path, Ledger *ledger, State *state);
void lcl_state_release(State *state);

#endif
