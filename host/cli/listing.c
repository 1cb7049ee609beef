/* The files in a folder, and those among them that may belong with one file. */
#include "paths.h"

#include "console.h"

#include <glib/gstdio.h>
#include <string.h>
#include <time.h>

/* A sequence asks about one folder for every frame, so the latest listing is kept. */
typedef struct Listing {
    char *folder; /* as the paths spell it, with its last separator */
    time_t time;
    GPtrArray *paths;
    GHashTable *by_number; /* for each run of digits, an array of the paths whose names hold it */
} Listing;

static Listing latest;
G_LOCK_DEFINE_STATIC(latest);

static char *folder_of(const char *path)
{
    return g_strndup(path, (size_t)(path_name(path) - path));
}

GPtrArray *paths_in_folder_of(const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    char *folder = folder_of(path);
    GDir *listing = g_dir_open(folder[0] ? folder : ".", 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_strconcat(folder, name, NULL));
    g_clear_pointer(&listing, g_dir_close);
    g_free(folder);
    return paths;
}

/* The next run of digits, for g_free, which `rest` is moved past; NULL if there is none. */
static char *take_number(const char **rest)
{
    const char *run = *rest + strcspn(*rest, G_CSET_DIGITS);
    *rest = run + strspn(run, G_CSET_DIGITS);
    return *run ? g_strndup(run, (size_t)(*rest - run)) : NULL;
}

static void list_afresh(const char *path)
{
    g_free(latest.folder);
    g_clear_pointer(&latest.by_number, g_hash_table_unref);
    g_clear_pointer(&latest.paths, g_ptr_array_unref);
    latest.folder = folder_of(path);
    latest.time = time(NULL);
    latest.paths = paths_in_folder_of(path);
    latest.by_number =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < latest.paths->len; i++) {
        const char *rest = path_name(latest.paths->pdata[i]);
        for (char *number; (number = take_number(&rest)); g_free(number)) {
            GPtrArray *group = g_hash_table_lookup(latest.by_number, number);
            if (!group)
                g_hash_table_insert(latest.by_number, g_strdup(number), group = g_ptr_array_new());
            if (!group->len || group->pdata[group->len - 1] != latest.paths->pdata[i])
                g_ptr_array_add(group, latest.paths->pdata[i]);
        }
    }
}

/* A pass's name keeps every number of its main file's but a count of samples, as in spp4, so the
 * files that share the rarest one will do. NULL if no listed name has one of the numbers. */
static GPtrArray *find_candidates(const char *path)
{
    GRegex *count =
        g_regex_new("\\d*[._ -]*spp[._ -]*\\d*", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    char *name = g_regex_replace_literal(count, path_name(path), -1, 0, "_", 0, NULL);
    GPtrArray *fewest = latest.paths;
    const char *rest = name;
    for (char *number; fewest && (number = take_number(&rest)); g_free(number)) {
        GPtrArray *group = g_hash_table_lookup(latest.by_number, number);
        fewest = !group || group->len < fewest->len ? group : fewest;
    }
    g_free(name);
    g_regex_unref(count);
    return fewest;
}

/* A renderer may still be at work, and have written this frame and its passes since. */
static bool is_listed(const char *path)
{
    char *folder = folder_of(path);
    GPtrArray *candidates = g_strcmp0(folder, latest.folder) == 0 ? find_candidates(path) : NULL;
    g_free(folder);
    GStatBuf status;
    return candidates && g_ptr_array_find_with_equal_func(candidates, path, g_str_equal, NULL) &&
           g_stat(path, &status) == 0 && status.st_mtime <= latest.time;
}

GPtrArray *paths_beside(const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    G_LOCK(latest);
    const bool is_new = !is_listed(path);
    if (is_new)
        list_afresh(path);
    const GPtrArray *candidates = find_candidates(path);
    for (guint i = 0; candidates && i < candidates->len; i++)
        g_ptr_array_add(paths, g_strdup(candidates->pdata[i]));
    const guint listed = is_new ? latest.paths->len : 0;
    G_UNLOCK(latest);
    char *message = g_strdup_printf("%s: listed %u files, and seeks its passes among %u", path,
                                    listed, paths->len);
    console_log(NULL, LOBECL_LOG_DEBUG, message);
    g_free(message);
    return paths;
}
