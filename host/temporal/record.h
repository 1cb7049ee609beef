/* What is kept of one frame, for its neighbours to draw on. */
#ifndef LOBECL_TEMPORAL_RECORD_H
#define LOBECL_TEMPORAL_RECORD_H

#include "analysis/analysis.h"
#include "analysis/projection.h"
#include "cl/buffer.h"

/* A packed image in a buffer of its own. */
typedef struct Held {
    Buffer buffer;
    Image image; /* absent if the buffer is empty */
} Held;

/* Depth, albedo and the normal. */
enum { GUIDE_VALUES = 5 };

/* Of the survey's patches. */
typedef struct Signature {
    size_t count;
    struct {
        float grain;          /* the checkerboard that denoising took out, against the level */
        float tone, slope[2]; /* of the denoised grey, compressed: its mean, and across and down */
        float position[3];
        float least[GUIDE_VALUES], most[GUIDE_VALUES]; /* of its corners */
    } at[SURVEY_PATCHES];
    double cells[SURVEY_CELLS * SURVEY_CELLS]; /* their mean denoised grey */
    double exposure;
    bool is_aliased; /* no normals are shortened by averaging */
    bool motion_is_empty, has_projection;
    Projection projection;
} Signature;

typedef struct Record {
    int64_t number;
    uint64_t tag;
    bool is_waiting; /* remembered ahead of its own run */
    Analysis analysis;
    bool has_lobes;
    Signature signature;
    Buffer sites; /* planes: its denoised light and its surfaces */
    size_t image_count;
    Held images[]; /* by role, then the layers */
} Record;

#endif
