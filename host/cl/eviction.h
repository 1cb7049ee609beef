/* Keeping the cache's folder within its bound. */
#ifndef LOBECL_CL_EVICTION_H
#define LOBECL_CL_EVICTION_H

#include <stdint.h>

/* An entry's name is these, around 32 hexadecimal digits. */
#define ENTRY_PREFIX "v1-"
#define ENTRY_SUFFIX ".bin"

/* Removes the entries that were used longest ago, until the rest fit. Entries of at most
 * `spared_bytes`, and files with other names, neither count nor go. */
void lcl_cache_evict(const char *folder, uint64_t most_bytes, uint64_t spared_bytes);

#endif
