#include "identity.h"

#include "console.h"

#include <string.h>

/* Such as f12, frame_12, 0012 or shot.0012. Other folders, such as node2, may hold parts of one
 * frame. */
static bool holds_frame_number(const char *folder)
{
    return g_regex_match_simple("(^|[^a-z])f(rame)?[._ -]?\\d+$|(^|[._ -])\\d{4}$", folder,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void identity_of(const Series *series, const Numbered *file, Identity *identity)
{
    char pattern[PATH_BYTES];
    const size_t mark = series_pattern(series, file, pattern);
    char *extension = strrchr(lcl_path_name(pattern), '.');
    if (extension && extension > pattern + mark)
        *extension = '\0';
    /* The number may be in a folder's name, which then counts as part of the file's. */
    char *before = g_strndup(pattern, mark);
    g_strlcpy(identity->name, pattern + (lcl_path_name(before) - before), PATH_BYTES);
    char *folders = g_path_get_dirname(before), *folder = g_path_get_basename(folders);
    g_strlcpy(identity->folder, holds_frame_number(folder) ? folder : "", PATH_BYTES);
    g_free(folder);
    g_free(folders);
    g_free(before);
}

static bool join_part(char own[PATH_BYTES], const char *other)
{
    if (!own[0])
        g_strlcpy(own, other, PATH_BYTES);
    return !other[0] || strcmp(own, other) == 0;
}

bool identity_join(Identity *own, const char *own_source, const Identity *other,
                   const char *other_source)
{
    const bool names_fit = join_part(own->name, other->name);
    return (names_fit && join_part(own->folder, other->folder)) ||
           REFUSE("%s is of another frame than %s, as the subframes' %s are %s and %s: each frame "
                  "needs a state of its own, or give --same-frame if they are one",
                  other_source, own_source, names_fit ? "folders" : "names",
                  names_fit ? other->folder : other->name, names_fit ? own->folder : own->name);
}
