/* Which frame a subframe belongs to, as far as its path tells. Pixels cannot tell: another frame
 * looks like a change while the shutter is open. */
#ifndef LOBECL_CLI_IDENTITY_H
#define LOBECL_CLI_IDENTITY_H

#include "numbering.h"

/* A part is empty where it is unknown, and then fits any other. */
typedef struct Identity {
    char name[PATH_BYTES];   /* with # for the subframe's number, and without the extension */
    char folder[PATH_BYTES]; /* its last one as it was typed, if that holds a frame's number */
} Identity;

void identity_of(const Series *series, const Numbered *file, Identity *identity);

/* Refuses `other` unless it fits, and fills in what `own` lacks. The sources are for the message.
 */
bool identity_join(Identity *own, const char *own_source, const Identity *other,
                   const char *other_source);

#endif
