#include "messages.h"

#include "comparison.h"
#include "report.h"

#include <string.h>

/* The texts last as long as the program, as the console's state does. */
static bool is_new(const char *text)
{
    const bool is_known = g_quark_try_string(text);
    g_quark_from_string(text);
    return !is_known;
}

void log_once(void *user, int32_t level, const char *message)
{
    if (level == LOBECL_LOG_DEBUG || is_new(message))
        console_log(user, level == LOBECL_LOG_INFO ? LOBECL_LOG_DEBUG : level, message);
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, G_CSET_DIGITS);
        b += strspn(b, G_CSET_DIGITS);
        if (!*a || *a != *b)
            return *a == *b;
    }
}

static bool has_warning(const cJSON *row, const char *message)
{
    const cJSON *warning;
    cJSON_ArrayForEach (warning, cJSON_GetObjectItem(row, "warnings"))
        if (differ_only_in_numbers(warning->valuestring, message))
            return true;
    return false;
}

/* Of any scene, or any setting of a sweep. */
static bool was_warned(const Comparison *comparison, const char *filter, const char *message)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, results_list(comparison, "results"))
        if (strcmp(lcl_json_text(row, "filter"), filter) == 0 && has_warning(row, message))
            return true;
    return false;
}

void log_for_filter(void *user, int32_t level, const char *message)
{
    const Comparison *comparison = user;
    cJSON *row = comparison->running_row;
    if (comparison->finds_footprints && level == LOBECL_LOG_WARNING)
        return;
    if (!row || level != LOBECL_LOG_WARNING) {
        log_once(NULL, level, message);
        return;
    }
    char *text = g_utf8_make_valid(message, -1);
    if (!has_warning(row, text)) {
        const char *filter = lcl_json_text(row, "filter");
        if (!was_warned(comparison, filter, text))
            console_warning("%s on %s: %s", filter, lcl_json_text(row, "scene"), text);
        cJSON *warnings = cJSON_GetObjectItem(row, "warnings");
        cJSON_AddItemToArray(warnings ? warnings : cJSON_AddArrayToObject(row, "warnings"),
                             cJSON_CreateString(text));
    }
    g_free(text);
}
