#include "render/renderer.h"

#include "render/bvh.h"
#include "render/device.h"

#include <stdlib.h>

enum {
    GPU_ITEMS = 1 << 19, /* several times what the largest GPUs hold at once */
    CPU_ITEMS = 1 << 12,
    PATHS_A_LAUNCH = 1 << 25, /* a fraction of a second on a GPU, which spares its watchdog */
};

struct Renderer {
    TracerDevice device;
    Buffer stage, nodes, triangles, shadings, materials, sums, means;
};

lobecl_status renderer_create(DeviceChoice choice, Renderer **out)
{
    static const char *const CHOICES[] = {"auto", "gpu", "cpu"};
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_MEMORY();
    const lobecl_status status = device_open(CHOICES[choice], &(*out)->device);
    if (status != LOBECL_OK) {
        renderer_destroy(*out);
        *out = NULL;
    }
    return status;
}

void renderer_destroy(Renderer *r)
{
    if (!r)
        return;
    Buffer *const buffers[] = {&r->stage,     &r->nodes, &r->triangles, &r->shadings,
                               &r->materials, &r->sums,  &r->means};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        lcl_buffer_release(&r->device.backend.cl, buffers[i]);
    device_close(&r->device);
    free(r);
}

const char *renderer_device_name(const Renderer *renderer)
{
    return renderer->device.backend.runtime.device->name;
}

lobecl_status renderer_set_stage(Renderer *renderer, const Stage *stage)
{
    Stage normalised = *stage;
    float total = 0;
    for (int i = 0; i < stage->light_count; i++)
        total += stage->lights[i].share;
    for (int i = 0; i < stage->light_count; i++)
        normalised.lights[i].share /= total;
    return device_upload(&renderer->device, &renderer->stage, &normalised, sizeof normalised);
}

static lobecl_status upload_scene(Renderer *r, const Scene *scene, const Bvh *bvh)
{
    const size_t count = (size_t)scene->triangle_count;
    TRY(device_upload(&r->device, &r->nodes, bvh->nodes, bvh->node_count * sizeof(Node)));
    TRY(device_upload(&r->device, &r->triangles, bvh->triangles, count * sizeof(Triangle)));
    TRY(device_upload(&r->device, &r->shadings, bvh->shadings, count * sizeof(Shading)));
    TRY(device_upload(&r->device, &r->materials, scene->materials,
                      scene->material_count * sizeof(Material)));
    return renderer_set_stage(r, &scene->stage);
}

lobecl_status renderer_load(Renderer *renderer, const Scene *scene)
{
    Bvh bvh;
    lobecl_status status = bvh_build(scene, &bvh);
    if (status == LOBECL_OK)
        status = upload_scene(renderer, scene, &bvh);
    bvh_free(&bvh);
    return status;
}

/* Work-items a pixel. */
static cl_uint lane_count(const TracerDevice *device, cl_uint pixels, cl_uint samples)
{
    const cl_uint wanted =
        device->backend.runtime.device->info.type == LOBECL_DEVICE_GPU ? GPU_ITEMS : CPU_ITEMS;
    cl_uint lanes = 1;
    while (2 * lanes <= samples && lanes * pixels < wanted)
        lanes *= 2;
    return lanes;
}

static lobecl_status render(Renderer *r, TracerKernel trace, cl_uint plane_count, Shot shot,
                            float *planes)
{
    if (shot.width < 1 || shot.height < 1 || shot.samples < 1 || shot.width > RENDER_MAX_SIDE ||
        shot.height > RENDER_MAX_SIDE || shot.samples > RENDER_MAX_SAMPLES)
        return FAIL(LOBECL_ERROR_LIMIT, "cannot render %dx%d at %d samples", shot.width,
                    shot.height, shot.samples);
    if (!r->nodes.memory)
        return FAIL(LOBECL_ERROR_ARGUMENT, "no scene is loaded");
    const TracerDevice *device = &r->device;
    const cl_uint pixels = shot.width * shot.height, samples = shot.samples;
    const cl_uint lanes = lane_count(device, pixels, samples);
    const size_t values = (size_t)plane_count * pixels, bytes = values * sizeof(float);
    TRY(device_reserve(device, &r->sums, bytes * lanes));
    TRY(device_reserve(device, &r->means, bytes));
    TRY(lcl_buffer_clear(&device->queue, &(Buffer){r->sums.memory, bytes * lanes}));

    const Buffer *const scene[] = {&r->stage,    &r->nodes,     &r->triangles,
                                   &r->shadings, &r->materials, &r->sums};
    const cl_uint batch = PATHS_A_LAUNCH / pixels;
    for (cl_uint first = 0; first < samples; first += batch) {
        const cl_uint end = first + batch < samples ? first + batch : samples;
        const cl_uint numbers[] = {shot.width, shot.height, lanes, shot.seed, first, end};
        TRY(device_launch(device,
                          &(TracerLaunch){trace, (size_t)pixels * lanes, scene, 6, numbers, 6}));
    }
    const Buffer *const images[] = {&r->sums, &r->means};
    const cl_uint numbers[] = {pixels, plane_count, lanes, samples};
    TRY(device_launch(device, &(TracerLaunch){RESOLVE, values, images, 2, numbers, 4}));
    return lcl_buffer_read(&device->queue, &(Buffer){r->means.memory, bytes}, planes);
}

lobecl_status render_passes(Renderer *renderer, Shot shot, float *planes)
{
    return render(renderer, TRACE_PASSES, PASS_PLANES, shot, planes);
}

lobecl_status render_reference(Renderer *renderer, Shot shot, float *planes)
{
    return render(renderer, TRACE_REFERENCE, REFERENCE_PLANES, shot, planes);
}
