/* A summary of a frame from its survey. Two summaries show whether the frames can help each other.
 */
#ifndef LOBECL_METHODS_TEMPORAL_SUMMARY_H
#define LOBECL_METHODS_TEMPORAL_SUMMARY_H

#include "analysis/analysis.h"
#include "analysis/projection.h"

/* Depth, albedo and the normal. */
enum { GUIDE_VALUES = 5 };

/* A frame as the patches of its survey show it. */
typedef struct FrameSummary {
    size_t count;
    struct {
        float grain; /* its checkerboard against its level, or 0 where a guide varies */
        float tone,
            slope[2]; /* of the prefiltered grey, compressed: its mean, and across and down */
        float position[3];
        float least[GUIDE_VALUES], most[GUIDE_VALUES]; /* of its corners */
    } at[SURVEY_PATCHES];
    double cells[SURVEY_CELLS * SURVEY_CELLS]; /* their mean prefiltered grey */
    double exposure;
    bool motion_is_empty, has_projection;
    Projection projection;
} FrameSummary;

/* The images may be mosaics. */
lobecl_status lcl_summarise(const Image inputs[ROLE_COUNT], const Image *prefiltered,
                            const Analysis *analysis, FrameSummary *summary);

/* Whether they show different things, however they move. */
bool lcl_is_cut(const FrameSummary *a, const FrameSummary *b);
bool lcl_share_noise(const FrameSummary *a, const FrameSummary *b);
/* The x and y of the pixel that shows a point. */
Vector lcl_project(const Projection *projection, Vector point);
/* Judged by their projections; false without those. */
bool lcl_camera_moved(const FrameSummary *a, const FrameSummary *b);
/* Whether much of the picture shows other surfaces at the same pixels. */
bool lcl_picture_moved(const FrameSummary *a, const FrameSummary *b);
/* Pixels by which the prefiltered picture shifts as a whole; 0 if noise could explain it. Beyond
 * the size of the picture's detail it falls short. */
double lcl_picture_shift(const FrameSummary *a, const FrameSummary *b);

#endif
