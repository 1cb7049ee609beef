#include "sample.h"

#include "base/json.h"

#include <lobecl/lobecl_io.h>
#include <sample_files.h>
#include <stdlib.h>
#include <string.h>

/* In the order in which CMakeLists.txt embeds them. */
enum { NOISY_FILE, REFERENCE_FILE, CAMERA_FILE };

static const struct {
    const char *role;
    uint32_t channels;
} PASSES[SAMPLE_PASSES] = {
    {"color", 3},          {"albedo", 3},          {"normal", 3},
    {"depth", 1},          {"roughness", 1},       {"diffuse", 3},
    {"diffuse-albedo", 3}, {"specular-albedo", 3}, {"emission", 3},
};

static bool open_embedded(int index, lobecl_frame **file)
{
    const struct sample_files_file *embedded = &sample_files[index];
    return succeeded(lobecl_frame_open_memory(embedded->name, embedded->bytes, embedded->size, NULL,
                                              NULL, file));
}

static bool read_camera(lobecl_camera *camera)
{
    cJSON *root = cJSON_Parse((const char *)sample_files[CAMERA_FILE].bytes);
    const char *problem = lcl_json_camera(root, camera);
    cJSON_Delete(root);
    return !problem || REFUSE("%s: %s", sample_files[CAMERA_FILE].name, problem);
}

/* Every other copy is mirrored, so that the seams are no edges. */
static size_t folded(uint32_t coordinate, uint32_t size)
{
    return coordinate / size % 2 ? size - 1 - coordinate % size : coordinate % size;
}

float *sample_new_image(const Sample *frame, int pass)
{
    float *image =
        calloc((size_t)frame->width * frame->height, PASSES[pass].channels * sizeof(float));
    if (!image)
        console_error("out of memory");
    return image;
}

static bool repeat(lobecl_frame *file, int pass, uint32_t step, Sample *frame, float **image)
{
    const float *sample;
    lobecl_layout layout;
    if (!succeeded(lobecl_frame_read(file, PASSES[pass].role, &sample, &layout)))
        return false;
    const size_t channels = PASSES[pass].channels;
    float *next = *image = sample_new_image(frame, pass);
    if (!next)
        return false;
    for (uint32_t y = 0; y < frame->height; y++) {
        for (uint32_t x = 0; x < frame->width; x++, next += channels) {
            const size_t pixel =
                folded(y * step, layout.height) * layout.width + folded(x * step, layout.width);
            memcpy(next, sample + pixel * layout.channels, channels * sizeof(float));
        }
    }
    frame->holds_whole_sample = frame->width >= layout.width && frame->height >= layout.height;
    return true;
}

bool sample_make(uint32_t width, uint32_t height, uint32_t step, Sample *frame)
{
    frame->width = width;
    frame->height = height;
    lobecl_frame *noisy = NULL, *reference = NULL;
    bool done = open_embedded(NOISY_FILE, &noisy) && open_embedded(REFERENCE_FILE, &reference) &&
                repeat(reference, 0, step, frame, &frame->reference) && read_camera(&frame->camera);
    for (int pass = 0; pass < SAMPLE_PASSES && done; pass++)
        done = repeat(noisy, pass, step, frame, &frame->passes[pass]);
    lobecl_frame_close(noisy);
    lobecl_frame_close(reference);
    return done;
}

void sample_release(Sample *frame)
{
    for (int pass = 0; pass < SAMPLE_PASSES; pass++)
        free(frame->passes[pass]);
    free(frame->reference);
}

const char *sample_role(int pass)
{
    return PASSES[pass].role;
}

lobecl_layout sample_layout(const Sample *frame, int pass)
{
    return lobecl_packed_layout(frame->width, frame->height, PASSES[pass].channels);
}

bool sample_halve(const Sample *frame, int passes, Sample *half)
{
    half->width = (frame->width + 1) / 2;
    half->height = (frame->height + 1) / 2;
    for (int pass = 0; pass < passes; pass++) {
        const size_t channels = PASSES[pass].channels;
        float *next = half->passes[pass] = sample_new_image(half, pass);
        if (!next)
            return false;
        for (uint32_t y = 0; y < half->height; y++) {
            for (uint32_t x = 0; x < half->width; x++, next += channels) {
                for (uint32_t child = 0; child < 4; child++) {
                    const size_t pixel = folded(2 * y + child / 2, frame->height) * frame->width +
                                         folded(2 * x + child % 2, frame->width);
                    for (size_t channel = 0; channel < channels; channel++)
                        next[channel] += frame->passes[pass][pixel * channels + channel] / 4;
                }
            }
        }
    }
    return true;
}

bool sample_bind(const Sample *frame, bool split, lobecl_filter *filter)
{
    for (int pass = 0; pass < SAMPLE_PASSES; pass++) {
        const lobecl_layout layout = sample_layout(frame, pass);
        const float *data = split || pass < WHOLE_PASSES ? frame->passes[pass] : NULL;
        if (!succeeded(lobecl_filter_input(filter, PASSES[pass].role, data, &layout)))
            return false;
    }
    return succeeded(lobecl_filter_set_camera(filter, &frame->camera));
}

bool sample_bind_upsampler(const Sample *small, const Sample *large, lobecl_upsampler *upsampler)
{
    for (int pass = 0; pass < WHOLE_PASSES; pass++) {
        const lobecl_layout small_layout = sample_layout(small, pass),
                            layout = sample_layout(large, pass);
        const char *role = PASSES[pass].role;
        if (!succeeded(
                lobecl_upsampler_input(upsampler, role, small->passes[pass], &small_layout)) ||
            (pass &&
             !succeeded(lobecl_upsampler_guide(upsampler, role, large->passes[pass], &layout))))
            return false;
    }
    return succeeded(lobecl_upsampler_set_camera(upsampler, &large->camera));
}
