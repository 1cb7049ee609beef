/* What the twins of the hand-set and the learned upsampler share. */
#ifndef LOBECL_TESTS_REF_UPSAMPLE_H
#define LOBECL_TESTS_REF_UPSAMPLE_H

#include "ref/guides.h"

#include <methods/upsample/params.h>

/* The argument after the user's images. */
enum { DESCRIPTORS = SHARED_IMAGES };

typedef struct Descriptor {
    Vector tint, normal, axis;
    Estimate nearness;
    double variance, roughness;
} Descriptor;

bool has_lobes(const Call *call);
Descriptor descriptor_from_images(Reader *reader, const PackParams *params);

/* Along one axis, of the small pixel `step` from that in which `centre` lies. */
double distance_weight(double centre, int step, double spline_share);
/* Steps through the large pixels under a small one, and gives each one's area; 0 after the last. */
double next_child(const Grid *small, const Grid *large, Pixel pixel, int *count, Pixel *child);
Estimate inverse_of(Estimate x);
/* The taps' mean of a plane of descriptors, each value raised to `power`. */
Estimate weighted_plane(const Call *small, const Pixel taps[9], const Estimate weights[9],
                        int plane, double power);

typedef struct Texturing {
    bool has_alpha, has_albedo;
    double texture;
} Texturing;

/* The taps' mean with the large pixel's own texture and coverage, and then its alpha. */
void textured_mean(const Call *small, const Pixel taps[9], const Estimate weights[9],
                   const Descriptor *own, Texturing how, Estimate color[4]);

#endif
