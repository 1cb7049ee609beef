#include "base/paths.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#endif

static const char DIGITS[] = "0123456789";

static bool is_file(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && (status.st_mode & S_IFMT) != S_IFDIR;
}

LayerPath lcl_layer_path(const char *text)
{
    LayerPath parsed = {.layer = NULL};
    /* The longest start that names a file wins: "a:b.exr:N" is not a layer of a file "a". */
    for (size_t length = is_file(text) ? 0 : strlen(text); length-- > 0;) {
        if (text[length] != ':')
            continue;
        snprintf(parsed.file, sizeof parsed.file, "%.*s", (int)length, text);
        const bool is_drive = length == 1 && (text[2] == '\\' || text[2] == '/');
        if (length == 0 || (!is_drive && is_file(parsed.file))) {
            parsed.layer = text + length + 1;
            return parsed;
        }
    }
    snprintf(parsed.file, sizeof parsed.file, "%s", text);
    return parsed;
}

/* What tells a file or a folder from all others. */
typedef struct FileId {
    unsigned long long device, number;
} FileId;

#ifdef _WIN32

char *lcl_path_resolve(const char *path)
{
    return g_strdelimit(g_canonicalize_filename(path, NULL), "\\", '/');
}

/* Windows's stat gives every file the number 0. */
static bool find_id(const char *path, FileId *id)
{
    wchar_t *wide = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    const HANDLE file =
        wide ? CreateFileW(wide, 0, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL)
             : INVALID_HANDLE_VALUE;
    g_free(wide);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION about = {0};
    const bool is_found = GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    *id = (FileId){about.dwVolumeSerialNumber,
                   (unsigned long long)about.nFileIndexHigh << 32 | about.nFileIndexLow};
    return is_found;
}

static bool names_match(const char *a, const char *b)
{
    wchar_t *first = g_utf8_to_utf16(a, -1, NULL, NULL, NULL);
    wchar_t *second = g_utf8_to_utf16(b, -1, NULL, NULL, NULL);
    const bool match =
        first && second && CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL;
    g_free(first);
    g_free(second);
    return match;
}

#else

char *lcl_path_resolve(const char *path)
{
    char *real = realpath(path, NULL);
    char *resolved = g_canonicalize_filename(real ? real : path, NULL);
    free(real);
    return resolved;
}

static bool find_id(const char *path, FileId *id)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return false;
    *id = (FileId){status.st_dev, status.st_ino};
    return true;
}

static bool names_match(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

#endif

static bool exist_as_one(const char *a, const char *b)
{
    FileId first, second;
    return find_id(a, &first) && find_id(b, &second) && first.device == second.device &&
           first.number == second.number;
}

/* Gives the name within the folder. */
static const char *split(const char *path, char folder[PATH_BYTES])
{
    const char *name = lcl_path_name(path);
    snprintf(folder, PATH_BYTES, "%.*s.", (int)(name - path), path);
    return name;
}

bool lcl_paths_are_same(const char *a, const char *b)
{
    char folder_a[PATH_BYTES], folder_b[PATH_BYTES];
    if (exist_as_one(a, b))
        return true;
    if (!names_match(split(a, folder_a), split(b, folder_b)))
        return false;
    if (lcl_path_identity(folder_a) || lcl_path_identity(folder_b))
        return exist_as_one(folder_a, folder_b);
    /* Neither folder has been made yet, so their parents decide. A missing drive has no parent. */
    char *first = g_canonicalize_filename(folder_a, NULL);
    char *second = g_canonicalize_filename(folder_b, NULL);
    const bool are_same =
        *lcl_path_name(first) ? lcl_paths_are_same(first, second) : names_match(first, second);
    g_free(first);
    g_free(second);
    return are_same;
}

unsigned long long lcl_path_identity(const char *path)
{
    FileId id;
    return find_id(path, &id) ? id.number + 1 : 0;
}

bool lcl_path_has_contents(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && (status.st_size || !is_file(path));
}

const char *lcl_path_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (G_IS_DIR_SEPARATOR(*path))
            name = path + 1;
    return name;
}

bool lcl_path_ends_in(const char *path, const char *extension)
{
    const char *ending = strrchr(path, '.');
    return ending && g_ascii_strcasecmp(ending, extension) == 0;
}

/* A place for a number: a run of #, or such as %04d. */
typedef struct Mark {
    int start, length; /* a length of 0 if there is none */
    int digits;
} Mark;

