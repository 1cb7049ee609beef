/* The chunks of OpenEXR's ZIP and ZIPS compression, in which nearly all renders are stored.
 *
 * OpenEXR 3.1 codes them with zlib, which would take most of a frame's time. libdeflate inflates
 * them 2.5 times as fast, and ISA-L deflates them 6 times as fast, into files a few percent larger.
 * Everything else about a file is left to OpenEXR. */
#ifndef LOBECL_IO_EXR_ZIP_H
#define LOBECL_IO_EXR_ZIP_H

#include <stdbool.h>
#include <stddef.h>

/* `raw` holds `size` bytes of rows as the file defines them, and `scratch` has room for as many. */
bool lcl_zip_unpack(const unsigned char *packed, size_t packed_size, unsigned char *scratch,
                    unsigned char *raw, size_t size);

/* The room that lcl_zip_pack needs at `packed`. */
size_t lcl_zip_room(size_t size);
/* Gives the size of the chunk, which is never more than `size`. */
size_t lcl_zip_pack(const unsigned char *raw, size_t size, unsigned char *scratch,
                    unsigned char *packed);

#endif
