/* Recognising how normals are stored. */
#ifndef LOBECL_ANALYSIS_NORMALS_H
#define LOBECL_ANALYSIS_NORMALS_H

#include "analysis/analysis.h"
#include "analysis/surveys.h"

/* Sets the analysis's encoding, scale and offset, and decodes the surveys' normals by them. */
void lcl_normals_decode(const Surveys *surveys, Analysis *analysis);

#endif
