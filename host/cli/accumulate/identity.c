#include "identity.h"

#include "console.h"
#include "report.h"

#include <math.h>
#include <string.h>

static void take_path(const Series *series, const Numbered *file, Identity *identity)
{
    char pattern[PATH_BYTES];
    const size_t mark = series_pattern(series, file, pattern);
    char *extension = strrchr(lcl_path_name(pattern), '.');
    if (extension && extension > pattern + mark)
        *extension = '\0';
    /* The number may be in a folder's name, which then counts as part of the file's. */
    char *before = g_strndup(pattern, mark);
    g_strlcpy(identity->name, pattern + (lcl_path_name(before) - before), PATH_BYTES);
    char *typed = g_path_get_dirname(before), *folder = lcl_path_resolve(typed);
    g_strlcpy(identity->folder, folder, PATH_BYTES);
    g_free(folder);
    g_free(typed);
    g_free(before);
}

void identity_of(const Series *series, const Numbered *file, const lobecl_frame *frame,
                 Identity *identity)
{
    *identity = (Identity){0};
    take_path(series, file, identity);
    if (!frame)
        return;
    const lobecl_frame_info *info = lobecl_frame_describe(frame);
    const lobecl_pass_info *color = lobecl_frame_pass_at(frame, 0);
    g_strlcpy(identity->view_layer, info->view_layer ? info->view_layer : "", LAYER_NAME_BYTES);
    g_snprintf(identity->color, LAYER_NAME_BYTES, "%s%s%s",
               color->layer[0] ? color->layer : "the main image", color->eye ? " of the eye " : "",
               color->eye ? color->eye : "");
    const double offset = info->frame_number - (double)file->number;
    identity->has_frames = isfinite(offset);
    identity->frames = (Range){info->frame_number, info->frame_number};
    identity->offsets = (Range){offset, offset};
}

