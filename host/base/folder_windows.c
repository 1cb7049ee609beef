#include "base/folder.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/utime.h>
#include <windows.h>

enum { PATH_CHARACTERS = 4096 };

static bool widen(const char *path, wchar_t wide[PATH_CHARACTERS])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CHARACTERS);
}

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

void lcl_folder_visit(const char *folder, void (*visit)(void *user, const FolderEntry *),
                      void *user)
{
    char pattern[PATH_CHARACTERS], name[3 * MAX_PATH];
    wchar_t wide[PATH_CHARACTERS];
    if (snprintf(pattern, sizeof pattern, "%s/*", folder) >= PATH_CHARACTERS ||
        !widen(pattern, wide))
        return;
    WIN32_FIND_DATAW file;
    HANDLE listing = FindFirstFileW(wide, &file);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        const FILETIME time = file.ftLastWriteTime;
        if (!(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) &&
            WideCharToMultiByte(CP_UTF8, 0, file.cFileName, -1, name, sizeof name, NULL, NULL))
            visit(user, &(FolderEntry){name, join(file.nFileSizeHigh, file.nFileSizeLow),
                                       (int64_t)join(time.dwHighDateTime, time.dwLowDateTime)});
    } while (FindNextFileW(listing, &file));
    FindClose(listing);
}

void lcl_file_touch(const char *path)
{
    wchar_t wide[PATH_CHARACTERS];
    if (widen(path, wide))
        _wutime(wide, NULL);
}

void lcl_file_remove(const char *path)
{
    wchar_t wide[PATH_CHARACTERS];
    if (widen(path, wide))
        DeleteFileW(wide);
}
