#include "net/dependencies.h"

#include <net/params.h>

static int pixel_side(const Operation *own)
{
    return own->kind == OPERATION_METER ? METER_BLOCK : 1 << own->level;
}

int lcl_topology_alignment(const Topology *topology)
{
    int largest = 1;
    for (const Operation *own = topology->operations; own < topology->operations + topology->count;
         own++)
        largest = pixel_side(own) > largest ? pixel_side(own) : largest;
    return largest;
}

static bool weighs_features(const Topology *topology, int first, int end)
{
    const Operation *embed =
        &topology->operations[topology->operations[0].kind == OPERATION_METER ? 2 : 1];
    /* The biases come first. */
    for (int i = (first + 1) * embed->width; i < (end + 1) * embed->width; i++)
        if (embed->layers[0].weights[i] != 0)
            return true;
    return false;
}

GuideUse lcl_topology_guide_use(const Topology *topology)
{
    return (GuideUse){.followed_normal =
                          weighs_features(topology, FEATURE_FOLLOWED_NORMAL, FEATURE_DEPTH),
                      .depth = weighs_features(topology, FEATURE_DEPTH, FEATURE_ROUGHNESS),
                      .roughness = weighs_features(topology, FEATURE_ROUGHNESS, FEATURE_VARIANCE),
                      .lobes = weighs_features(topology, FEATURE_LOBE, FEATURE_VARIANCE),
                      .variance = weighs_features(topology, FEATURE_VARIANCE, FEATURE_DIFFUSE) ||
                                  weighs_features(topology, FEATURE_COUNT - 1, FEATURE_COUNT),
                      .emission = weighs_features(topology, FEATURE_EMISSION, FEATURE_FAULTS)};
}

bool lcl_operation_reads(const Topology *topology, int index, int tensor)
{
    const int *operands = topology->operations[index].operands;
    /* A blend compares its keys with those of the coarser one. */
    if (operands[2] != NO_OPERAND && topology->operations[operands[2]].operands[1] == tensor)
        return true;
    return operands[0] == tensor || operands[1] == tensor;
}
