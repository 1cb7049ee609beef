/* Which of the stored frames a frame draws on, and how its pixels are found in them. */
#ifndef LOBECL_METHODS_TEMPORAL_NEIGHBOURS_H
#define LOBECL_METHODS_TEMPORAL_NEIGHBOURS_H

#include "methods/temporal/frame.h"

#include <methods/temporal/params.h>

/* A frame, those within twice the largest radius before it, and as many after. */
enum { MAX_STORED_FRAMES = 2 * MAX_NEIGHBOURS + 1 };

typedef struct FrameWindow {
    StoredFrame *at[MAX_STORED_FRAMES]; /* NULL where there is none */
    unsigned warned;                    /* a bit for each message that has been given */
} FrameWindow;

typedef struct Neighbour {
    const StoredFrame *frame;
    /* Pixels are followed from this one: the frame being filtered, or the previous neighbour. */
    const StoredFrame *before;
    const Link *link;    /* between the two */
    const Image *motion; /* the vectors that are followed; absent if none are */
    bool is_reversed;    /* no vectors lead to it, so its own are followed backwards */
} Neighbour;

typedef struct Neighbours {
    int count;
    Neighbour at[MAX_NEIGHBOURS];
} Neighbours;

/* The place that holds this frame; NULL if none does. */
StoredFrame **lcl_window_find(FrameWindow *window, int64_t number);

/* The kind of link that keeps two adjoining frames apart; LINK_UNKNOWN if there is none. */
LinkKind lcl_barrier_between(const StoredFrame *earlier, const StoredFrame *later);

/* Chooses the frames that adjoin `frame` without a gap, by their links, which must be known. It
 * says how they are followed, and warns of what keeps any from helping. */
Neighbours lcl_neighbours_choose(FrameWindow *window, const StoredFrame *frame, int radius,
                                 const Log *log);

/* From the frame before the neighbour into it. */
Motion lcl_motion_into(const Neighbour *neighbour);

static inline bool lcl_projects(const Neighbour *neighbour)
{
    return neighbour->link->kind == LINK_PROJECTED;
}

/* A bound, in pixels, on how far from a pixel of `frame` its neighbours are read. It reads every
 * pixel, so the frames must be on the host. */
int lcl_largest_motion(const StoredFrame *frame, const Neighbours *neighbours);

#endif
