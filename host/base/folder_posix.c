#include "base/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

void lcl_folder_visit(const char *folder, void (*visit)(void *user, const FolderEntry *),
                      void *user)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *file; (file = readdir(listing));) {
        struct stat facts;
        if (fstatat(dirfd(listing), file->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(facts.st_mode))
            visit(user, &(FolderEntry){file->d_name, (uint64_t)facts.st_size, facts.st_mtime});
    }
    closedir(listing);
}

void lcl_file_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

void lcl_file_remove(const char *path)
{
    unlink(path);
}
