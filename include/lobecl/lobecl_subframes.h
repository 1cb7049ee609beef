/* Stratified subframes: where and when a renderer samples each, and their sum as one frame.
 * The conventions of lobecl.h hold here. docs/subframes.md has the formulas. */
#ifndef LOBECL_SUBFRAMES_H
#define LOBECL_SUBFRAMES_H

#include "lobecl.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { LOBECL_MAX_STRATA = 256 };

/* How strata x strata subframes cover a pixel and the shutter. Start from lobecl_usual_sampling.
 * Functions copy what they need of it. */
typedef struct lobecl_sampling {
    uint32_t struct_size; /* sizeof(lobecl_sampling) */
    uint32_t strata;
    const char *pattern;      /* "centred" or "unity" */
    const char *order;        /* "rows" or "shuffled" */
    const char *pixel_filter; /* "box", "tent", "gaussian", "blackman-harris" or "mitchell" */
    double shutter_interval;  /* share of the frame's time; 0 weighs all subframes alike */
    double shutter_open;      /* share of the interval at which it is fully open */
    double shutter_close;     /* and at which it begins to close */
    /* If not NULL, this replaces those two: pairs of a rising share of the interval and a weight.
     */
    const double *shutter_curve;
    size_t curve_points;
} lobecl_sampling;

static inline lobecl_sampling lobecl_usual_sampling(uint32_t strata)
{
    lobecl_sampling sampling = {
        sizeof(lobecl_sampling), strata, "centred", "rows", "box", 1, 0, 1, NULL, 0};
    return sampling;
}

/* ---- Rendering them ---- */

/* Counts subframes, frame after frame. It needs no device, and serves any number of cameras. */
typedef struct lobecl_recording lobecl_recording;

typedef struct lobecl_subframe {
    uint64_t frame;
    uint32_t index, count;     /* within the frame, which is complete after index count - 1 */
    double offset_x, offset_y; /* pixels from the centre at which to sample; x right, y down */
    double time;               /* since the frame began, in frames: 0 up to 1 */
    double weight;             /* the shutter's; a subframe of weight 0 adds nothing */
} lobecl_subframe;

LOBECL_API lobecl_status lobecl_recording_begin(const lobecl_sampling *sampling,
                                                lobecl_recording **out);
/* Gives the next subframe, starting with number 0. The result is valid until the next call. */
LOBECL_API const lobecl_subframe *lobecl_recording_next_subframe(lobecl_recording *recording);
/* Sets the next subframe. `number` is frame * count + index. */
LOBECL_API lobecl_status lobecl_recording_seek(lobecl_recording *recording, uint64_t number);
/* NULL is allowed. */
LOBECL_API void lobecl_recording_end(lobecl_recording *recording);

/* The sides of a view at its near plane, y up. This struct never grows. */
typedef struct lobecl_frustum {
    double left, right, bottom, top;
} lobecl_frustum;

/* These move an unjittered view of width x height pixels, perspective, off-axis or orthographic, by
 * a subframe's offset. The matrix is row-major, for column vectors and a clip space with y up. */
LOBECL_API lobecl_status lobecl_jitter_frustum(double offset_x, double offset_y, uint32_t width,
                                               uint32_t height, lobecl_frustum *frustum);
LOBECL_API lobecl_status lobecl_jitter_projection(double offset_x, double offset_y, uint32_t width,
                                                  uint32_t height, double matrix[16]);

/* ---- Adding them up ---- */

/* The running mean of one camera's subframes. Its memory does not grow with their number. */
typedef struct lobecl_accumulator lobecl_accumulator;

typedef struct lobecl_accumulator_info {
    const lobecl_sampling *sampling; /* the shutter is given as a curve */
    uint32_t width, height;          /* 0 while it is empty */
    uint32_t held, count;            /* subframes added, and in a complete frame */
    const char *note;                /* of the state last opened or merged, or "" */
    const lobecl_run_info *last_run; /* of the latest subframe; bad pixels count per pass */
} lobecl_accumulator_info;

