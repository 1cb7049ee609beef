/* The embedded kernel files. */
#ifndef LOBECL_CL_SOURCE_H
#define LOBECL_CL_SOURCE_H

#include "base/text.h"

/* Appends the file at `path` under kernels/, with each file that it includes in place, once.
 * Drivers cannot see embedded files, so #include is resolved here, whatever #if surrounds it. */
lobecl_status lcl_source_assemble(const char *path, Text *source);

#endif
