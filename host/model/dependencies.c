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

bool lcl_operation_reads(const Graph *graph, int index, int tensor)
{
    const int *operands = graph->operations[index].operands;
    /* A blend compares its keys with those of the coarser one. */
    if (operands[2] != NO_OPERAND && graph->operations[operands[2]].operands[1] == tensor)
        return true;
    return operands[0] == tensor || operands[1] == tensor;
}
