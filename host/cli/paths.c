#include "paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char DIGITS[] = "0123456789";

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) != S_IFDIR;
}

Place place_parse(const char *text)
{
    Place place = {.layer = NULL};
    /* The longest start that names a file wins: "a:b.exr:N" is not a layer of a file "a". */
    for (size_t length = is_file(text) ? 0 : strlen(text); length-- > 0;) {
        if (text[length] != ':')
            continue;
        snprintf(place.file, sizeof place.file, "%.*s", (int)length, text);
        const bool is_drive = length == 1 && (text[2] == '\\' || text[2] == '/');
        if (length == 0 || (!is_drive && is_file(place.file))) {
            place.layer = text + length + 1;
            return place;
        }
    }
    snprintf(place.file, sizeof place.file, "%s", text);
    return place;
}

#ifdef _WIN32

bool paths_are_same(const char *a, const char *b)
{
    char full_a[PATH_BYTES], full_b[PATH_BYTES];
    return _fullpath(full_a, a, PATH_BYTES) && _fullpath(full_b, b, PATH_BYTES) &&
           _stricmp(full_a, full_b) == 0;
}

#else

static bool exist_as_one(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Gives the name within the folder. */
static const char *split(const char *path, char folder[PATH_BYTES])
{
    const char *name = path_name(path);
    snprintf(folder, PATH_BYTES, "%.*s.", (int)(name - path), path);
    return name;
}

bool paths_are_same(const char *a, const char *b)
{
    char folder_a[PATH_BYTES], folder_b[PATH_BYTES];
    return exist_as_one(a, b) || (strcmp(split(a, folder_a), split(b, folder_b)) == 0 &&
                                  exist_as_one(folder_a, folder_b));
}

#endif

unsigned long long path_identity(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino + 1ULL : 0;
}

bool path_has_contents(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_size || !is_file(path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

GPtrArray *paths_beside(const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    char *folder = g_path_get_dirname(path), *own_name = g_path_get_basename(path);
    const size_t length = strlen(path) > strlen(own_name) ? strlen(path) - strlen(own_name) : 0;
    GDir *listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_strdup_printf("%.*s%s", (int)length, path, name));
    g_clear_pointer(&listing, g_dir_close);
    g_free(folder);
    g_free(own_name);
    return paths;
}

bool path_ends_in(const char *path, const char *extension)
{
    const char *ending = strrchr(path, '.');
    return ending && g_ascii_strcasecmp(ending, extension) == 0;
}

bool path_fill_number(const char *pattern, long long number, char path[PATH_BYTES])
{
    const char *first = strrchr(pattern, '#'), *last = first, *percent = strrchr(pattern, '%');
    while (first && first > pattern && first[-1] == '#')
        first--;
    int digits = first ? (int)(last - first) + 1 : 0;
    if (!first && percent && percent[1] == '0' && isdigit((unsigned char)percent[2]) &&
        percent[3] == 'd') {
        first = percent;
        last = percent + 3;
        digits = percent[2] - '0';
    }
    if (first)
        snprintf(path, PATH_BYTES, "%.*s%0*lld%s", (int)(first - pattern), pattern, digits, number,
                 last + 1);
    else
        snprintf(path, PATH_BYTES, "%s", pattern);
    return first != NULL;
}

const char *path_of_frame(const char *text, long long number, char filled[PATH_BYTES])
{
    const bool is_pattern = text && number >= 0 && !path_has_contents(place_parse(text).file);
    return is_pattern && path_fill_number(text, number, filled) ? filled : text;
}

bool path_has_mark(const char *pattern)
{
    char path[PATH_BYTES];
    return path_fill_number(pattern, 0, path);
}

bool path_mark_number(const char *path, long long number, char pattern[PATH_BYTES])
{
    bool is_found = false;
    for (const char *run = path; *(run += strcspn(run, DIGITS)); run += strspn(run, DIGITS)) {
        if (g_ascii_strtoll(run, NULL, 10) != number)
            continue;
        is_found = true;
        g_strlcpy(pattern, path, PATH_BYTES);
        memset(pattern + (run - path), '#', strspn(run, DIGITS));
    }
    return is_found;
}

/* The number may be any end of a run of digits, as the pattern's own may come before it. */
bool path_is_frame_of(const char *pattern, const char *path)
{
    for (const char *digit = path; *(digit += strcspn(digit, DIGITS)); digit++) {
        char frame[PATH_BYTES];
        path_fill_number(pattern, g_ascii_strtoll(digit, NULL, 10), frame);
        if (paths_are_same(place_parse(frame).file, path))
            return true;
    }
    return false;
}
