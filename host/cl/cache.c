#include "cl/cache.h"

#include "base/folder.h"
#include "base/system.h"
#include "cl/eviction.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PATH_BYTES = 4096, LARGEST_BINARY = 1 << 28, CACHE_BYTES = 256 << 20 };

/* Drivers may crash on a damaged binary, so each carries its checksum. */
typedef struct Header {
    uint64_t size, checksum;
} Header;

static bool find_folder(char folder[PATH_BYTES])
{
    if (lcl_environment_path("LOBECL_CACHE_DIR", folder, PATH_BYTES))
        return folder[0] != '\0';
    char user_folder[PATH_BYTES - 16];
    return lcl_user_cache_folder(user_folder, sizeof user_folder) &&
           snprintf(folder, PATH_BYTES, "%s/lobecl", user_folder) > 0;
}

static bool find_path(const char *folder, const char *key, char path[PATH_BYTES])
{
    const XXH128_hash_t hash = XXH3_128bits(key, strlen(key));
    return snprintf(path, PATH_BYTES, "%s/" ENTRY_PREFIX "%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX,
                    folder, hash.high64, hash.low64) < PATH_BYTES;
}

unsigned char *lcl_cache_load(const char *key, size_t *size)
{
    char folder[PATH_BYTES], path[PATH_BYTES];
    FILE *file =
        find_folder(folder) && find_path(folder, key, path) ? lcl_open_file(path, "rb") : NULL;
    if (!file)
        return NULL;
    Header header;
    unsigned char *binary = NULL;
    if (fread(&header, sizeof header, 1, file) == 1 && header.size && header.size < LARGEST_BINARY)
        binary = malloc((size_t)header.size);
    if (binary) {
        *size = (size_t)header.size;
        if (fread(binary, *size, 1, file) != 1 || XXH3_64bits(binary, *size) != header.checksum) {
            free(binary);
            binary = NULL;
        }
    }
    fclose(file);
    if (binary)
        lcl_file_touch(path); /* eviction goes by this time */
    return binary;
}

bool lcl_cache_store(const char *key, const unsigned char *binary, size_t size)
{
    char folder[PATH_BYTES], path[PATH_BYTES];
    PendingFile file;
    if (!find_folder(folder) || !find_path(folder, key, path) || !lcl_make_folders(folder) ||
        !lcl_pending_open(path, &file))
        return false;
    const Header header = {size, XXH3_64bits(binary, size)};
    fwrite(&header, sizeof header, 1, file.stream);
    fwrite(binary, size, 1, file.stream);
    const bool is_stored = lcl_pending_commit(&file);
    lcl_cache_evict(folder, CACHE_BYTES, sizeof header + LASTING_BYTES);
    return is_stored;
}
