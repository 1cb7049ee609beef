#include "render/renderer.h"

#include "render/bvh.h"

#include <stdlib.h>

enum {
    GPU_ITEMS = 1 << 19, /* several times what the largest GPUs hold at once */
    CPU_ITEMS = 1 << 12,
    PATHS_A_LAUNCH = 1 << 25, /* a fraction of a second on a GPU, which spares its watchdog */
};

struct Renderer {
    Device device;
    cl_kernel trace_passes, trace_reference, resolve;
    Buffer stage, nodes, triangles, shadings, materials, sums, means;
};

static lobecl_status create_kernel(const Device *device, const char *name, cl_kernel *kernel)
{
    cl_int code = CL_SUCCESS;
    *kernel = clCreateKernel(device->program, name, &code);
    return device_check(code, "clCreateKernel");
}

static lobecl_status open_renderer(DeviceChoice choice, Renderer *renderer)
{
    TRY(device_open(choice, &renderer->device));
    TRY(create_kernel(&renderer->device, "trace_passes", &renderer->trace_passes));
    TRY(create_kernel(&renderer->device, "trace_reference", &renderer->trace_reference));
    return create_kernel(&renderer->device, "resolve", &renderer->resolve);
}

lobecl_status renderer_create(DeviceChoice choice, Renderer **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_MEMORY();
    const lobecl_status status = open_renderer(choice, *out);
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
    const Buffer buffers[] = {r->stage,     r->nodes, r->triangles, r->shadings,
                              r->materials, r->sums,  r->means};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (buffers[i].memory)
            clReleaseMemObject(buffers[i].memory);
    const cl_kernel kernels[] = {r->trace_passes, r->trace_reference, r->resolve};
    for (size_t i = 0; i < sizeof kernels / sizeof(cl_kernel); i++)
        if (kernels[i])
            clReleaseKernel(kernels[i]);
    device_close(&r->device);
    free(r);
}

const char *renderer_device_name(const Renderer *renderer)
{
    return renderer->device.name;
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
static cl_uint lane_count(const Device *device, cl_uint pixels, cl_uint samples)
{
    const cl_uint wanted = device->is_gpu ? GPU_ITEMS : CPU_ITEMS;
    cl_uint lanes = 1;
    while (2 * lanes <= samples && lanes * pixels < wanted)
        lanes *= 2;
    return lanes;
}

static lobecl_status render(Renderer *r, cl_kernel trace, cl_uint plane_count, Shot shot,
                            float *planes)
{
    if (shot.width < 1 || shot.height < 1 || shot.samples < 1 || shot.width > RENDER_MAX_SIDE ||
        shot.height > RENDER_MAX_SIDE || shot.samples > RENDER_MAX_SAMPLES)
        return FAIL(LOBECL_ERROR_LIMIT, "cannot render %dx%d at %d samples", shot.width,
                    shot.height, shot.samples);
    if (!r->nodes.memory)
        return FAIL(LOBECL_ERROR_ARGUMENT, "no scene is loaded");
    const Device *device = &r->device;
    const cl_uint pixels = shot.width * shot.height, samples = shot.samples;
    const cl_uint lanes = lane_count(device, pixels, samples);
    const size_t values = (size_t)plane_count * pixels, bytes = values * sizeof(float);
    const float zero = 0;
    TRY(device_reserve(device, &r->sums, bytes * lanes));
    TRY(device_reserve(device, &r->means, bytes));
    TRY_CL(clEnqueueFillBuffer, device->queue, r->sums.memory, &zero, sizeof zero, 0, bytes * lanes,
           0, NULL, NULL);

    const Buffer *const scene[] = {&r->stage,    &r->nodes,     &r->triangles,
                                   &r->shadings, &r->materials, &r->sums};
    const cl_uint batch = PATHS_A_LAUNCH / pixels;
    for (cl_uint first = 0; first < samples; first += batch) {
        const cl_uint end = first + batch < samples ? first + batch : samples;
        const cl_uint numbers[] = {shot.width, shot.height, lanes, shot.seed, first, end};
        TRY(device_launch(device, &(Launch){trace, (size_t)pixels * lanes, scene, 6, numbers, 6}));
    }
    const Buffer *const images[] = {&r->sums, &r->means};
    const cl_uint numbers[] = {pixels, plane_count, lanes, samples};
    TRY(device_launch(device, &(Launch){r->resolve, values, images, 2, numbers, 4}));
    TRY_CL(clEnqueueReadBuffer, device->queue, r->means.memory, CL_TRUE, 0, bytes, planes, 0, NULL,
           NULL);
    return LOBECL_OK;
}

lobecl_status render_passes(Renderer *renderer, Shot shot, float *planes)
{
    return render(renderer, renderer->trace_passes, PASS_PLANES, shot, planes);
}

lobecl_status render_reference(Renderer *renderer, Shot shot, float *planes)
{
    return render(renderer, renderer->trace_reference, REFERENCE_PLANES, shot, planes);
}