static GRegex *make_regex(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

/* Folders such as node1 and node2 hold parts of one frame. For g_free. */
static char *without_machines(const char *folder)
{
    GRegex *machine =
        make_regex("(?<![a-z])(node|host|machine|worker|computer|server|pc|gpu|part|chunk)"
                   "[._ -]?(\\d+|[a-z](?![a-z]))");
    char *rest = g_regex_replace_literal(machine, folder, -1, 0, "machine", 0, NULL);
    g_regex_unref(machine);
    return rest;
}

/* What the pattern's group holds at its last match, for g_free; NULL if there is none. */
static char *last_label(const char *pattern, const char *folder)
{
    char *whole = g_strconcat(".*(?<![a-z0-9])(?:", pattern, ")(?![a-z0-9])", NULL), *label = NULL;
    GRegex *regex = make_regex(whole);
    GMatchInfo *match;
    if (g_regex_match(regex, folder, 0, &match))
        label = g_match_info_fetch(match, 1);
    g_match_info_free(match);
    g_regex_unref(regex);
    g_free(whole);
    return label;
}

/* Whether both paths name a frame, a shot or an eye, and not the same one. */
static bool labels_differ(const char *a, const char *b)
{
    static const char *const LABELS[] = {
        "(?:f(?:rame)?[._ -]?|(?<=/)(?=\\d{1,5}(?:/|$))|(?<=[._ -])(?=\\d{4}(?:/|$)))0*(\\d+)",
        "sh(?:ot)?[._ -]?0*(\\d+)", "(left|right)"};
    bool differ = false;
    for (size_t i = 0; i < COUNT_OF(LABELS); i++) {
        char *first = last_label(LABELS[i], a), *second = last_label(LABELS[i], b);
        differ |= first && second && g_ascii_strcasecmp(first, second) != 0;
        g_free(first);
        g_free(second);
    }
    return differ;
}

static int depth_of(const char *folder)
{
    int depth = 0;
    for (; *folder; folder++)
        depth += *folder == '/';
    return depth;
}

/* Folders that lie side by side hold different pictures. But each machine may have its own place
 * for one frame, and a folder may have been moved, so other folders differ only if their names say
 * so. */
static bool folders_fit(const char *own, const char *other)
{
    if (!own[0] || !other[0] || strcmp(own, other) == 0 || lcl_paths_are_same(own, other))
        return true;
    const bool are_side_by_side = depth_of(own) == depth_of(other) &&
                                  g_file_test(own, G_FILE_TEST_IS_DIR) &&
                                  g_file_test(other, G_FILE_TEST_IS_DIR);
    char *a = without_machines(own), *b = without_machines(other);
    const bool fit = are_side_by_side ? strcmp(a, b) == 0 : !labels_differ(a, b);
    g_free(a);
    g_free(b);
    return fit;
}

static bool join_text(char *own, const char *other, size_t size)
{
    if (!own[0])
        g_strlcpy(own, other, size);
    return !other[0] || strcmp(own, other) == 0;
}

static Range union_of(Range a, Range b)
{
    return (Range){fmin(a.least, b.least), fmax(a.most, b.most)};
}

/* Subframes that were rendered as an animation have headers that count along with their names. */
static bool join_frames(Identity *own, const Identity *other)
{
    if (!other->has_frames)
        return true;
    const Range frames = own->has_frames ? union_of(own->frames, other->frames) : other->frames;
    const Range offsets = own->has_frames ? union_of(own->offsets, other->offsets) : other->offsets;
    if (frames.most - frames.least >= 1 && offsets.most > offsets.least)
        return false;
    own->has_frames = true;
    own->frames = frames;
    own->offsets = offsets;
    return true;
}

/* NULL if they fit, or else how they differ, for g_free. */
static char *join_frame(Identity *own, const Identity *other)
{
    if (!join_text(own->name, other->name, sizeof own->name))
        return g_strdup_printf("names are %s and %s", other->name, own->name);
    if (!join_text(own->folder, other->folder, sizeof own->folder) &&
        !folders_fit(own->folder, other->folder))
        return g_strdup_printf("folders are %s and %s", other->folder, own->folder);
    if (!join_text(own->color, other->color, sizeof own->color))
        return g_strdup_printf("colours are %s and %s", other->color, own->color);
    if (join_frames(own, other))
        return NULL;
    const Range all = union_of(own->frames, other->frames);
    return g_strdup_printf("headers say frames %.10g and %.10g", all.least, all.most);
}

bool identity_join(Identity *own, const char *own_source, const Identity *other,
                   const char *other_source, bool same_frame)
{
    if (!join_text(own->view_layer, other->view_layer, sizeof own->view_layer))
        return REFUSE("%s is of the view layer '%s', but %s is of '%s'", other_source,
                      other->view_layer, own_source, own->view_layer);
    char *difference = join_frame(own, other);
    const bool fits =
        !difference || same_frame ||
        REFUSE("%s is of another frame than %s, as the subframes' %s: each frame needs a state of "
               "its own, or give --same-frame if they are one",
               other_source, own_source, difference);
    g_free(difference);
    return fits;
}

void identity_next_frame(Identity *identity)
{
    identity->name[0] = identity->folder[0] = '\0';
    identity->has_frames = false;
}

static void read_text(const cJSON *note, const char *key, char *text, size_t size)
{
    const char *stored = lcl_json_text(note, key);
    g_strlcpy(text, stored ? stored : "", size);
}

void identity_read(const cJSON *note, Identity *identity)
{
    read_text(note, "subframe_name", identity->name, sizeof identity->name);
    read_text(note, "subframe_folder", identity->folder, sizeof identity->folder);
    read_text(note, "view_layer", identity->view_layer, sizeof identity->view_layer);
    read_text(note, "color", identity->color, sizeof identity->color);
    identity->has_frames = cJSON_HasObjectItem(note, "least_frame");
    identity->frames =
        (Range){report_number(note, "least_frame"), report_number(note, "most_frame")};
    identity->offsets =
        (Range){report_number(note, "least_offset"), report_number(note, "most_offset")};
}

void identity_write(const Identity *identity, cJSON *note)
{
    cJSON_AddStringToObject(note, "subframe_name", identity->name);
    cJSON_AddStringToObject(note, "subframe_folder", identity->folder);
    cJSON_AddStringToObject(note, "view_layer", identity->view_layer);
    cJSON_AddStringToObject(note, "color", identity->color);
    if (!identity->has_frames)
        return;
    cJSON_AddNumberToObject(note, "least_frame", identity->frames.least);
    cJSON_AddNumberToObject(note, "most_frame", identity->frames.most);
    cJSON_AddNumberToObject(note, "least_offset", identity->offsets.least);
    cJSON_AddNumberToObject(note, "most_offset", identity->offsets.most);
}
