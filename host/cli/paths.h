/* Questions about the paths that users type. */
#ifndef LOBECL_CLI_PATHS_H
#define LOBECL_CLI_PATHS_H

#include <glib.h>
#include <stdbool.h>

enum { PATH_BYTES = 4096 };

/* FILE, FILE:LAYER or :LAYER. Either name may itself hold colons. */
typedef struct Place {
    char file[PATH_BYTES]; /* empty for the main file */
    const char *layer;     /* NULL if none is named; points into the text */
} Place;

Place place_parse(const char *text);

/* Also through links and different spellings, and before the file exists. */
bool paths_are_same(const char *a, const char *b);
/* Equal for paths that are the same, and seldom for others that exist. */
unsigned long long path_identity(const char *path);
/* Whether there is anything but an empty file. */
bool path_has_contents(const char *path);
/* What follows its folders. */
const char *path_name(const char *path);
/* With its last mark, a run of # or such as %04d, replaced by the number; false, and unchanged, if
 * it has none. The name of a folder that exists holds no mark. */
bool path_fill_number(const char *pattern, long long number, char path[PATH_BYTES]);
/* `filled`, or `text` itself if that is NULL, has no mark or names a file as it is, or for a number
 * of -1. */
const char *path_of_frame(const char *text, long long number, char filled[PATH_BYTES]);
bool path_has_mark(const char *pattern);
/* The reverse of filling: false if no run of digits is that number. */
bool path_mark_number(const char *path, long long number, char pattern[PATH_BYTES]);
/* Whether some number makes the pattern name the same file. */
bool path_is_frame_of(const char *pattern, const char *path);
/* In any case; `extension` has its dot. */
bool path_ends_in(const char *path, const char *extension);

/* listing.c. Both spell their paths as `path` is, and give none if the folder cannot be listed. */
GPtrArray *paths_in_folder_of(const char *path);
/* Only those that may hold the file's passes. The cost does not grow with the folder's frames. */
GPtrArray *paths_beside(const char *path);

#endif
