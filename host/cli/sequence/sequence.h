/* Denoising numbered frames. Each device has a lane, which takes frames from a shared list and
 * filters them in order, while other threads read ahead of it and write behind it. */
#ifndef LOBECL_CLI_SEQUENCE_H
#define LOBECL_CLI_SEQUENCE_H

#include "denoise/shot.h"

#include <glib.h>

extern const Flag SEQUENCE_FLAGS[];

bool sequence_run(const Arguments *arguments);

typedef enum Outcome { OUTCOME_OPEN, OUTCOME_TAKEN, OUTCOME_DONE, OUTCOME_FAILED } Outcome;

typedef struct Target {
    int number;
    Outcome outcome;
} Target;

typedef enum Stage { STAGE_READ, STAGE_FILTER, STAGE_WRITE, STAGE_COUNT } Stage;

typedef struct Sequence {
    Arguments *arguments; /* the command's, and the view layer that was chosen */
    int radius;           /* frames to each side that one draws on; 0 for none */
    guint helper_count;   /* threads that read, and as many that write */
    guint share;          /* frames that a lane takes at once */
    GThreadPool *readers, *writers;
    GArray *targets;
    GMutex lock; /* for the outcomes, and all below */
    GCond changed;
    guint settled, unwritten;
    double busy_ms[STAGE_COUNT];
} Sequence;

/* view_layer.c. That of the first frame that opens, for g_free; NULL if it has none, or if the
 * flags say which to take. */
char *sequence_view_layer(const Sequence *sequence);

/* A file on its way: a frame to write, or only a neighbour. */
typedef struct Parcel {
    Sequence *sequence;
    int number;
    Target *target; /* NULL for a neighbour */
    Shot *shot;
    bool is_read, is_sound;
} Parcel;

/* parcels.c. Sending starts the reading, which awaiting waits for. The last two free the parcel. */
void parcels_begin(Sequence *sequence);
Parcel *parcel_send(Sequence *sequence, int number, Target *target);
void parcel_await(Parcel *parcel);
void parcel_deliver(Parcel *parcel);
void parcel_settle(Parcel *parcel, Outcome outcome);
void parcels_end(Sequence *sequence);
/* Begins a stage of the parcel on this thread, and ends it. */
double stage_begin(const Parcel *parcel);
void stage_end(Sequence *sequence, Stage stage, double start_ms);

typedef struct Lane {
    Sequence *sequence;
    lobecl_context *context;
    GHashTable *filters; /* one, or if frames draw on each other, one for each view's name */
    GHashTable *tried;   /* the targets that it has taken */
    int failures;        /* of its device, in a row */
} Lane;

/* lane.c. A GThreadFunc, which returns when it has tried every open frame or its device is lost.
 * The result is NULL if it took none. */
void *lane_run(void *lane);
/* NULL after an error. */
lobecl_filter *lane_filter(Lane *lane, const char *view);

#endif
