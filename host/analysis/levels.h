/* A frame's typical brightness, noise and depth. analysis.h gives their meanings. */
#ifndef LOBECL_ANALYSIS_LEVELS_H
#define LOBECL_ANALYSIS_LEVELS_H

#include "analysis/surveys.h"

double lcl_exposure(const Surveys *surveys, bool has_normals);
bool lcl_glows(const Surveys *surveys);
bool lcl_has_transparency(const Survey *survey);
/* The surveys' normals must be decoded. */
double lcl_noise_variance(const Surveys *surveys, bool has_normals, double exposure);
/* Negative where depth is a camera-space z that points backwards. */
double lcl_depth_scale(Survey *survey);

#endif
