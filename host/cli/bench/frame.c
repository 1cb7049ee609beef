#include "frame.h"

#include "camera_file.h"

#include <bench_sample.h>
#include <lobecl/lobecl_io.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { AGREEMENT_DB = 60 };

/* In the order in which CMakeLists.txt embeds them. */
enum { NOISY_FILE, REFERENCE_FILE, CAMERA_FILE };

static const struct {
    const char *role;
    uint32_t channels;
} PASSES[BENCH_PASSES] = {
    {"color", 3},          {"albedo", 3},          {"normal", 3},
    {"depth", 1},          {"roughness", 1},       {"diffuse", 3},
    {"diffuse-albedo", 3}, {"specular-albedo", 3}, {"emission", 3},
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

float *bench_frame_new_image(const BenchFrame *frame, int pass)
{
    float *image =
        calloc((size_t)frame->width * frame->height, PASSES[pass].channels * sizeof(float));
    if (!image)
        console_error("out of memory");
    return image;
}

static bool repeat(lobecl_frame *file, int pass, BenchFrame *frame, float **image)
{
    const float *sample;
    lobecl_layout layout;
    if (!succeeded(lobecl_frame_read(file, PASSES[pass].role, &sample, &layout)))
        return false;
    const size_t channels = PASSES[pass].channels;
    float *next = *image = bench_frame_new_image(frame, pass);
    if (!next)
        return false;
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

const char *bench_frame_role(int pass)
{
    return PASSES[pass].role;
}

lobecl_layout bench_frame_layout(const BenchFrame *frame, int pass)
{
    return lobecl_packed_layout(frame->width, frame->height, PASSES[pass].channels);
}

bool bench_frame_halve(const BenchFrame *frame, int passes, BenchFrame *half)
{
    half->width = (frame->width + 1) / 2;
    half->height = (frame->height + 1) / 2;
    for (int pass = 0; pass < passes; pass++) {
        const size_t channels = PASSES[pass].channels;
        float *next = half->passes[pass] = bench_frame_new_image(half, pass);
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

bool bench_frame_bind(const BenchFrame *frame, bool split, lobecl_filter *filter)
{
    for (int pass = 0; pass < BENCH_PASSES; pass++) {
        const lobecl_layout layout = bench_frame_layout(frame, pass);
        const float *data = split || pass < WHOLE_PASSES ? frame->passes[pass] : NULL;
        if (!succeeded(lobecl_filter_input(filter, PASSES[pass].role, data, &layout)))
            return false;
    }
    return succeeded(lobecl_filter_set_camera(filter, &frame->camera));
}

/* After the curve x / (1 + x); NaN if either image holds one. */
static double psnr(const BenchFrame *frame, const float *a, const float *b)
{
    const size_t count = (size_t)frame->width * frame->height * 3;
    double sum = 1e-30;
    for (size_t i = 0; i < count; i++) {
        const double difference = a[i] / (1 + fabsf(a[i])) - b[i] / (1 + fabsf(b[i]));
        sum += difference * difference;
    }
    return -10 * log10(sum / (double)count);
}

bool bench_frame_agrees(const BenchFrame *frame, const float *result, const float *expected)
{
    return psnr(frame, result, expected) >= AGREEMENT_DB;
}

bool bench_frame_check(const BenchFrame *frame, const float *result, const float *expected,
                       cJSON *figures)
{
    const double gain =
        psnr(frame, result, frame->reference) - psnr(frame, frame->passes[0], frame->reference);
    if (!bench_frame_agrees(frame, result, expected))
        return REFUSE("not timed: the tuned kernels match the plain ones to only %.1f dB",
                      psnr(frame, result, expected));
    if (frame->holds_whole_sample && !(gain > 0))
        return REFUSE("not timed: the result is no nearer to the reference than the input is");
    if (figures)
        cJSON_AddNumberToObject(figures, "gain_db", round(gain * 100) / 100);
    return true;
}
