#include "model/dependencies.h"

#include <params.h>

static int pixel_side(const Operation *own)
{
    return own->kind == OPERATION_METER ? METER_BLOCK : 1 << own->level;
}

int lcl_graph_alignment(const Graph *graph)
{
    int largest = 1;
    for (const Operation *own = graph->operations; own < graph->operations + graph->count; own++)
        largest = pixel_side(own) > largest ? pixel_side(own) : largest;
    return largest;
}

/* In the operation's own pixels. Those of a coarser operand are rounded up later. */
static int reach_into(const Operation *own, int place)
{
    if (own->kind == OPERATION_BLEND)
        return place < 2 ? BLEND_REACH : 1;
    return own->kind == OPERATION_CONVOLVE;
}

int lcl_graph_reach(const Graph *graph)
{
    int margins[MAX_OPERATIONS] = {0};
    for (int index = graph->count - 1; index > 0; index--) {
        const Operation *own = &graph->operations[index];
        for (int place = 0; place < MAX_OPERANDS && own->operands[place] != NO_OPERAND; place++) {
            const int operand = own->operands[place];
            const int side = pixel_side(&graph->operations[operand]);
            const int needed = margins[index] + reach_into(own, place) * pixel_side(own);
            if (needed > margins[operand])
                margins[operand] = (needed + side - 1) / side * side;
        }
    }
    return margins[0] + (graph->operations[0].kind == OPERATION_METER) * METER_REACH * METER_BLOCK;
}

static bool weighs_features(const Graph *graph, int first, int end)
{
    const Operation *embed =
        &graph->operations[graph->operations[0].kind == OPERATION_METER ? 2 : 1];
    /* The biases come first. */
    for (int i = (first + 1) * embed->width; i < (end + 1) * embed->width; i++)
        if (embed->layers[0].weights[i] != 0)
            return true;
    return false;
}

GuideUse lcl_graph_guide_use(const Graph *graph)
{
    return (GuideUse){.followed_normal =
                          weighs_features(graph, FEATURE_FOLLOWED_NORMAL, FEATURE_DEPTH),
                      .depth = weighs_features(graph, FEATURE_DEPTH, FEATURE_ROUGHNESS),
                      .roughness = weighs_features(graph, FEATURE_ROUGHNESS, FEATURE_VARIANCE),
                      .lobes = weighs_features(graph, FEATURE_LOBE, FEATURE_VARIANCE),
                      .variance = weighs_features(graph, FEATURE_VARIANCE, FEATURE_DIFFUSE) ||
                                  weighs_features(graph, FEATURE_COUNT - 1, FEATURE_COUNT),
                      .emission = weighs_features(graph, FEATURE_EMISSION, FEATURE_FAULTS)};
}

bool lcl_operation_reads(const Graph *graph, int index, int tensor)
{
    const int *operands = graph->operations[index].operands;
    /* A blend compares its keys with those of the coarser one. */
    if (operands[2] != NO_OPERAND && graph->operations[operands[2]].operands[1] == tensor)
        return true;
    return operands[0] == tensor || operands[1] == tensor;
}
