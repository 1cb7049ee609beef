/* Compiled programs and tunings on disk. A cache that is missing, damaged or unwritable only costs
 * time. */
#ifndef LOBECL_CL_CACHE_H
#define LOBECL_CL_CACHE_H

#include <stdbool.h>
#include <stddef.h>

/* Entries up to this size are never evicted. Programs are larger. */
enum { LASTING_BYTES = 4096 };

/* `key` is every text that the binary depends on. The caller frees the result; NULL is a miss. */
unsigned char *lcl_cache_load(const char *key, size_t *size);
bool lcl_cache_store(const char *key, const unsigned char *binary, size_t size);

#endif
