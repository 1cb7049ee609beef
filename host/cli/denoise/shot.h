/* One file on its way through `lobecl denoise`: read, filtered and written. Different shots may be
 * at different stages on different threads. */
#ifndef LOBECL_CLI_SHOT_H
#define LOBECL_CLI_SHOT_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

extern const Flag SHOT_FLAGS[];

typedef struct Shot Shot;

/* `number` takes the place of # in the names of all its files; -1 leaves them as they are. This
 * checks the outputs' names, and reads every pixel that will be needed. The caller frees the shot,
 * also after a failure. */
bool shot_read(const Arguments *arguments, long long number, lobecl_log_fn log, Shot **shot);
/* Whether --skip-existing finds all its outputs there. */
bool shot_is_skipped(const Arguments *arguments, long long number);
/* NULL is allowed. */
void shot_free(Shot *shot);

/* A view is a picture with guides of its own, such as a view layer or an eye. Each is filtered by
 * itself. */
size_t shot_view_count(const Shot *shot);
/* Its view layer and eye; "" if its file has neither. */
const char *shot_view_name(const Shot *shot, size_t view);
/* Gives the filter the view's inputs, layers and outputs, and takes away any that it lacks. */
bool shot_bind(const Shot *shot, size_t view, lobecl_filter *filter);

/* Says what the user should know of the results, and writes them. */
bool shot_write(const Shot *shot);

#endif
