#include "camera_file.h"

#include "json_file.h"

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

/* Takes the root's memory. */
static bool read_root(const char *name, cJSON *root, lobecl_camera *camera)
{
    const bool done = root && read_fields(name, root, camera);
    cJSON_Delete(root);
    return done;
}

bool camera_parse(const char *name, const char *json, lobecl_camera *camera)
{
    return read_root(name, json_parse(name, json), camera);
}

bool camera_read(const char *path, lobecl_camera *camera)
{
    return read_root(path, json_read(path, "a camera file"), camera);
}
