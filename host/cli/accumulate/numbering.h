/* The numbers in the names of a series of files. */
#ifndef LOBECL_CLI_NUMBERING_H
#define LOBECL_CLI_NUMBERING_H

#include "base/paths.h"

#include <stddef.h>

typedef struct Numbered {
    const char *text; /* FILE or FILE:LAYER */
    long long number;
    unsigned long long identity; /* path_identity of the file */
} Numbered;

typedef struct Series {
    Numbered *files;
    int count;
    int field; /* which run of digits holds the number, counted from the path's end */
} Series;

/* Numbers the files by the last run of digits in which they differ, and sorts them. A lone file
 * takes the series' `field`, or 0 if it has no digits and no need of a number. */
bool series_number(Series *series, bool needs_number);

/* The file that would have this number. */
void series_name(const Series *series, long long number, char name[PATH_BYTES]);

/* The file's path with one # for its number. Gives the place of that #. */
size_t series_pattern(const Series *series, const Numbered *file, char pattern[PATH_BYTES]);

/* Refuses a path that is one of the files. */
bool series_spares(const Series *series, const char *path);

/* The number goes in place of the mark in the name, or for one of several frames, before its
 * extension. */
void frame_path(const char *pattern, long long number, bool is_alone, char path[PATH_BYTES]);

#endif
