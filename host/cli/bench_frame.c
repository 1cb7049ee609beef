#include "bench_frame.h"

#include "camera_file.h"

#include <bench_sample.h>
#include <lobecl/lobecl_io.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In the order in which CMakeLists.txt embeds them. */
enum { NOISY_FILE, REFERENCE_FILE, CAMERA_FILE };

static const struct {
    const char *role;
    uint32_t channels;
    bool is_part;
} PASSES[BENCH_PASSES] = {
    {"color", 3, false},         {"albedo", 3, false},         {"normal", 3, false},
    {"depth", 1, false},         {"roughness", 1, false},      {"diffuse", 3, true},
    {"diffuse-albedo", 3, true}, {"specular-albedo", 3, true}, {"emission", 3, true},
};

static bool open_embedded(int index, lobecl_frame **file)
{
    const struct bench_sample_file *embedded = &bench_sample[index];
    return succeeded(lobecl_frame_open_memory(embedded->name, embedded->bytes, embedded->size, NULL,
                                              NULL, file));
}

/* Every other copy is mirrored, so that the seams are no edges. */
static size_t folded(uint32_t coordinate, uint32_t size)
{
    return coordinate / size % 2 ? size - 1 - coordinate % size : coordinate % size;
}

static bool repeat(lobecl_frame *file, int pass, BenchFrame *frame, float **image)
{
    const float *sample;
    lobecl_layout layout;
    if (!succeeded(lobecl_frame_read(file, PASSES[pass].role, &sample, &layout)))
        return false;
    const size_t channels = PASSES[pass].channels;
    float *next = *image = calloc((size_t)frame->width * frame->height, channels * sizeof(float));
    if (!next)
        return REFUSE("out of memory");
    for (uint32_t y = 0; y < frame->height; y++) {
        for (uint32_t x = 0; x < frame->width; x++, next += channels) {
            const size_t pixel = folded(y, layout.height) * layout.width + folded(x, layout.width);
            memcpy(next, sample + pixel * layout.channels, channels * sizeof(float));
        }
    }
    frame->holds_whole_sample = frame->width >= layout.width && frame->height >= layout.height;
    return true;
}

bool bench_frame_make(uint32_t width, uint32_t height, BenchFrame *frame)
{
    frame->width = width;
    frame->height = height;
    lobecl_frame *noisy = NULL, *reference = NULL;
    bool done = open_embedded(NOISY_FILE, &noisy) && open_embedded(REFERENCE_FILE, &reference) &&
                repeat(reference, 0, frame, &frame->reference) &&
                camera_parse(bench_sample[CAMERA_FILE].name,
                             (const char *)bench_sample[CAMERA_FILE].bytes, &frame->camera);
    for (int pass = 0; pass < BENCH_PASSES && done; pass++)
        done = repeat(noisy, pass, frame, &frame->passes[pass]);
    lobecl_frame_close(noisy);
    lobecl_frame_close(reference);
    return done;
}

void bench_frame_release(BenchFrame *frame)
{
    for (int pass = 0; pass < BENCH_PASSES; pass++)
        free(frame->passes[pass]);
    free(frame->reference);
}

bool bench_frame_bind(const BenchFrame *frame, bool split, lobecl_filter *filter)
{
    for (int pass = 0; pass < BENCH_PASSES; pass++) {
        const lobecl_layout layout =
            lobecl_packed_layout(frame->width, frame->height, PASSES[pass].channels);
        const float *data = split || !PASSES[pass].is_part ? frame->passes[pass] : NULL;
        if (!succeeded(lobecl_filter_input(filter, PASSES[pass].role, data, &layout)))
            return false;
    }
    return succeeded(lobecl_filter_set_camera(filter, &frame->camera));
}

double bench_frame_psnr(const BenchFrame *frame, const float *a, const float *b)
{
    const size_t count = (size_t)frame->width * frame->height * 3;
    double sum = 1e-30;
    for (size_t i = 0; i < count; i++) {
        const double difference = a[i] / (1 + fabsf(a[i])) - b[i] / (1 + fabsf(b[i]));
        sum += difference * difference;
    }
    return -10 * log10(sum / (double)count);
}
