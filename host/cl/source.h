/* The embedded kernel files. */
#ifndef LOBECL_CL_SOURCE_H
#define LOBECL_CL_SOURCE_H

#include "base/text.h"

/* Appends the file at `path` under kernels/, with each file that it includes in place, once.
 * Drivers cannot see embedded files, so #include is resolved here, whatever #if surrounds it. */
lobecl_status lcl_source_assemble(const char *path, Text *source);

/* Appends a user's code, with the kernel file that its first #include names in place of that line.
 */
lobecl_status lcl_source_append_user_code(const char *code, Text *source);

/* Some compilers ignore #line, and say "<kernel>:LINE:" of the whole source. This appends their
 * message with the file and line that the marks give, and any other message as it is. */
void lcl_source_locate(const char *source, const char *message, Text *located);

#endif
