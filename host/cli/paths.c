#include "paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool path_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0;
}

Place place_parse(const char *text)
{
    Place place = {.layer = NULL};
    for (const char *colon = strchr(text, ':'); colon && !path_exists(text);
         colon = strchr(colon + 1, ':')) {
        snprintf(place.file, sizeof place.file, "%.*s", (int)(colon - text), text);
        const bool is_drive = colon == text + 1 && (colon[1] == '\\' || colon[1] == '/');
        if (colon == text || (!is_drive && path_exists(place.file))) {
            place.layer = colon + 1;
            return place;
        }
    }
    snprintf(place.file, sizeof place.file, "%s", text);
    return place;
}

bool paths_are_same(const char *a, const char *b)
{
#ifdef _WIN32
    char full_a[PATH_BYTES], full_b[PATH_BYTES];
    return _fullpath(full_a, a, PATH_BYTES) && _fullpath(full_b, b, PATH_BYTES) &&
           _stricmp(full_a, full_b) == 0;
#else
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
#endif
}

bool path_ends_in(const char *path, const char *extension)
{
    const char *ending = strrchr(path, '.');
    while (ending && *extension && tolower((unsigned char)*ending) == *extension)
        ending++, extension++;
    return ending && !*ending && !*extension;
}
