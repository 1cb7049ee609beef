/* The user's guides, as packing and embedding both decode them. */
#ifndef LOBECL_TESTS_REF_GUIDES_H
#define LOBECL_TESTS_REF_GUIDES_H

#include "ref/images.h"

/* The first arguments of both kernels. */
// clang-format off
enum {
    COLOR, DIFFUSE, EMISSION, ALBEDO, NORMAL, DEPTH, POSITION, ROUGHNESS, VARIANCE, SHARED_IMAGES
};
// clang-format on

#define BRIGHTEST 1e18

/* The exposed root of the variance pass. */
double deviation_of(Reader *reader, const PackParams *params, int channel);
/* At most of unit length. */
Vector decoded_normal(Reader *reader, int argument, Format format, double scale, double offset);
/* 1 / depth, and negative on the background. */
Estimate nearness_at(const Call *call, const PackParams *params, Pixel pixel);
bool has_bad_depth(const Call *call, const PackParams *params, Pixel pixel);
/* Of unit length, away from the eye. */
Vector ray_at(const Rays *rays, Pixel pixel);

#endif
