/* Recognising how normals are stored. */
#ifndef LOBECL_ANALYSIS_NORMALS_H
#define LOBECL_ANALYSIS_NORMALS_H

#include "analysis/analysis.h"
#include "analysis/survey.h"

/* Sets the analysis's encoding, scale and offset, and decodes the survey's normals by them. */
void lcl_normals_decode(Survey *survey, Analysis *analysis);

#endif
