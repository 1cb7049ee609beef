#include "folder_names.h"

#include <stdbool.h>
#include <string.h>

/* A path may begin a word, a value or an item of a list, or follow a flag such as -o. */
static bool begins_path(const char *text, const char *at)
{
    const bool follows_flag =
        at - text > 2 && at[-3] == ' ' && at[-2] == '-' && g_ascii_isalpha(at[-1]);
    return g_path_is_absolute(at) && at[1] && at[1] != ' ' &&
           (at == text || strchr(" '\"=,(", at[-1]) || follows_flag);
}

/* Nothing in a text marks the end of a path, so this takes the longest folder that exists. It ends
 * in a separator. For g_free. */
static char *folder_at(const char *path)
{
    size_t length = (size_t)(g_path_skip_root(path) - path);
    for (size_t end = length; path[end]; end++) {
        if (!G_IS_DIR_SEPARATOR(path[end]))
            continue;
        char *folder = g_strndup(path, end);
        const bool exists = g_file_test(folder, G_FILE_TEST_IS_DIR);
        g_free(folder);
        if (!exists)
            break;
        length = end + 1;
    }
    return g_strndup(path, length);
}

/* Gives the length of what the name stands for. */
static size_t append_name(GPtrArray *folders, const char *path, GString *hidden)
{
    char *current = g_get_current_dir(), *folder = folder_at(path);
    size_t length = strlen(current);
    guint index = folders->len;
    if (g_str_has_prefix(folder, current) && G_IS_DIR_SEPARATOR(folder[length])) {
        g_string_append_c(hidden, '.');
    } else {
        if (!g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, &index))
            g_ptr_array_add(folders, g_strdup(folder));
        g_string_append_printf(hidden, "folder%u/", index + 1);
        length = strlen(folder);
    }
    g_free(folder);
    g_free(current);
    return length;
}

void folder_names_hide(GPtrArray *folders, cJSON *item)
{
    for (cJSON *child = item->child; child; child = child->next)
        folder_names_hide(folders, child);
    /* The source of a weight file holds no paths, but its comments begin with a slash. */
    if (!cJSON_IsString(item) || g_strcmp0(item->string, "source") == 0)
        return;
    GString *hidden = g_string_new("");
    for (const char *at = item->valuestring; *at;) {
        if (begins_path(item->valuestring, at))
            at += append_name(folders, at, hidden);
        else
            g_string_append_c(hidden, *at++);
    }
    cJSON_SetValuestring(item, hidden->str);
    g_string_free(hidden, true);
}
