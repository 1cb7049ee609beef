/* View rays, in whichever space the normals turn out to be. Both functions set the analysis's view,
 * its source and the normals' space, and need the survey's normals decoded. */
#ifndef LOBECL_ANALYSIS_VIEW_H
#define LOBECL_ANALYSIS_VIEW_H

#include "analysis/analysis.h"
#include "analysis/projection.h"

void lcl_view_from_camera(const lobecl_camera *camera, Survey *survey, Analysis *analysis);
void lcl_view_from_projection(const Projection *projection, Survey *survey, Analysis *analysis);

#endif
