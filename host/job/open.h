/* Opening a render as the options describe it: its main file, its passes and its camera. */
#ifndef LOBECL_JOB_OPEN_H
#define LOBECL_JOB_OPEN_H

#include "io/passes/open.h"
#include "job/state.h"

typedef struct OpenOptions {
    FrameSetup setup;
    bool (*takes)(const char *role); /* whether the options for that role apply; NULL for all */
    long long number; /* for # in the names of the passes' and the camera's files; or -1 */
    const char *view_layer;
    const char *color;           /* a layer to take as the colour, unless the input names one */
    const char *eye;             /* one after the first; passes of any other eye are left out */
    bool opens_every_view_layer; /* in other calls, so that the first is no guess to report */
    bool opens_every_eye;        /* likewise */
    bool keeps_motion;
    bool finds_passes; /* in files beside the main one */
} OpenOptions;

/* `input` is FILE or FILE:LAYER. The caller closes the frame, also after a failure. */
lobecl_status lcl_job_open(lobecl_job *job, const char *input, const OpenOptions *options,
                           lobecl_frame **frame);

/* As lobecl_job_camera. `number` is as in OpenOptions. */
lobecl_status lcl_job_camera(const lobecl_job *job, const lobecl_frame *frame, long long number,
                             lobecl_camera *camera);
/* Names the camera's file in the latest error, if `status` is one. */
lobecl_status lcl_camera_error(const lobecl_job *job, lobecl_status status);

#endif
