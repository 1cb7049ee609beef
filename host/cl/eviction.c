#include "cl/eviction.h"

#include "base/folder.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 32, PATH_BYTES = 4096 };

typedef struct Entry {
    char name[sizeof ENTRY_PREFIX ENTRY_SUFFIX + DIGITS];
    uint64_t bytes;
    int64_t used;
} Entry;

typedef struct Listing {
    Entry *entries;
    size_t count, capacity;
    uint64_t bytes, spared_bytes;
} Listing;

static bool is_entry(const char *name)
{
    const size_t start = strlen(ENTRY_PREFIX);
    return strncmp(name, ENTRY_PREFIX, start) == 0 &&
           strspn(name + start, "0123456789abcdef") == DIGITS &&
           strcmp(name + start + DIGITS, ENTRY_SUFFIX) == 0;
}

static void add_entry(void *user, const FolderEntry *file)
{
    Listing *listing = user;
    if (!is_entry(file->name) || file->bytes <= listing->spared_bytes)
        return;
    if (listing->count == listing->capacity) {
        const size_t capacity = 2 * listing->capacity + 64;
        Entry *grown = realloc(listing->entries, capacity * sizeof *grown);
        if (!grown)
            return;
        listing->entries = grown;
        listing->capacity = capacity;
    }
    Entry *entry = &listing->entries[listing->count++];
    *entry = (Entry){.bytes = file->bytes, .used = file->modified};
    memcpy(entry->name, file->name, sizeof entry->name);
    listing->bytes += file->bytes;
}

static int oldest_first(const void *a, const void *b)
{
    const Entry *first = a, *second = b;
    return (first->used > second->used) - (first->used < second->used);
}

void lcl_cache_evict(const char *folder, uint64_t most_bytes, uint64_t spared_bytes)
{
    Listing listing = {.spared_bytes = spared_bytes};
    lcl_folder_visit(folder, add_entry, &listing);
    if (listing.count)
        qsort(listing.entries, listing.count, sizeof(Entry), oldest_first);
    for (size_t i = 0; i < listing.count && listing.bytes > most_bytes; i++) {
        char path[PATH_BYTES];
        if (snprintf(path, sizeof path, "%s/%s", folder, listing.entries[i].name) < PATH_BYTES)
            lcl_file_remove(path);
        listing.bytes -= listing.entries[i].bytes;
    }
    free(listing.entries);
}
