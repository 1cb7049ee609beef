/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise */
#define _DEFAULT_SOURCE
#include "base/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

FILE *lcl_open_file(const char *path, const char *mode)
{
    return fopen(path, mode);
}

static void release_pending(PendingFile *file)
{
    free(file->temporary_path);
    free(file->path);
    *file = (PendingFile){0};
}

/* Beside the target, since a rename cannot cross file systems. The command knows this name, and
 * removes such files when it is stopped. */
static bool create_temporary(PendingFile *file)
{
    const char *slash = strrchr(file->path, '/');
    const int folder_length = slash ? (int)(slash - file->path) + 1 : 0;
    const size_t size = (size_t)folder_length + 64;
    file->temporary_path = malloc(size);
    for (int attempt = 0; file->temporary_path && attempt < 1000; attempt++) {
        snprintf(file->temporary_path, size, "%.*s.lobecl-%ld-%d.part", folder_length, file->path,
                 (long)getpid(), attempt);
        file->stream = fopen(file->temporary_path, "w+bx");
        if (file->stream || errno != EEXIST)
            break;
    }
    return file->stream != NULL;
}

bool lcl_pending_open(const char *path, PendingFile *file)
{
    *file = (PendingFile){0};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(old.st_mode)) {
        errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    if (exists && access(path, W_OK) != 0)
        return false;
    /* A symbolic link stays one, and a replaced file keeps its permissions. */
    file->path = exists ? realpath(path, NULL) : strdup(path);
    if (!file->path || !create_temporary(file)) {
        const int cause = errno;
        release_pending(file);
        errno = cause;
        return false;
    }
    if (exists)
        fchmod(fileno(file->stream), old.st_mode & 0777);
    return true;
}

bool lcl_pending_flush(const PendingFile *file)
{
    return fflush(file->stream) == 0 && !ferror(file->stream) && fsync(fileno(file->stream)) == 0;
}

bool lcl_pending_commit(PendingFile *file)
{
    bool done = lcl_pending_flush(file);
    done = fclose(file->stream) == 0 && done && rename(file->temporary_path, file->path) == 0;
    const int cause = errno;
    if (!done)
        remove(file->temporary_path);
    release_pending(file);
    errno = cause;
    return done;
}

void lcl_pending_discard(PendingFile *file)
{
    fclose(file->stream);
    remove(file->temporary_path);
    release_pending(file);
}

bool lcl_make_folders(const char *path)
{
    char *partial = strdup(path);
    if (!partial)
        return false;
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

const char *lcl_environment_path(const char *name, char *buffer, size_t size)
{
    const char *path = getenv(name);
    if (path && (size_t)snprintf(buffer, size, "%s", path) >= size)
        buffer[0] = '\0';
    return path ? buffer : NULL;
}

bool lcl_user_cache_folder(char *path, size_t size)
{
#ifdef __APPLE__
    const char *under_home = "/Library/Caches";
#else
    const char *under_home = "/.cache";
#endif
    const char *root = getenv("XDG_CACHE_HOME");
    if (root && root[0] == '/')
        under_home = "";
    else
        root = getenv("HOME");
    return root && root[0] && (size_t)snprintf(path, size, "%s%s", root, under_home) < size;
}

void *lcl_library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

AnyFunction lcl_library_function(void *library, const char *name)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    const union {
        void *object;
        AnyFunction function;
    } symbol = {dlsym(library, name)};
    return symbol.function;
}

bool lcl_parse_number(const char *text, double *value)
{
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    const locale_t previous = uselocale(plain);
    char *end;
    *value = strtod(text, &end);
    uselocale(previous);
    freelocale(plain);
    return end != text && *end == '\0' && isfinite(*value);
}

bool lcl_stream_seek(FILE *stream, int64_t offset, int origin)
{
    return fseeko(stream, offset, origin) == 0;
}

int64_t lcl_stream_tell(FILE *stream)
{
    return ftello(stream);
}

void lcl_prefer_large_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)memory % page;
    if (bytes > skipped)
        madvise((char *)memory + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}
