/* Whether a variance pass describes the noise in the picture. */
#ifndef LOBECL_ANALYSIS_VARIANCE_H
#define LOBECL_ANALYSIS_VARIANCE_H

#include "analysis/analysis.h"
#include "analysis/surveys.h"

VarianceFit lcl_variance_fit(const Image inputs[ROLE_COUNT], const Surveys *surveys);

#endif
