/* Whether one image has edges where another has them. Both are read in the same square windows,
 * which are spread over the frame. */
#ifndef LOBECL_ANALYSIS_EDGES_H
#define LOBECL_ANALYSIS_EDGES_H

#include "analysis/survey.h"

/* A window is read in blocks of 2x2 pixels, which halves the noise. An edge lies between blocks. */
enum { EDGE_WINDOW = 16, EDGE_STEPS = EDGE_WINDOW / 2 - 1 };

/* The windows of a frame. They lie symmetrically about its centre lines. */
typedef struct Windows {
    int width, height, columns, rows;
} Windows;

/* At most about `most` windows, which do not overlap. A tiny frame has none. */
Windows lcl_windows(int width, int height, int most);
Point lcl_window_corner(Windows windows, int index);

/* The strengths of the edges that a window's rows cross, and then of those that its columns do.
 * They run from about 0 to 1. Noise makes those of the colour vary, but has a mean of 0. */
typedef struct WindowEdges {
    float at[2][EDGE_STEPS][EDGE_STEPS];
} WindowEdges;

/* `window` is on the host. The colour's edges are relative to its level. `scale` brings a guide's
 * values within 1. */
void lcl_color_edges(const Image *window, WindowEdges *edges);
void lcl_guide_edges(const Image *window, float scale, WindowEdges *edges);

typedef struct Estimate {
    double value, error; /* the standard error is infinite if too few windows took part */
} Estimate;

enum { ALONG_ROWS = 1, ALONG_COLUMNS = 2, ALONG_BOTH = 3 };

/* How a guide is laid over the picture, and which edges count. */
typedef struct Overlay {
    int directions;
    bool is_mirrored, is_upside_down;
    int shift; /* in blocks, along the direction */
} Overlay;

/* How much stronger the picture's edges are at a full edge of the guide than elsewhere in the same
 * line of a window. That is 0.1 to 1 for a true guide, and 0 for an unrelated one. */
Estimate lcl_edge_match(Windows windows, const WindowEdges *picture, const WindowEdges *guide,
                        Overlay overlay);
double lcl_mean_edge(Windows windows, const WindowEdges *picture);
/* Whether the picture has edges at all, beyond what noise and gradients give. */
bool lcl_has_edges(Windows windows, const WindowEdges *picture);

#endif
