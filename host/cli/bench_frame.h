/* The benchmark's frame: the shipped path-traced sample, repeated to any size. */
#ifndef LOBECL_CLI_BENCH_FRAME_H
#define LOBECL_CLI_BENCH_FRAME_H

#include "console.h"

enum { BENCH_PASSES = 9 };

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

/* Of two RGB images of the frame's size, after the curve x / (1 + x); NaN if either holds one. */
double bench_frame_psnr(const BenchFrame *frame, const float *a, const float *b);

#endif
