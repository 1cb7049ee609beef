#include "job/listing.h"

#include "base/paths.h"

#include <glib/gstdio.h>
#include <string.h>

/* The next run of digits, for g_free, which `rest` is moved past; NULL if there is none. */
static char *take_number(const char **rest)
{
    const char *run = *rest + strcspn(*rest, G_CSET_DIGITS);
    *rest = run + strspn(run, G_CSET_DIGITS);
    return *run ? g_strndup(run, (size_t)(*rest - run)) : NULL;
}

void lcl_listing_forget(Listing *listing)
{
    g_clear_pointer(&listing->folder, g_free);
    g_clear_pointer(&listing->by_number, g_hash_table_unref);
    g_clear_pointer(&listing->paths, g_ptr_array_unref);
}

static void list_afresh(Listing *listing, const char *path)
{
    lcl_listing_forget(listing);
    listing->folder = lcl_path_folder(path);
    listing->time = time(NULL);
    listing->paths = lcl_paths_in_folder_of(path);
    listing->by_number =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < listing->paths->len; i++) {
        const char *rest = lcl_path_name(listing->paths->pdata[i]);
        for (char *number; (number = take_number(&rest)); g_free(number)) {
            GPtrArray *group = g_hash_table_lookup(listing->by_number, number);
            if (!group)
                g_hash_table_insert(listing->by_number, g_strdup(number),
                                    group = g_ptr_array_new());
            if (!group->len || group->pdata[group->len - 1] != listing->paths->pdata[i])
                g_ptr_array_add(group, listing->paths->pdata[i]);
        }
    }
}

/* A pass's name keeps every number of its main file's but a count of samples, as in spp4, so the
 * files that share the rarest one will do. NULL if no listed name has one of the numbers. */
static GPtrArray *find_candidates(const Listing *listing, const char *path)
{
    GRegex *count =
        g_regex_new("\\d*[._ -]*spp[._ -]*\\d*", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    char *name = g_regex_replace_literal(count, lcl_path_name(path), -1, 0, "_", 0, NULL);
    GPtrArray *fewest = listing->paths;
    const char *rest = name;
    for (char *number; fewest && (number = take_number(&rest)); g_free(number)) {
        GPtrArray *group = g_hash_table_lookup(listing->by_number, number);
        fewest = !group || group->len < fewest->len ? group : fewest;
    }
    g_free(name);
    g_regex_unref(count);
    return fewest;
}

/* A renderer may still be at work, and have written this frame and its passes since. */
static bool is_listed(const Listing *listing, const char *path)
{
    char *folder = lcl_path_folder(path);
    GPtrArray *candidates =
        g_strcmp0(folder, listing->folder) == 0 ? find_candidates(listing, path) : NULL;
    g_free(folder);
    GStatBuf status;
    return candidates && g_ptr_array_find_with_equal_func(candidates, path, g_str_equal, NULL) &&
           g_stat(path, &status) == 0 && status.st_mtime <= listing->time;
}

GPtrArray *lcl_paths_beside(Listing *listing, const char *path, const Log *log)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_mutex_lock(&listing->lock);
    const bool is_new = !is_listed(listing, path);
    if (is_new)
        list_afresh(listing, path);
    const GPtrArray *candidates = find_candidates(listing, path);
    for (guint i = 0; candidates && i < candidates->len; i++)
        g_ptr_array_add(paths, g_strdup(candidates->pdata[i]));
    const guint listed = is_new ? listing->paths->len : 0;
    g_mutex_unlock(&listing->lock);
    lcl_log(log, LOBECL_LOG_DEBUG, "%s: listed %u files, and seeks its passes among %u", path,
            listed, paths->len);
    return paths;
}
