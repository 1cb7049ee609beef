#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { PATH_CHARACTERS = 4096 };

typedef struct WidePath {
    wchar_t text[PATH_CHARACTERS];
} WidePath;

/* Empty if the text is too long or not UTF-8, which every call below then refuses. */
static const wchar_t *widen(const char *text, WidePath *wide)
{
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->text, PATH_CHARACTERS))
        wide->text[0] = L'\0';
    return wide->text;
}

FILE *lcl_open_file(const char *path, const char *mode)
{
    WidePath wide_path, wide_mode;
    return _wfopen(widen(path, &wide_path), widen(mode, &wide_mode));
}

static void release_pending(PendingFile *file)
{
    free(file->temporary_path);
    free(file->path);
    *file = (PendingFile){0};
}

/* While this is set, the system deletes the file when it is closed, however the process ends. */
static void set_deletion(FILE *stream, bool deletes)
{
    FILE_DISPOSITION_INFO disposition = {deletes};
    SetFileInformationByHandle((HANDLE)_get_osfhandle(_fileno(stream)), FileDispositionInfo,
                               &disposition, sizeof disposition);
}

static FILE *create_temporary(const char *path)
{
    WidePath wide;
    const HANDLE handle = CreateFileW(widen(path, &wide), GENERIC_READ | GENERIC_WRITE | DELETE, 0,
                                      NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        errno = GetLastError() == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        return NULL;
    }
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_RDWR | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
    if (stream) {
        set_deletion(stream, true);
        return stream;
    }
    if (descriptor < 0)
        CloseHandle(handle);
    else
        _close(descriptor);
    DeleteFileW(wide.text);
    return NULL;
}

bool lcl_pending_open(const char *path, PendingFile *file)
{
    const size_t size = strlen(path) + 64;
    *file = (PendingFile){.path = _strdup(path), .temporary_path = malloc(size)};
    if (file->path && file->temporary_path) {
        snprintf(file->temporary_path, size, "%s.%lu.part", path, GetCurrentThreadId());
        file->stream = create_temporary(file->temporary_path);
    }
    if (!file->stream)
        release_pending(file);
    return file->stream != NULL;
}

bool lcl_pending_flush(const PendingFile *file)
{
    return fflush(file->stream) == 0 && !ferror(file->stream) &&
           _commit(_fileno(file->stream)) == 0;
}

bool lcl_pending_commit(PendingFile *file)
{
    WidePath from, to;
    widen(file->temporary_path, &from);
    bool done = lcl_pending_flush(file);
    set_deletion(file->stream, !done);
    done = fclose(file->stream) == 0 && done;
    if (done && !MoveFileExW(from.text, widen(file->path, &to), MOVEFILE_REPLACE_EXISTING)) {
        errno = EACCES;
        done = false;
    }
    if (!done)
        DeleteFileW(from.text);
    release_pending(file);
    return done;
}

void lcl_pending_discard(PendingFile *file)
{
    WidePath wide;
    fclose(file->stream);
    DeleteFileW(widen(file->temporary_path, &wide));
    release_pending(file);
}

bool lcl_make_folders(const char *path)
{
    WidePath wide;
    widen(path, &wide);
    for (wchar_t *slash = wcspbrk(wide.text, L"/\\"); slash; slash = wcspbrk(slash + 1, L"/\\")) {
        *slash = L'\0';
        CreateDirectoryW(wide.text, NULL);
        *slash = L'\\';
    }
    return CreateDirectoryW(wide.text, NULL) || GetLastError() == ERROR_ALREADY_EXISTS;
}

const char *lcl_environment_path(const char *name, char *buffer, size_t size)
{
    WidePath wide;
    const wchar_t *path = _wgetenv(widen(name, &wide));
    if (path && !WideCharToMultiByte(CP_UTF8, 0, path, -1, buffer, (int)size, NULL, NULL))
        buffer[0] = '\0';
    return path ? buffer : NULL;
}

bool lcl_user_cache_folder(char *path, size_t size)
{
    return lcl_environment_path("LOCALAPPDATA", path, size) && path[0];
}

void *lcl_library_open(const char *name)
{
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

AnyFunction lcl_library_function(void *library, const char *name)
{
    return (AnyFunction)GetProcAddress(library, name);
}

bool lcl_parse_number(const char *text, double *value)
{
    const _locale_t plain = _create_locale(LC_NUMERIC, "C");
    if (!plain)
        return false;
    char *end;
    *value = _strtod_l(text, &end, plain);
    _free_locale(plain);
    return end != text && *end == '\0' && isfinite(*value);
}

bool lcl_stream_seek(FILE *stream, int64_t offset, int origin)
{
    return _fseeki64(stream, offset, origin) == 0;
}

int64_t lcl_stream_tell(FILE *stream)
{
    return _ftelli64(stream);
}

void lcl_prefer_large_pages(void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
}
