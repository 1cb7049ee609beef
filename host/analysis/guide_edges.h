/* Guides that are displaced, or of another picture, as their edges show. */
#ifndef LOBECL_ANALYSIS_GUIDE_EDGES_H
#define LOBECL_ANALYSIS_GUIDE_EDGES_H

#include "analysis/edges.h"
#include "analysis/guide_faults.h"

typedef struct EdgeVerdict {
    GuideFault fault;
    bool is_proven;      /* the guide matches the picture */
    bool wants_evidence; /* it is neither proven nor faulty, and more windows may settle that */
} EdgeVerdict;

EdgeVerdict lcl_judge_edges(Windows windows, const WindowEdges *color, const WindowEdges *guide);
/* Whether two guides have edges in common. One that hardly shows in the colour is then as sound as
 * the other. */
bool lcl_guides_share_edges(Windows windows, const WindowEdges *one, const WindowEdges *other);

#endif
