/* Which of the stored frames a frame draws on, and how its pixels are found in them. */
#ifndef LOBECL_METHODS_TEMPORAL_NEIGHBOURS_H
#define LOBECL_METHODS_TEMPORAL_NEIGHBOURS_H

#include "methods/temporal/frame.h"

#include <methods/temporal/params.h>

/* A frame, those within twice the largest radius before it, and as many after. */
enum { MAX_STORED_FRAMES = 2 * MAX_NEIGHBOURS + 1 };

typedef struct FrameWindow {
    StoredFrame *at[MAX_STORED_FRAMES]; /* NULL where there is none */
    unsigned warned;                    /* a bit for each warning that has been given */
} FrameWindow;

typedef struct Neighbour {
    const StoredFrame *frame;
    /* Pixels are followed from this one: the frame being filtered, or the previous neighbour. */
    const StoredFrame *before;
    bool projects;    /* they are followed by positions, not by motion vectors */
    bool is_reversed; /* no vectors lead to it, so its own are followed backwards */
} Neighbour;

typedef struct Neighbours {
    int count;
    Neighbour at[MAX_NEIGHBOURS];
} Neighbours;

/* The place that holds this frame; NULL if none does. */
StoredFrame **lcl_window_find(FrameWindow *window, int64_t number);

/* Chooses the frames that adjoin `frame` without a gap, and warns of what keeps any from helping.
 */
Neighbours lcl_neighbours_choose(FrameWindow *window, const StoredFrame *frame, int radius,
                                 const Log *log);

static inline const Image *lcl_motion_to(const Neighbour *neighbour)
{
    return &(neighbour->is_reversed ? neighbour->frame : neighbour->before)->images[ROLE_MOTION];
}

/* A bound, in pixels, on how far from a pixel of `frame` its neighbours are read. It reads every
 * pixel, so the frames must be on the host. */
int lcl_largest_motion(const StoredFrame *frame, const Neighbours *neighbours);

#endif
