/* Decoded rows of a file's channels, each in its own sample type. */
#ifndef LOBECL_IO_ROWS_H
#define LOBECL_IO_ROWS_H

#include "io/codecs/image_file.h"

/* Decodes the whole part of this index into memory, where it stays until it is released or the file
 * is closed. `wanted` has an entry for each of the file's channels; NULL stands for all. */
lobecl_status lcl_part_hold(ImageFile *file, int index, const bool *wanted, int threads);
void lcl_part_release(Part *part);
/* One channel of a part that is held. Rows count from the top of the part's data window. */
const unsigned char *lcl_held_row(const ImageFile *file, int channel, int y);

/* The rows that one thread has fetched. It starts zeroed. */
typedef struct RowReader {
    void *decoder; /* the format's own state */
    struct FetchedRows *parts;
} RowReader;

/* Makes these rows available to lcl_fetched_row, until the next fetch from the same part. A part
 * that is not held is decoded now, which needs a format that has `read_rows`. */
lobecl_status lcl_rows_fetch(ImageFile *file, RowReader *reader, int index, int first, int count,
                             const bool *wanted);
const unsigned char *lcl_fetched_row(const ImageFile *file, const RowReader *reader, int channel,
                                     int y);
void lcl_row_reader_release(const ImageFile *file, RowReader *reader);

/* How many rows a thread should take at once, so that no block is decoded twice. */
int lcl_part_band_rows(const Part *part);

#endif
