/* The paths that users type: with a layer after them, or with a mark for a frame's number. This
 * needs GLib, so it is part of the file library and of the command, but not of the core. */
#ifndef LOBECL_BASE_PATHS_H
#define LOBECL_BASE_PATHS_H

#include <glib.h>
#include <stdbool.h>

enum { PATH_BYTES = 4096 };

/* FILE, FILE:LAYER or :LAYER. Either name may itself hold colons. */
typedef struct LayerPath {
    char file[PATH_BYTES]; /* empty for :LAYER */
    const char *layer;     /* NULL if none is named; points into the text */
} LayerPath;

LayerPath lcl_layer_path(const char *text);

/* Also through links and different spellings, and before the file exists. */
bool lcl_paths_are_same(const char *a, const char *b);
/* The absolute path, with / between its folders, and through any symbolic links except on Windows.
 * For g_free. */
char *lcl_path_resolve(const char *path);
/* Equal for paths that are the same, and seldom for others; 0 if there is no such file. */
unsigned long long lcl_path_identity(const char *path);
/* Whether the path names anything but an empty file. */
bool lcl_path_has_contents(const char *path);
/* What follows the path's folders. */
const char *lcl_path_name(const char *path);
/* What precedes that name, with its last separator. For g_free. */
char *lcl_path_folder(const char *path);
/* Spelt as the given path is. A folder that cannot be listed has none. */
GPtrArray *lcl_paths_in_folder_of(const char *path);
/* In either case. `extension` starts with its dot. */
bool lcl_path_ends_in(const char *path, const char *extension);
/* The folders that must be made before the file can be, outermost first. */
GPtrArray *lcl_missing_folders(const char *path);

/* A mark is a run of #, or such as %04d. Only the last one in a path counts, and the name of a
 * folder that exists holds none. */
bool lcl_path_has_mark(const char *pattern);
/* Puts the number in place of the mark. Without a mark, it copies the pattern and is false. */
bool lcl_path_fill_number(const char *pattern, long long number, char path[PATH_BYTES]);
/* The same for the file of a pass or a camera, of which one may serve every frame. It gives `text`
 * itself if that is NULL, has no mark or names a file as it is, or if the number is -1. */
const char *lcl_path_of_frame(const char *text, long long number, char filled[PATH_BYTES]);
/* Puts a mark in place of the number. False if no run of digits is that number. */
bool lcl_path_mark_number(const char *path, long long number, char pattern[PATH_BYTES]);
/* Whether some number makes the pattern name the same file as `path`. */
bool lcl_path_is_frame_of(const char *pattern, const char *path);

#endif
