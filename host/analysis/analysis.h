/* Decisions about a whole frame. They are made once, before any kernel runs, so that every part of
 * the frame is treated alike. */
#ifndef LOBECL_ANALYSIS_ANALYSIS_H
#define LOBECL_ANALYSIS_ANALYSIS_H

#include "analysis/algebra.h"
#include "analysis/changes.h"
#include "analysis/guide_faults.h"
#include "base/error.h"
#include "base/image.h"
#include "spec/roles.h"

typedef enum NormalEncoding {
    NORMALS_SIGNED,
    NORMALS_OFFSET,  /* (n + 1) / 2 */
    NORMALS_CLIPPED, /* signed, with the negative parts lost */
    NORMALS_EMPTY,
} NormalEncoding;

typedef enum ViewSource {
    VIEW_NONE,
    VIEW_CAMERA,
    VIEW_POSITION,
    VIEW_POSITION_GUESSED, /* a wall seen square on does not show the field of view */
} ViewSource;

typedef enum ViewNeed { VIEW_UNWANTED, VIEW_WELCOME, VIEW_NEEDED } ViewNeed;

typedef enum NormalSpace { SPACE_WORLD, SPACE_CAMERA, SPACE_FITTED, SPACE_UNKNOWN } NormalSpace;

/* Only a trusted variance pass is read. */
typedef enum VarianceFit { VARIANCE_TRUSTED, VARIANCE_EMPTY, VARIANCE_MISMATCHED } VarianceFit;

/* Pixel (x, y) looks along origin + x * right + y * down. */
typedef struct View {
    Vector origin, right, down;
} View;

typedef struct Analysis {
    bool lacks_pixels; /* the mosaics did not suffice, so it must be made again from whole images */
    double exposure;   /* brings the typical level to 0.18 */
    double
        noise_variance; /* the typical variance of compressed colour where the guides are smooth */
    bool is_clean;      /* the frame has no noise anywhere; see specks.h */
    bool glows;         /* much light lies where alpha is 0, so alpha says nothing of it */
    bool has_transparency;
    bool alpha_is_noisy; /* in step with the colour; pipelines/alpha.c decides this */
    VarianceFit variance_fit;
    GuideFault faults[ROLE_COUNT]; /* those that the guides' values show */
    NormalEncoding normal_encoding;
    double normal_scale, normal_offset; /* n = scale * stored + offset */
    double depth_scale;                 /* brings the median depth to 1 */
    bool has_depth_plane;
    double depth_plane[4]; /* depth = plane . (position, 1) */
    ViewSource view_source;
    NormalSpace normal_space;
    View view; /* in the normals' space */
    Thumbnail thumbnail;
} Analysis;

static inline bool lcl_knows_view(const Analysis *analysis)
{
    return analysis->view_source != VIEW_NONE && analysis->normal_space != SPACE_UNKNOWN;
}

/* An analysis that changes nothing, for planning before any pixels have been read. */
Analysis lcl_analysis_neutral(void);

/* The images are on the host, and may be mosaics (survey.h). `camera` may be NULL. */
lobecl_status lcl_analyse(const Image inputs[ROLE_COUNT], const lobecl_camera *camera,
                          ViewNeed need, Analysis *analysis);

/* Tells the user of the decisions that differ from the previous frame's. */
void lcl_analysis_report(const Analysis *analysis, const Analysis *previous, const Log *log);

#endif
