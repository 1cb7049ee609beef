#include "analysis/guide_edges.h"

/* In standard errors. */
#define SURELY 3.5
/* True guides of real renders match by more, unless the whole picture is faint. */
#define WEAKEST_MATCH 0.08
enum { MOST_SHIFT = 4 }; /* in blocks of 2 pixels */

static bool is_match(Estimate match)
{
    return match.value > SURELY * match.error;
}

static bool is_far_better(Estimate other, Estimate own)
{
    return other.value > 2 * own.value && other.value > WEAKEST_MATCH && is_match(other) &&
           other.value - own.value > SURELY * hypot(other.error, own.error);
}

static GuideFault displacement(Windows windows, const WindowEdges *color, const WindowEdges *guide,
                               Estimate own)
{
    static const GuideFault FLIPS[] = {GUIDE_SOUND, GUIDE_MIRRORED, GUIDE_UPSIDE_DOWN,
                                       GUIDE_ROTATED};
    GuideFault fault = GUIDE_SOUND;
    double best = 0;
    for (int flip = 1; flip < 4; flip++) {
        const Overlay overlay = {ALONG_BOTH, flip & 1, flip & 2, 0};
        const Estimate other = lcl_edge_match(windows, color, guide, overlay);
        if (is_far_better(other, own) && other.value > best) {
            fault = FLIPS[flip];
            best = other.value;
        }
    }
    /* Edges that run along a shift stay in place, so each direction is judged alone. */
    for (int along = ALONG_ROWS; along <= ALONG_COLUMNS && !fault; along++) {
        Overlay overlay = {.directions = along};
        const Estimate in_place = lcl_edge_match(windows, color, guide, overlay);
        for (overlay.shift = -MOST_SHIFT; overlay.shift <= MOST_SHIFT && !is_match(in_place);
             overlay.shift++)
            if (overlay.shift &&
                is_far_better(lcl_edge_match(windows, color, guide, overlay), in_place))
                fault = GUIDE_SHIFTED;
    }
    return fault;
}

EdgeVerdict lcl_judge_edges(Windows windows, const WindowEdges *color, const WindowEdges *guide)
{
    const Estimate own = lcl_edge_match(windows, color, guide, (Overlay){.directions = ALONG_BOTH});
    /* A picture that is all fog or noise says nothing against any guide. */
    if (!lcl_has_edges(windows, color))
        return (EdgeVerdict){.is_proven = is_match(own)};
    const GuideFault fault = displacement(windows, color, guide, own);
    if (fault || is_match(own))
        return (EdgeVerdict){.fault = fault, .is_proven = !fault};
    /* True guides of real renders match by over 1.9 times the mean edge. */
    const double mean = lcl_mean_edge(windows, color);
    const double least_of_true_guide = fmax(1.5 * mean, fmin(5 * mean, WEAKEST_MATCH));
    if (fmax(own.value, 0) + 3 * own.error < least_of_true_guide)
        return (EdgeVerdict){.fault = GUIDE_UNRELATED};
    return (EdgeVerdict){.wants_evidence = true};
}

bool lcl_guides_share_edges(Windows windows, const WindowEdges *one, const WindowEdges *other)
{
    return is_match(lcl_edge_match(windows, one, other, (Overlay){.directions = ALONG_BOTH}));
}
