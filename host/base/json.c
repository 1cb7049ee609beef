#include "base/json.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdbool.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 22 };

static cJSON *parse(const char *text, char problem[JSON_PROBLEM_BYTES])
{
    const char *end = text;
    cJSON *root = cJSON_ParseWithOpts(text, &end, true);
    int line = 1;
    for (; !root && text < end; text++)
        line += *text == '\n';
    snprintf(problem, JSON_PROBLEM_BYTES, "not valid JSON at line %d", line);
    return root;
}

cJSON *lcl_json_read(const char *path, const char *kind, char problem[JSON_PROBLEM_BYTES])
{
    char *text = g_malloc0(LARGEST_FILE + 1);
    FILE *file = g_fopen(path, "rb");
    const size_t size = file ? fread(text, 1, LARGEST_FILE, file) : 0;
    cJSON *root = NULL;
    if (!file || ferror(file))
        snprintf(problem, JSON_PROBLEM_BYTES, "%s", strerror(errno));
    else if (size == LARGEST_FILE)
        snprintf(problem, JSON_PROBLEM_BYTES, "%s must be under %d MiB", kind, LARGEST_FILE >> 20);
    else if (strlen(text) < size)
        snprintf(problem, JSON_PROBLEM_BYTES, "not UTF-8 text; if it is UTF-16, save it as UTF-8");
    else
        root = parse(text, problem);
    if (file)
        fclose(file);
    g_free(text);
    return root;
}

const char *lcl_json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

/* Rows of four, nested or not; the last row may be left out. */
static bool read_matrix(const cJSON *matrix, double values[16])
{
    int count = 0;
    for (const cJSON *row = cJSON_IsArray(matrix) ? matrix->child : NULL; row; row = row->next) {
        const bool is_nested = cJSON_IsArray(row);
        if (is_nested && cJSON_GetArraySize(row) != 4)
            return false;
        for (const cJSON *item = is_nested ? row->child : row; item;
             item = is_nested ? item->next : NULL) {
            if (!cJSON_IsNumber(item) || count == 16)
                return false;
            values[count++] = item->valuedouble;
        }
    }
    return count == 12 || count == 16;
}

const char *lcl_json_camera(const cJSON *root, lobecl_camera *camera)
{
    const cJSON *inner = cJSON_GetObjectItem(root, "camera"), *fields = inner ? inner : root;
    const cJSON *fov_x = cJSON_GetObjectItem(fields, "fov_x_deg");
    const cJSON *fov_y = cJSON_GetObjectItem(fields, "fov_y_deg");
    const cJSON *matrix = cJSON_GetObjectItem(fields, "camera_to_world");
    *camera = (lobecl_camera){.struct_size = sizeof *camera,
                              .fov_x = cJSON_IsNumber(fov_x) ? fov_x->valuedouble : 0,
                              .fov_y = cJSON_IsNumber(fov_y) ? fov_y->valuedouble : 0};
    if (!cJSON_IsNumber(fov_x) && !cJSON_IsNumber(fov_y))
        return "the camera needs a number named fov_x_deg or fov_y_deg";
    if (matrix && !read_matrix(matrix, camera->camera_to_world))
        return "camera_to_world must be four rows of four numbers";
    return NULL;
}
