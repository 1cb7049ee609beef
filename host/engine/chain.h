/* The passes of a hand-set filter, each of which takes the light and the statistics that the one
 * before left. */
#ifndef LOBECL_ENGINE_CHAIN_H
#define LOBECL_ENGINE_CHAIN_H

#include "engine/fitted.h"
#include "engine/stages.h"

typedef struct Chain {
    Plan *plan;
    const Request *request;
    const Analysis *analysis;
    BufferId guides, lobes, noise, matte;
    BufferId total;          /* for the weight map */
    BufferId smoother_total; /* for the spread that a smoother leaves */
    /* Made when first asked for, and 0 until then. The first of each is as packed. */
    BufferId lights[3], statistics[MAX_ITERATIONS + 16];
    bool keeps_original;

    /* Of the part in hand: */
    int part;
    const char *prefix;
    const Fitted *fitted;
    Role albedo;
    Cargo cargo; /* later ones repeat the colour's passes, by the statistics that those left */
    int light, stage;
} Chain;

typedef struct Link {
    BufferId light, statistics, next_light, next_statistics;
} Link;

BufferId lcl_chain_light(Chain *chain, int index);
BufferId lcl_chain_statistics(Chain *chain, int stage);
/* The buffers of the next pass. One that does not use or pass on statistics gets none. */
Link lcl_chain_advance(Chain *chain, bool reads_statistics, bool writes_statistics);

static inline double lcl_chain_setting(const Chain *chain, Option option)
{
    return chain->request->settings.values[option];
}

#endif
