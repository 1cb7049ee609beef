/* The weights as the methods state them: factors from 0 to 1, and lobes by their sharpness. */
#ifndef LOBECL_TESTS_REF_WEIGHTS_H
#define LOBECL_TESTS_REF_WEIGHTS_H

#include "ref/window.h"

/* A weight whose exponent was worked out in floats. */
Estimate rounded_weight(double weight);
Estimate gaussian(double distance, double sigma);

/* By the tap's distance from the centre's plane, as a fraction of the centre's depth. */
Estimate plane_weight(const Call *call, int guides, Pixel centre, const Neighbour *tap,
                      double sigma);

/* The logarithms of the overlaps q, which may be too small for a double and yet matter under a
 * small beta. Variances are per dimension. */
double log_gaussian_overlap(double distance, double variance_a, double variance_b, int dimensions);
double log_spherical_overlap(double distance, double sharpness_a, double sharpness_b);

/* Its covariance across the axis is variance * I + stretch * stretch^T. */
typedef struct AnisotropicLobe {
    Vector axis;
    double variance;
    Vector stretch;
} AnisotropicLobe;

double log_anisotropic_overlap(const AnisotropicLobe *centre, const AnisotropicLobe *other);

/* All 0 where there are no lobes. */
typedef struct LobeTraits {
    double breadth;
    bool refracts;
} LobeTraits;

/* `noise` holds the planes NOISE_COLOR, NOISE_NORMAL and NOISE_ALBEDO. */
double adapted(const Adaptive *setting, Vector noise, LobeTraits lobe);

/* log(1 + 4 c / m), and its derivative by c. */
Estimate compressed(Estimate color, Estimate albedo);
double compression_slope(double color, double albedo);

#endif
