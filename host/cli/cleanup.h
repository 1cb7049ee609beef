/* Removing half-written files and empty new folders, when the command fails or a signal ends it. */
#ifndef LOBECL_CLI_CLEANUP_H
#define LOBECL_CLI_CLEANUP_H

#include <stdbool.h>

/* Call it before any thread starts. The command still ends by the signal. */
void cleanup_catch_signals(void);
/* A lobecl_output_fn: says that this file is going to be written. */
void cleanup_watch(void *unused, const char *path);
/* For a file that the command writes itself. It watches the file, and makes its missing folders. */
bool cleanup_make_folders(const char *path);
/* Removes the watched files' folders that did not exist before, if they are empty. */
void cleanup_remove_empty_folders(void);

#endif
