/* The bytes of an input, in a file or in memory. */
#ifndef LOBECL_IO_SOURCE_H
#define LOBECL_IO_SOURCE_H

#include "base/error.h"
#include "base/system.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Source {
    char *name;                 /* the path, if `bytes` is NULL */
    const unsigned char *bytes; /* borrowed */
    uint64_t size;
    GMutex lock; /* for all below, so that several threads may read at once */
    FILE *stream;
    uint64_t stream_offset;
    bool ran_out;   /* a read has passed the end */
    int read_errno; /* of a read that failed, else 0 */
} Source;

/* Opens the file `name` if `bytes` is NULL. Close the source even if this fails. */
lobecl_status lcl_source_open(const char *name, const void *bytes, size_t size, Source *source);
void lcl_source_close(Source *source);

/* Windows cannot replace a file that is open, so a source lets go of it between uses. */
void lcl_source_suspend(Source *source);
lobecl_status lcl_source_resume(Source *source);

/* Returns the number of bytes read. */
size_t lcl_source_read(Source *source, uint64_t offset, void *to, size_t size);

/* Reports a decoder's failure: as truncation or a read error if there was one, else as `detail`. */
lobecl_status lcl_source_fail(Source *source, const char *format, const char *detail);

#endif
