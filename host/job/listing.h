/* The files in a folder that may belong with one file. Paths are spelt as the
 * given one is. A folder that cannot be listed has none. */
#ifndef LOBECL_JOB_LISTING_H
#define LOBECL_JOB_LISTING_H

#include "base/error.h"

#include <glib.h>
#include <stdbool.h>
#include <time.h>

/* A sequence asks about one folder for every frame, so the latest listing is kept. */
typedef struct Listing {
    GMutex lock;
    char *folder; /* as the paths spell it, with its last separator */
    time_t time;
    GPtrArray *paths;
    GHashTable *by_number; /* for each run of digits, an array of the paths whose names hold it */
} Listing;

/* The paths that may hold the file's passes. The cost does not grow with the folder's frames. */
GPtrArray *lcl_paths_beside(Listing *listing, const char *path, const Log *log);
void lcl_listing_forget(Listing *listing);

#endif
