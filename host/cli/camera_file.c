#include "camera_file.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 22 };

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

static bool read_fields(const char *name, const cJSON *root, lobecl_camera *camera)
{
    const cJSON *inner = cJSON_GetObjectItem(root, "camera"), *fields = inner ? inner : root;
    const cJSON *fov_x = cJSON_GetObjectItem(fields, "fov_x_deg");
    const cJSON *fov_y = cJSON_GetObjectItem(fields, "fov_y_deg");
    const cJSON *matrix = cJSON_GetObjectItem(fields, "camera_to_world");
    *camera = (lobecl_camera){.struct_size = sizeof *camera,
                              .fov_x = cJSON_IsNumber(fov_x) ? fov_x->valuedouble : 0,
                              .fov_y = cJSON_IsNumber(fov_y) ? fov_y->valuedouble : 0};
    if (!cJSON_IsNumber(fov_x) && !cJSON_IsNumber(fov_y))
        return REFUSE("%s: the camera needs a number named fov_x_deg or fov_y_deg", name);
    return !matrix || read_matrix(matrix, camera->camera_to_world) ||
           REFUSE("%s: camera_to_world must be four rows of four numbers", name);
}

bool camera_parse(const char *name, const char *json, lobecl_camera *camera)
{
    const char *end = json;
    cJSON *root = cJSON_ParseWithOpts(json, &end, true);
    if (!root) {
        int line = 1;
        for (; json < end; json++)
            line += *json == '\n';
        return REFUSE("%s: not valid JSON at line %d", name, line);
    }
    const bool done = read_fields(name, root, camera);
    cJSON_Delete(root);
    return done;
}

bool camera_read(const char *path, lobecl_camera *camera)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE("%s: %s", path, strerror(errno));
    char *json = calloc(LARGEST_FILE + 1, 1);
    const size_t size = json ? fread(json, 1, LARGEST_FILE, file) : 0;
    bool done = false;
    if (!json || ferror(file))
        console_error("%s: %s", path, strerror(errno));
    else if (size == LARGEST_FILE)
        console_error("%s: a camera file must be under %d MiB", path, LARGEST_FILE >> 20);
    else if (strlen(json) < size)
        console_error("%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
    else
        done = camera_parse(path, json, camera);
    fclose(file);
    free(json);
    return done;
}
