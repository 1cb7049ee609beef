#include "io/codecs/rows.h"

#include "io/codecs/format.h"
#include "io/parallel.h"

#include <stdlib.h>

/* Few enough that a band of a wide frame stays in the processor's cache. */
enum { LEAST_BAND_ROWS = 16 };

typedef struct FetchedRows {
    unsigned char *bytes;
    size_t capacity;
    int first;
} FetchedRows;

int lcl_part_band_rows(const Part *part)
{
    return part->block_rows * ((LEAST_BAND_ROWS + part->block_rows - 1) / part->block_rows);
}

typedef struct PartDecoding {
    ImageFile *file;
    int part;
    const bool *wanted;
} PartDecoding;

static lobecl_status decode_band(void *shared, void *reader, int index)
{
    const PartDecoding *decoding = shared;
    const Part *part = &decoding->file->parts[decoding->part];
    const int rows = lcl_part_band_rows(part), first = index * rows;
    const PartRows target = {decoding->part, first, MIN(rows, part->data.height - first),
                             decoding->wanted, part->held + (size_t)first * part->row_bytes};
    return decoding->file->format->read_rows(decoding->file, &((RowReader *)reader)->decoder,
                                             &target);
}

static void release_reader(void *shared, void *reader)
{
    lcl_row_reader_release(((PartDecoding *)shared)->file, reader);
}

static lobecl_status decode_planes(const PartDecoding *decoding)
{
    ImageFile *file = decoding->file;
    const Part *part = &file->parts[decoding->part];
    float **planes = g_new0(float *, part->channel_count);
    for (int c = 0; c < part->channel_count; c++)
        if (!decoding->wanted || decoding->wanted[part->first_channel + c])
            planes[c] = (float *)lcl_held_row(file, part->first_channel + c, 0);
    const lobecl_status status = file->format->read(file, &(PartPlanes){decoding->part, planes});
    g_free(planes);
    return status;
}

lobecl_status lcl_part_hold(ImageFile *file, int index, const bool *wanted, int threads)
{
    Part *part = &file->parts[index];
    if (part->held)
        return LOBECL_OK;
    TRY(lcl_source_resume(&file->source));
    part->held = calloc((size_t)part->data.height, part->row_bytes);
    if (!part->held)
        return FAIL_MEMORY();
    lcl_prefer_large_pages(part->held, (size_t)part->data.height * part->row_bytes);
    PartDecoding decoding = {file, index, wanted};
    const ParallelLoop loop = {.count = (part->data.height - 1) / lcl_part_band_rows(part) + 1,
                               .threads = threads,
                               .shared = &decoding,
                               .local_size = sizeof(RowReader),
                               .step = decode_band,
                               .release = release_reader};
    const lobecl_status status =
        file->format->read_rows ? lcl_parallel_run(&loop) : decode_planes(&decoding);
    if (status != LOBECL_OK)
        lcl_part_release(part);
    return status;
}

void lcl_part_release(Part *part)
{
    free(part->held);
    part->held = NULL;
}

const unsigned char *lcl_held_row(const ImageFile *file, int channel, int y)
{
    const size_t offset = file->channels[channel].offset;
    const Part *part = &file->parts[file->channels[channel].part];
    if (file->format->read_rows)
        return part->held + (size_t)y * part->row_bytes + offset;
    return part->held + offset * (size_t)part->data.height +
           (size_t)y * (size_t)part->data.width * sizeof(float);
}

lobecl_status lcl_rows_fetch(ImageFile *file, RowReader *reader, int index, int first, int count,
                             const bool *wanted)
{
    const Part *part = &file->parts[index];
    if (part->held)
        return LOBECL_OK;
    if (!reader->parts)
        reader->parts = g_new0(FetchedRows, file->part_count);
    FetchedRows *fetched = &reader->parts[index];
    const int block = part->block_rows;
    fetched->first = first / block * block;
    const int end = MIN((first + count + block - 1) / block * block, part->data.height);
    const size_t size = (size_t)(end - fetched->first) * part->row_bytes;
    if (size > fetched->capacity) {
        free(fetched->bytes);
        fetched->bytes = malloc(size);
        fetched->capacity = fetched->bytes ? size : 0;
        if (!fetched->bytes)
            return FAIL_MEMORY();
    }
    const PartRows target = {index, fetched->first, end - fetched->first, wanted, fetched->bytes};
    return file->format->read_rows(file, &reader->decoder, &target);
}

const unsigned char *lcl_fetched_row(const ImageFile *file, const RowReader *reader, int channel,
                                     int y)
{
    const int index = file->channels[channel].part;
    const Part *part = &file->parts[index];
    if (part->held)
        return lcl_held_row(file, channel, y);
    const FetchedRows *fetched = &reader->parts[index];
    return fetched->bytes + (size_t)(y - fetched->first) * part->row_bytes +
           file->channels[channel].offset;
}

void lcl_row_reader_release(const ImageFile *file, RowReader *reader)
{
    if (reader->decoder)
        file->format->close(reader->decoder);
    for (int i = 0; reader->parts && i < file->part_count; i++)
        free(reader->parts[i].bytes);
    g_free(reader->parts);
}
