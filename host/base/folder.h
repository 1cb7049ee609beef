/* The files in a folder. Paths are UTF-8. */
#ifndef LOBECL_BASE_FOLDER_H
#define LOBECL_BASE_FOLDER_H

#include <stdint.h>

typedef struct FolderEntry {
    const char *name; /* lasts for the visit */
    uint64_t bytes;
    int64_t modified; /* in the system's own unit; larger is later */
} FolderEntry;

/* Visits each regular file, in no order. A folder that cannot be read has none. */
void lcl_folder_visit(const char *folder, void (*visit)(void *user, const FolderEntry *),
                      void *user);

/* Both do nothing where they may not. Touching sets the time of modification to now. */
void lcl_file_touch(const char *path);
void lcl_file_remove(const char *path);

#endif
