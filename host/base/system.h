/* What C11 lacks and systems spell differently. Paths are UTF-8. */
#ifndef LOBECL_BASE_SYSTEM_H
#define LOBECL_BASE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

FILE *lcl_open_file(const char *path, const char *mode);

/* fseek and ftell with 64-bit offsets. */
bool lcl_stream_seek(FILE *stream, int64_t offset, int origin);
int64_t lcl_stream_tell(FILE *stream);

/* A file that takes its name only once it is complete, so no reader meets half of it. */
typedef struct PendingFile {
    FILE *stream; /* binary, seekable, open for writing and reading */
    char *temporary_path;
    char *path;
} PendingFile;

/* These set errno when they return false. lcl_pending_commit flushes too, and releases the file
 * either way. */
bool lcl_pending_open(const char *path, PendingFile *file);
bool lcl_pending_flush(const PendingFile *file);
bool lcl_pending_commit(PendingFile *file);
void lcl_pending_discard(PendingFile *file);

/* Creates the folder and its missing parents. */
bool lcl_make_folders(const char *path);

/* Like getenv, but gives `buffer`, which is left empty if the path does not fit. */
const char *lcl_environment_path(const char *name, char *buffer, size_t size);

/* The user's folder for caches; false if the environment names none. */
bool lcl_user_cache_folder(char *path, size_t size);

/* A shared library stays loaded for good: drivers do not survive being unloaded. */
typedef void (*AnyFunction)(void);
void *lcl_library_open(const char *name);
AnyFunction lcl_library_function(void *library, const char *name);

/* A hint for memory that has not been touched yet. Only Linux takes it. */
void lcl_prefer_large_pages(void *memory, size_t bytes);

/* The whole text as a finite number with a decimal point, whatever the locale. */
bool lcl_parse_number(const char *text, double *value);

#endif
