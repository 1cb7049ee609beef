/* Which frame a subframe belongs to, as far as its path and its header tell. Pixels cannot tell:
 * another frame looks like a change while the shutter is open. */
#ifndef LOBECL_CLI_IDENTITY_H
#define LOBECL_CLI_IDENTITY_H

#include "base/json.h"
#include "numbering.h"

#include <lobecl/lobecl_io.h>

enum { LAYER_NAME_BYTES = 512 };

typedef struct Range {
    double least, most;
} Range;

/* Of one subframe or several. A text is empty where it is unknown, and then fits any other. */
typedef struct Identity {
    char name[PATH_BYTES];   /* with # for the subframe's number, and without the extension */
    char folder[PATH_BYTES]; /* absolute */
    char view_layer[LAYER_NAME_BYTES];
    char color[LAYER_NAME_BYTES]; /* its layer and eye, for people */
    bool has_frames;
    Range frames;  /* the headers' frame numbers */
    Range offsets; /* each of those, less its subframe's number */
} Identity;

/* `frame` is the open file, or NULL. */
void identity_of(const Series *series, const Numbered *file, const lobecl_frame *frame,
                 Identity *identity);

/* Refuses `other` unless it fits, and adds it to `own`. The sources are for the message. If the
 * user says that they are of the `same_frame`, only their view layers must agree. */
bool identity_join(Identity *own, const char *own_source, const Identity *other,
                   const char *other_source, bool same_frame);
/* Keeps only what the next frame of a series shares with this one. */
void identity_next_frame(Identity *identity);

/* In a state's note. */
void identity_read(const cJSON *note, Identity *identity);
void identity_write(const Identity *identity, cJSON *note);

#endif
