#include "numbering.h"

#include "console.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More would not fit a long long once counts are added. */
enum { MOST_DIGITS = 18 };

typedef struct Digits {
    int start, length; /* a length of 0 if there are none */
} Digits;

static Digits digits_at(const char *path, int field)
{
    int start = (int)strlen(path), end = start;
    for (int run = 0; run <= field; run++) {
        for (end = start; end > 0 && !isdigit((unsigned char)path[end - 1]);)
            end--;
        for (start = end; start > 0 && isdigit((unsigned char)path[start - 1]);)
            start--;
    }
    return (Digits){start, end - start};
}

/* -1 for none. */
static long long number_of(const Numbered *file, int field)
{
    const LayerPath place = lcl_layer_path(file->text);
    const Digits digits = digits_at(place.file, field);
    return digits.length && digits.length <= MOST_DIGITS
               ? strtoll(place.file + digits.start, NULL, 10)
               : -1;
}

static int by_number(const void *a, const void *b)
{
    const long long left = ((const Numbered *)a)->number, right = ((const Numbered *)b)->number;
    return (left > right) - (left < right);
}

/* Gives whether the numbers differ. */
static bool take_field(Series *series, int field)
{
    bool differ = false;
    series->field = field;
    for (Numbered *file = series->files; file < series->files + series->count; file++) {
        file->number = number_of(file, field);
        differ |= file->number != series->files->number;
    }
    return differ;
}

bool series_number(Series *series, bool needs_number)
{
    Numbered *files = series->files;
    if (series->count == 1) {
        take_field(series, series->field);
        if (files->number < 0 && !needs_number)
            files->number = 0;
    } else {
        int field = 0;
        while (!take_field(series, field) && files->number >= 0)
            field++;
        if (!take_field(series, field))
            take_field(series, 0);
    }
    qsort(files, (size_t)series->count, sizeof *files, by_number);
    if (files->number < 0)
        return REFUSE("%s: its name has no number to say which subframe it is", files->text);
    for (int i = 0; i < series->count; i++) {
        files[i].identity = lcl_path_identity(lcl_layer_path(files[i].text).file);
        if (i && files[i].number == files[i - 1].number)
            return REFUSE("%s and %s both have the number %lld: give one series at a time",
                          files[i - 1].text, files[i].text, files[i].number);
    }
    return true;
}

void series_name(const Series *series, long long number, char name[PATH_BYTES])
{
    const LayerPath place = lcl_layer_path(series->files->text);
    const Digits digits = digits_at(place.file, series->field);
    if (snprintf(name, PATH_BYTES, "%.*s%0*lld%s", digits.start, place.file, digits.length, number,
                 place.file + digits.start + digits.length) >= PATH_BYTES)
        snprintf(name, PATH_BYTES, "number %lld", number);
}

size_t series_pattern(const Series *series, const Numbered *file, char pattern[PATH_BYTES])
{
    const LayerPath place = lcl_layer_path(file->text);
    const Digits digits = digits_at(place.file, series->field);
    g_snprintf(pattern, PATH_BYTES, "%.*s%s%s", digits.start, place.file, digits.length ? "#" : "",
               place.file + digits.start + digits.length);
    return digits.length ? (size_t)digits.start : (size_t)(lcl_path_name(pattern) - pattern);
}

bool series_spares(const Series *series, const char *path)
{
    const unsigned long long identity = lcl_path_identity(path);
    for (const Numbered *file = series->files; file < series->files + series->count; file++)
        if (file->identity == identity && lcl_paths_are_same(lcl_layer_path(file->text).file, path))
            return REFUSE("%s is an input, and writing there would lose it: choose another name",
                          path);
    return true;
}

void frame_path(const char *pattern, long long number, bool is_alone, char path[PATH_BYTES])
{
    const char *dot = strrchr(lcl_path_name(pattern), '.');
    const char *end = dot ? dot : pattern + strlen(pattern);
    if (lcl_path_has_mark(lcl_path_name(pattern)))
        lcl_path_fill_number(pattern, number, path);
    else if (is_alone)
        snprintf(path, PATH_BYTES, "%s", pattern);
    else
        snprintf(path, PATH_BYTES, "%.*s.%04lld%s", (int)(end - pattern), pattern, number, end);
}
