/* Albedo and normal passes that are mislabelled, or of another picture, make the result worse than
 * none would. */
#ifndef LOBECL_ANALYSIS_GUIDE_CHECKS_H
#define LOBECL_ANALYSIS_GUIDE_CHECKS_H

#include "analysis/analysis.h"

/* Warns of such passes. The images are on the host, and either guide may be absent. */
void lcl_check_guides(const Image *color, const Image *albedo, const Image *normal,
                      const Analysis *analysis, const Log *log);

#endif
