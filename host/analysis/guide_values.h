/* Guides whose values show that they are not what they are called. */
#ifndef LOBECL_ANALYSIS_GUIDE_VALUES_H
#define LOBECL_ANALYSIS_GUIDE_VALUES_H

#include "analysis/analysis.h"
#include "analysis/survey.h"

/* Fills in the analysis's `faults`, once it has decided the normals' encoding and the noise. The
 * images may be mosaics. */
void lcl_check_guide_values(const Image inputs[ROLE_COUNT], const Survey *survey,
                            Analysis *analysis);

#endif
