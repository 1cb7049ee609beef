/* The benchmark's frame: the shipped path-traced sample, repeated to any size. */
#ifndef LOBECL_CLI_BENCH_FRAME_H
#define LOBECL_CLI_BENCH_FRAME_H

#include "report.h"

/* The later ones are the light's parts. */
enum { WHOLE_PASSES = 5, BENCH_PASSES = 9 };

/* Starts zeroed, and is released also after a failure. */
typedef struct BenchFrame {
    uint32_t width, height;
    bool holds_whole_sample;
    float *passes[BENCH_PASSES]; /* the first is the colour, RGB */
    float *reference;
    lobecl_camera camera;
} BenchFrame;

bool bench_frame_make(uint32_t width, uint32_t height, BenchFrame *frame);
void bench_frame_release(BenchFrame *frame);

/* Colour, albedo, normal, depth, roughness and the camera; the light's parts too if `split`. */
bool bench_frame_bind(const BenchFrame *frame, bool split, lobecl_filter *filter);

const char *bench_frame_role(int pass);
lobecl_layout bench_frame_layout(const BenchFrame *frame, int pass);
/* Zeros, like that pass; NULL after an error. */
float *bench_frame_new_image(const BenchFrame *frame, int pass);
/* The first passes at half the size. */
bool bench_frame_halve(const BenchFrame *frame, int passes, BenchFrame *half);

/* Whether an RGB result is that of the plain kernels, to rounding. */
bool bench_frame_agrees(const BenchFrame *frame, const float *result, const float *expected);
/* Refuses an RGB result that strays from that of the plain kernels, or is no better than the noisy
 * colour. Adds its gain to `figures`, which may be NULL. */
bool bench_frame_check(const BenchFrame *frame, const float *result, const float *expected,
                       cJSON *figures);

#endif
