/* The frame of the benchmark and the self-test: the shipped path-traced sample, repeated to any
 * size. */
#ifndef LOBECL_CLI_SAMPLE_H
#define LOBECL_CLI_SAMPLE_H

#include "console.h"

#include <lobecl/lobecl_upsample.h>
#include <math.h>

/* The later ones are the light's parts. */
enum { WHOLE_PASSES = 5, SAMPLE_PASSES = 9 };

/* Starts zeroed, and is released also after a failure. */
typedef struct Sample {
    uint32_t width, height;
    bool holds_whole_sample;
    float *passes[SAMPLE_PASSES]; /* the first is the colour, RGB */
    float *reference;
    lobecl_camera camera;
} Sample;

/* From every `step`th pixel of the sample. */
bool sample_make(uint32_t width, uint32_t height, uint32_t step, Sample *frame);
void sample_release(Sample *frame);

/* Colour, albedo, normal, depth, roughness and the camera; the light's parts too if `split`. */
bool sample_bind(const Sample *frame, bool split, lobecl_filter *filter);

const char *sample_role(int pass);
lobecl_layout sample_layout(const Sample *frame, int pass);
/* Zeros, like that pass; NULL after an error. */
float *sample_new_image(const Sample *frame, int pass);
/* The first passes at half the size. */
bool sample_halve(const Sample *frame, int passes, Sample *half);

/* For a frame and its half. */
bool sample_bind_upsampler(const Sample *small, const Sample *large, lobecl_upsampler *upsampler);

/* Two right results agree to this PSNR, after the curve. */
enum { AGREEMENT_DB = 60 };

static inline double sample_curve(double value)
{
    return value / (1 + fabs(value));
}

#endif
