#include "io/codecs/source.h"

#include "base/system.h"
#include "io/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static lobecl_status fail_to_read(const Source *source, int cause)
{
    return FAIL(LOBECL_ERROR_FILE, "%s: cannot read: %s", source->name, strerror(cause));
}

static lobecl_status open_stream(Source *source, uint64_t *size)
{
    source->stream = lcl_open_file(source->name, "rb");
    if (!source->stream)
        return fail_to_read(source, errno);
    /* A folder opens and seeks like a file; only reading tells them apart. */
    if ((fgetc(source->stream) == EOF && ferror(source->stream)) ||
        !lcl_stream_seek(source->stream, 0, SEEK_END)) {
        const int cause = errno;
        lcl_source_suspend(source);
        return fail_to_read(source, cause);
    }
    *size = source->stream_offset = (uint64_t)lcl_stream_tell(source->stream);
    return LOBECL_OK;
}

lobecl_status lcl_source_open(const char *name, const void *bytes, size_t size, Source *source)
{
    *source = (Source){.name = lcl_text_format("%s", name), .bytes = bytes, .size = size};
    g_mutex_init(&source->lock);
    if (!source->name)
        return FAIL_MEMORY();
    return bytes ? LOBECL_OK : open_stream(source, &source->size);
}

void lcl_source_close(Source *source)
{
    lcl_source_suspend(source);
    g_mutex_clear(&source->lock);
    free(source->name);
}

void lcl_source_suspend(Source *source)
{
    if (source->stream)
        fclose(source->stream);
    source->stream = NULL;
}

lobecl_status lcl_source_resume(Source *source)
{
    source->ran_out = false;
    source->read_errno = 0;
    if (source->bytes || source->stream)
        return LOBECL_OK;
    uint64_t size;
    TRY(open_stream(source, &size));
    if (size == source->size)
        return LOBECL_OK;
    lcl_source_suspend(source);
    return FAIL(LOBECL_ERROR_FILE, "%s: the file has changed since it was opened", source->name);
}

static size_t read_stream(Source *source, uint64_t offset, void *to, size_t size)
{
    if (offset != source->stream_offset &&
        !lcl_stream_seek(source->stream, (int64_t)offset, SEEK_SET)) {
        source->read_errno = errno;
        return 0;
    }
    const size_t count = fread(to, 1, size, source->stream);
    if (count < size && ferror(source->stream))
        source->read_errno = errno;
    source->stream_offset = offset + count;
    return count;
}

size_t lcl_source_read(Source *source, uint64_t offset, void *to, size_t size)
{
    const uint64_t left = offset < source->size ? source->size - offset : 0;
    size_t count = size < left ? size : (size_t)left;
    if (count && source->bytes)
        memcpy(to, source->bytes + offset, count);
    g_mutex_lock(&source->lock);
    if (count && !source->bytes)
        count = read_stream(source, offset, to, count);
    source->ran_out |= count < size;
    g_mutex_unlock(&source->lock);
    return count;
}

lobecl_status lcl_source_fail(Source *source, const char *format, const char *detail)
{
    g_mutex_lock(&source->lock);
    const int read_errno = source->read_errno;
    const bool ran_out = source->ran_out;
    g_mutex_unlock(&source->lock);
    if (read_errno)
        return fail_to_read(source, read_errno);
    if (ran_out)
        return FAIL(LOBECL_ERROR_FILE, "%s: truncated %s file: it ends after %llu bytes",
                    source->name, format, (unsigned long long)source->size);
    return FAIL(LOBECL_ERROR_FILE, "%s: damaged or unsupported %s file: %s", source->name, format,
                detail);
}