LOBECL_API lobecl_status lobecl_accumulator_create(lobecl_context *context,
                                                   const lobecl_sampling *sampling,
                                                   lobecl_accumulator **out);
/* Destroy it before its context. NULL is allowed. */
LOBECL_API void lobecl_accumulator_destroy(lobecl_accumulator *accumulator);
/* The result is kept up to date for as long as the accumulator lasts. */
LOBECL_API const lobecl_accumulator_info *
lobecl_accumulator_describe(const lobecl_accumulator *accumulator);

/* Options can be set while the accumulator is empty.
 *     "max-memory"  Sums that do not fit it stay in host memory, and pass through the device in
 *                   tiles for each subframe.
 *     "moments"     "on" or "off" (the default). It keeps "moment1", "moment2", "moment3" and
 *                   "sample-count" for the statmc filter. A state that has them turns it on. */
LOBECL_API lobecl_status lobecl_accumulator_set(lobecl_accumulator *accumulator, const char *key,
                                                const char *value);
/* Like lobecl_filter_set_progress, for adding a subframe or a state. Cancelling leaves the sums as
 * they were. While they are on the device, only the first call, at a share of 0, can cancel. */
LOBECL_API lobecl_status lobecl_accumulator_set_progress(lobecl_accumulator *accumulator,
                                                         lobecl_progress_fn function, void *user);

/* Like lobecl_filter_input, for any role but "variance". */
LOBECL_API lobecl_status lobecl_accumulator_input(lobecl_accumulator *accumulator, const char *role,
                                                  const void *data, const lobecl_layout *layout);
/* Adds what is bound as the subframe of this index. Subframes may come in any order, each once, and
 * all have the same size, roles and channels. */
LOBECL_API lobecl_status lobecl_accumulator_add(lobecl_accumulator *accumulator, uint32_t index);
/* The same in two halves, like lobecl_filter_start and lobecl_filter_finish. */
LOBECL_API lobecl_status lobecl_accumulator_start(lobecl_accumulator *accumulator, uint32_t index);
LOBECL_API lobecl_status lobecl_accumulator_finish(lobecl_accumulator *accumulator);
/* 1 if it has that subframe, else 0. */
LOBECL_API int32_t lobecl_accumulator_holds(const lobecl_accumulator *accumulator, uint32_t index);
/* Empties it for another frame, dropping any subframe that was started. The bindings stay. */
LOBECL_API void lobecl_accumulator_reset(lobecl_accumulator *accumulator);

/* The number of channels that a role has, or 0 if it cannot be read. The "variance" and the
 * moments can be read once two subframes with any weight have been added. */
LOBECL_API uint32_t lobecl_accumulator_channels(const lobecl_accumulator *accumulator,
                                                const char *role);
/* Writes the mean of a role so far, the "variance" of the colour's mean, or a moment. Grey is
 * repeated to fill the channels, and a missing alpha is 1. */
LOBECL_API lobecl_status lobecl_accumulator_read(lobecl_accumulator *accumulator, const char *role,
                                                 void *data, const lobecl_layout *layout);

/* Saves the sums to a file, which is written whole or not at all. `note` is any text that the
 * caller wants stored with them, or NULL. */
LOBECL_API lobecl_status lobecl_accumulator_save(lobecl_accumulator *accumulator, const char *path,
                                                 const char *note);
/* Creates an accumulator from a saved state. */
LOBECL_API lobecl_status lobecl_accumulator_open(lobecl_context *context, const char *path,
                                                 lobecl_accumulator **out);
/* Adds a saved state, which must have the same sampling and none of the same subframes. A state
 * does not record which frame it belongs to: store that in the note, and check it. */
LOBECL_API lobecl_status lobecl_accumulator_merge(lobecl_accumulator *accumulator,
                                                  const char *path);
/* 1 if the file begins as a saved state does, else 0. */
LOBECL_API int32_t lobecl_is_state_file(const char *path);

#ifdef __cplusplus
}
#endif
#endif
