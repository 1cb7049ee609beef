#include "engine/chain.h"

static BufferId on_demand(const Chain *chain, BufferId *buffer, int planes)
{
    if (!*buffer)
        *buffer = lcl_plan_planes(chain->plan, &chain->plan->grid, planes);
    return *buffer;
}

BufferId lcl_chain_light(Chain *chain, int index)
{
    return on_demand(chain, &chain->lights[index], LIGHT_PLANES);
}

BufferId lcl_chain_statistics(Chain *chain, int stage)
{
    const int slot = lcl_has_layers(chain->request) ? stage : stage % 2;
    return on_demand(chain, &chain->statistics[slot], STATISTIC_PLANES);
}

Link lcl_chain_advance(Chain *chain, bool reads_statistics, bool writes_statistics)
{
    Link link = {lcl_chain_light(chain, chain->light), NO_BUFFER, NO_BUFFER, NO_BUFFER};
    chain->light = chain->light != 1 ? 1 : chain->keeps_original ? 2 : 0;
    link.next_light = lcl_chain_light(chain, chain->light);
    if (reads_statistics)
        link.statistics = lcl_chain_statistics(chain, chain->stage);
    chain->stage += writes_statistics;
    if (writes_statistics && chain->cargo == CARGO_COLOR)
        link.next_statistics = lcl_chain_statistics(chain, chain->stage);
    return link;
}
