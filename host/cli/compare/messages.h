/* The library's messages, of which a comparison would repeat most for each frame and filter. */
#ifndef LOBECL_CLI_MESSAGES_H
#define LOBECL_CLI_MESSAGES_H

#include <stdint.h>

/* A lobecl_log_fn that says each thing once. */
void log_once(void *user, int32_t level, const char *message);

/* The same for the context, whose `user` is the Comparison. A warning about a running filter names
 * it, and is kept in its row. Those that differ only in their numbers count as one. */
void log_for_filter(void *user, int32_t level, const char *message);

#endif
