/* What the planner of a classic filter works with. It adds the filter's passes, each of which takes
 * the light and the statistics that the one before left. */
#ifndef LOBECL_METHODS_CLASSIC_BUILDER_H
#define LOBECL_METHODS_CLASSIC_BUILDER_H

#include "methods/classic/fitted.h"
#include "methods/common/steps.h"

#include <methods/classic/params.h>

/* For one part of the light. */
typedef struct Classic {
    Builder *builder; /* whose `light` is the light before the first pass */
    int part;
    FilterKind filter; /* whose passes are being added */
    const Fitted *fitted;
    Role albedo;
    TensorId lobes, noise;
    TensorId light; /* that the latest pass left */
    /* Those that the colour's passes left, which later signals are weighted by too. */
    TensorId statistics[MAX_ITERATIONS + 16];
    int stage; /* the index of the latest of them */
    /* The filter only forms the statistics of the distribution filter, which follows it. */
    bool is_smoother;
    TensorId deviation;             /* the roots of the variance pass, if there is one */
    TensorId moments, excess;       /* SVGF's, and the fading's, which later signals share */
    struct EarlierClassic *earlier; /* room for each of the request's earlier frames */
} Classic;

typedef struct EarlierClassic {
    Builder builder;
    Classic classic;
} EarlierClassic;

/* The tensors of one pass. */
typedef struct PassTensors {
    TensorId light, statistics, next_light, next_statistics;
} PassTensors;

/* Moves on by one pass. One that does not read or write statistics gets no tensor for them. */
PassTensors lcl_next_pass(Classic *classic, bool reads_statistics, bool writes_statistics);

/* NaN if the option is "auto". */
static inline double lcl_classic_setting(const Classic *classic, Option option)
{
    return classic->builder->request->settings.values[option];
}

#define NO_CEILING 1e6

/* The user's value, or where that is NaN, the trend with all that the frame decides folded in. */
Adaptive lcl_adaptive(const Classic *classic, double fixed, const Trend *trend, int pass,
                      double ceiling);

/* The WEIGHT_ value of the part's filter. */
int lcl_classic_weight(const Classic *classic);
/* Packs the part's light and guides, and takes out its fireflies. */
void lcl_add_packed_light(Classic *classic);
/* Detail inflates the estimate of a pixel's noise. So its deviation counts as at most `scale` times
 * these powers of the frame's typical variance and of the grain of its normals. */
typedef struct FadeLimit {
    float scale, frame_power, grain_power;
} FadeLimit;

/* Gives back what the passes since `original` changed beyond the noise, unless --fade is off. */
void lcl_add_fade(Classic *classic, TensorId original, FadeLimit limit);

/* The planners that filters.def names. */
/* NOLINTBEGIN(readability-redundant-declaration): filters share planners */
#define NEURAL(...)
#define CLASSIC(id, name, traits, options, summary, planner)                                       \
    lobecl_status planner(Classic *classic);
#include "spec/filters.def"
#undef NEURAL
#undef CLASSIC
/* NOLINTEND(readability-redundant-declaration) */

#endif
