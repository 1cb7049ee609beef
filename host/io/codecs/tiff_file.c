#include "io/codecs/tiff_file.h"

#include <stdarg.h>

const TiffTextTag lcl_tiff_text_tags[TIFF_TEXT_TAG_COUNT] = {
    {TIFFTAG_DOCUMENTNAME, "DocumentName"},
    {TIFFTAG_IMAGEDESCRIPTION, "ImageDescription"},
    {TIFFTAG_SOFTWARE, "Software"},
    {TIFFTAG_DATETIME, "DateTime"},
    {TIFFTAG_ARTIST, "Artist"},
    {TIFFTAG_HOSTCOMPUTER, "HostComputer"},
    {TIFFTAG_COPYRIGHT, "Copyright"},
};

/* Returning 1 keeps a message from libtiff's global handlers, which print. */
PRINTF_LIKE(4, 0)
static int on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list values)
{
    (void)tiff;
    (void)module;
    TiffFile *file = user;
    if (file && !file->error[0])
        vsnprintf(file->error, sizeof file->error, format, values);
    return 1;
}

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t size)
{
    TiffFile *file = handle;
    if (file->stream)
        return (tmsize_t)fread(to, 1, (size_t)size, file->stream);
    const size_t count = lcl_source_read(file->source, file->offset, to, (size_t)size);
    file->offset += count;
    return (tmsize_t)count;
}

static tmsize_t write_bytes(thandle_t handle, void *from, tmsize_t size)
{
    const TiffFile *file = handle;
    return file->stream ? (tmsize_t)fwrite(from, 1, (size_t)size, file->stream) : -1;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin)
{
    TiffFile *file = handle;
    if (file->stream)
        return lcl_stream_seek(file->stream, (int64_t)offset, origin)
                   ? (toff_t)lcl_stream_tell(file->stream)
                   : (toff_t)-1;
    file->offset = offset + (origin == SEEK_CUR   ? file->offset
                             : origin == SEEK_END ? file->source->size
                                                  : 0);
    return file->offset;
}

static toff_t measure(thandle_t handle)
{
    const toff_t here = seek(handle, 0, SEEK_CUR);
    const toff_t size = seek(handle, 0, SEEK_END);
    seek(handle, here, SEEK_SET);
    return size;
}

/* The source or stream belongs to the caller. */
static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

bool lcl_tiff_file_open(TiffFile *file, const char *name, const char *mode)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    /* Without a file to keep them in, warnings are dropped: unknown tags are routine. */
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
    file->tiff = TIFFClientOpenExt(name, mode, file, read_bytes, write_bytes, seek, leave_open,
                                   measure, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff != NULL;
}
