#include "cli/output.h"

#include "base/system.h"
#include "render/vec.h"

#include <cJSON.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* NumPy wants the data to start at a multiple of 64 bytes. */
enum { NPY_PREFIX_BYTES = 10, NPY_HEADER_BYTES = 128 };

static lobecl_status write_file(const char *path, const void *bytes, size_t size)
{
    PendingFile file;
    if (lcl_pending_open(path, &file)) {
        if (fwrite(bytes, 1, size, file.stream) != size) {
            const int cause = errno;
            lcl_pending_discard(&file);
            errno = cause;
        } else if (lcl_pending_commit(&file)) {
            return LOBECL_OK;
        }
    }
    return FAIL(LOBECL_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
}

uint16_t half_from_float(float value)
{
    if (isnan(value))
        return 0;
    const uint32_t sign = value < 0 ? 0x8000 : 0;
    const float size = fabsf(value) < 65504 ? fabsf(value) : 65504;
    if (size < 0x1p-14f)
        return (uint16_t)(sign | (uint32_t)(size * 0x1p24f + 0.5f));
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (uint16_t)(sign | (bits - ((127u - 15u) << 23) + (1u << 12)) >> 13);
}

static void fill_npy_header(char *header, const int *shape, int dimensions)
{
    static const char prefix[NPY_PREFIX_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_BYTES - NPY_PREFIX_BYTES, 0};
    char sizes[64] = "";
    for (int i = 0; i < dimensions; i++)
        snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), "%d,", shape[i]);
    memcpy(header, prefix, sizeof prefix);
    const int end =
        NPY_PREFIX_BYTES + snprintf(header + NPY_PREFIX_BYTES, NPY_HEADER_BYTES - NPY_PREFIX_BYTES,
                                    "{'descr':'<f2','fortran_order':False,'shape':(%s)}", sizes);
    memset(header + end, ' ', NPY_HEADER_BYTES - end);
    header[NPY_HEADER_BYTES - 1] = '\n';
}

lobecl_status write_npy(const char *path, const float *values, const int *shape, int dimensions)
{
    size_t count = 1;
    for (int i = 0; i < dimensions; i++)
        count *= shape[i];
    const size_t size = NPY_HEADER_BYTES + 2 * count;
    unsigned char *bytes = malloc(size);
    if (!bytes)
        return FAIL_MEMORY();
    fill_npy_header((char *)bytes, shape, dimensions);
    for (size_t i = 0; i < count; i++) {
        const uint16_t half = half_from_float(values[i]);
        bytes[NPY_HEADER_BYTES + 2 * i] = half & 0xff;
        bytes[NPY_HEADER_BYTES + 2 * i + 1] = half >> 8;
    }
    const lobecl_status status = write_file(path, bytes, size);
    free(bytes);
    return status;
}

/* The field of view is the whole frame's. */
static bool describe_camera(cJSON *object, const Camera *c, Crop crop)
{
    const float tangent = c->tan_half_fov * ((float)crop.frame_width / crop.width);
    const float aspect = (float)crop.frame_height / crop.frame_width;
    const float rows[4][4] = {{c->right.x, c->up.x, c->back.x, c->position.x},
                              {c->right.y, c->up.y, c->back.y, c->position.y},
                              {c->right.z, c->up.z, c->back.z, c->position.z},
                              {0, 0, 0, 1}};
    cJSON *matrix = cJSON_AddArrayToObject(object, "camera_to_world");
    for (int i = 0; i < 4; i++)
        if (!matrix || !cJSON_AddItemToArray(matrix, cJSON_CreateFloatArray(rows[i], 4)))
            return false;
    return cJSON_AddNumberToObject(object, "fov_x_deg", atanf(tangent) * 360 / PI) &&
           cJSON_AddNumberToObject(object, "fov_y_deg", atanf(tangent * aspect) * 360 / PI) &&
           cJSON_AddNumberToObject(object, "lens_radius", c->lens_radius);
}

static bool describe_crop(cJSON *root, const Camera *c, Crop crop)
{
    const float step = 2 * c->tan_half_fov / crop.width;
    const Vec3 across = times(c->right, c->shift_x - 0.5f * step * (crop.width - 1));
    const Vec3 down = times(c->up, 0.5f * step * (crop.height - 1) - c->shift_y);
    const Vec3 rays[] = {sub(add(across, down), c->back), times(c->right, step),
                         times(c->up, -step)};
    cJSON *array = cJSON_AddArrayToObject(root, "rays");
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        const float row[] = {rays[i].x, rays[i].y, rays[i].z};
        if (!array || !cJSON_AddItemToArray(array, cJSON_CreateFloatArray(row, 3)))
            return false;
    }
    const int frame[] = {crop.frame_width, crop.frame_height};
    return cJSON_AddItemToObject(root, "frame", cJSON_CreateIntArray(frame, 2));
}

static bool describe(cJSON *root, const Description *d)
{
    static const char *const filters[] = {"box", "tent", "bell", "point"};
    const Integrator *integrator = &d->stage->integrator;
    return describe_camera(cJSON_AddObjectToObject(root, "camera"), &d->stage->camera, d->crop) &&
           describe_crop(root, &d->stage->camera, d->crop) &&
           cJSON_AddStringToObject(root, "kind", d->kind) &&
           cJSON_AddNumberToObject(root, "exposure", d->exposure) &&
           cJSON_AddItemToObject(root, "samples", cJSON_CreateIntArray(d->samples, d->versions)) &&
           cJSON_AddNumberToObject(root, "reference_samples", d->reference_samples) &&
           cJSON_AddStringToObject(root, "pixel_filter", filters[integrator->filter]) &&
           cJSON_AddStringToObject(root, "sampler", integrator->white_noise ? "white" : "sobol") &&
           cJSON_AddNumberToObject(root, "clamp_indirect", integrator->clamp_indirect);
}

lobecl_status write_description(const char *path, const Description *description)
{
    cJSON *root = cJSON_CreateObject();
    char *text = root && describe(root, description) ? cJSON_Print(root) : NULL;
    cJSON_Delete(root);
    if (!text)
        return FAIL_MEMORY();
    const lobecl_status status = write_file(path, text, strlen(text));
    cJSON_free(text);
    return status;
}