static Mark mark_at(const char *pattern, int start)
{
    const char *text = pattern + start;
    if (text[0] == '%' && text[1] == '0' && g_ascii_isdigit(text[2]) && text[3] == 'd')
        return (Mark){start, 4, text[2] - '0'};
    const int length = (int)strspn(text, "#");
    return (Mark){start, length, length};
}

/* As in "shot.exr:Light #2", where a layer's name follows. */
static bool ends_file(const char *text)
{
    const size_t letters = text[0] == '.' ? strspn(text + 1, G_CSET_a_2_z G_CSET_A_2_Z) : 0;
    return (letters == 3 || letters == 4) && text[letters + 1] == ':';
}

/* Whether the mark is part of the name of a folder that exists as it is spelt. */
static bool is_literal(const char *pattern, Mark mark)
{
    int end = mark.start;
    while (pattern[end] && !G_IS_DIR_SEPARATOR(pattern[end]))
        end++;
    char *folder = g_strndup(pattern, (size_t)end);
    const bool exists = pattern[end] && g_file_test(folder, G_FILE_TEST_IS_DIR);
    g_free(folder);
    return exists;
}

static bool begins_word(const char *pattern, Mark mark)
{
    return mark.length == 1 && g_ascii_isalnum(pattern[mark.start + 1]);
}

/* Within one name, a lone # that begins a word is text beside a %04d, as in "take #3.%04d.exr".
 * Beside any other run of #, the %04d is text, as Blender takes it. */
static bool overrides(const char *pattern, Mark mark, Mark earlier)
{
    for (int at = earlier.start; at < mark.start; at++)
        if (G_IS_DIR_SEPARATOR(pattern[at]))
            return true;
    if (!earlier.length || pattern[mark.start] == pattern[earlier.start])
        return true;
    return pattern[mark.start] == '#' ? !begins_word(pattern, mark) : begins_word(pattern, earlier);
}

static Mark find_mark(const char *pattern)
{
    Mark last = {0};
    for (int at = 0; pattern[at] && !(last.length && ends_file(pattern + at));) {
        const Mark mark = mark_at(pattern, at);
        if (mark.length && overrides(pattern, mark, last) && !is_literal(pattern, mark))
            last = mark;
        at += MAX(mark.length, 1);
    }
    return last;
}

bool lcl_path_fill_number(const char *pattern, long long number, char path[PATH_BYTES])
{
    const Mark mark = find_mark(pattern);
    if (mark.length)
        snprintf(path, PATH_BYTES, "%.*s%0*lld%s", mark.start, pattern, mark.digits, number,
                 pattern + mark.start + mark.length);
    else
        snprintf(path, PATH_BYTES, "%s", pattern);
    return mark.length > 0;
}

const char *lcl_path_of_frame(const char *text, long long number, char filled[PATH_BYTES])
{
    const bool is_pattern =
        text && number >= 0 && !lcl_path_has_contents(lcl_layer_path(text).file);
    /* ":LAYER" names no file to number. */
    return is_pattern && lcl_path_fill_number(text, number, filled) &&
                   lcl_layer_path(filled).file[0]
               ? filled
               : text;
}

bool lcl_path_has_mark(const char *pattern)
{
    return find_mark(pattern).length > 0;
}

bool lcl_path_mark_number(const char *path, long long number, char pattern[PATH_BYTES])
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
bool lcl_path_is_frame_of(const char *pattern, const char *path)
{
    for (const char *digit = path; *(digit += strcspn(digit, DIGITS)); digit++) {
        char frame[PATH_BYTES];
        lcl_path_fill_number(pattern, g_ascii_strtoll(digit, NULL, 10), frame);
        if (lcl_paths_are_same(lcl_layer_path(frame).file, path))
            return true;
    }
    return false;
}

GPtrArray *lcl_missing_folders(const char *path)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    char *folder = g_path_get_dirname(path);
    /* A root that does not exist, such as a missing drive, is its own parent. */
    while (!g_file_test(folder, G_FILE_TEST_EXISTS) && strlen(folder) < strlen(path)) {
        g_ptr_array_insert(folders, 0, folder);
        path = folder;
        folder = g_path_get_dirname(folder);
    }
    g_free(folder);
    return folders;
}

char *lcl_path_folder(const char *path)
{
    return g_strndup(path, (size_t)(lcl_path_name(path) - path));
}

GPtrArray *lcl_paths_in_folder_of(const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    char *folder = lcl_path_folder(path);
    GDir *entries = g_dir_open(folder[0] ? folder : ".", 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_ptr_array_add(paths, g_strconcat(folder, name, NULL));
    g_clear_pointer(&entries, g_dir_close);
    g_free(folder);
    return paths;
}
