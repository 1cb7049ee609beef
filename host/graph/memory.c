/* Greedy by size (Pisarchyk and Lee 2020): the largest tensors are placed first, each in a slot
 * that is free for its whole lifetime, or else in a new one. */
#include "graph/memory.h"

#include <stdlib.h>

/* Planes this many times smaller than the largest tensor save too little memory to be worth the
 * launch that clears their padding. */
enum { NEGLIGIBLE_RATIO = 8 };

typedef struct Item {
    TensorId id;
    uint64_t bytes;
    Placement *placement;
} Item;

static int end_of_section(const Graph *graph, int step)
{
    while (step + 1 < graph->step_count && !graph->steps[step + 1].starts_section)
        step++;
    return step;
}

static void find_lifetimes(const Graph *graph, Placement *placements)
{
    for (TensorId id = 0; id < graph->tensor_count; id++)
        placements[id] = (Placement){-1, -1, NO_SLOT};
    for (int index = 0, start = 0, end = 0; index < graph->step_count; index++) {
        const Step *step = &graph->steps[index];
        if (step->starts_section) {
            start = index;
            end = index ? end_of_section(graph, index) : graph->step_count - 1;
        }
        for (int i = 0; i < step->tensor_count; i++) {
            const TensorKind kind = graph->tensors[step->tensors[i]].kind;
            Placement *placement = &placements[step->tensors[i]];
            const int last = kind == TENSOR_OUTPUT ? end : index;
            if (placement->first < 0)
                placement->first = kind == TENSOR_INPUT ? start : index;
            if (placement->last < last)
                placement->last = last;
        }
    }
}

static int compare_items(const void *a, const void *b)
{
    const Item *first = a, *second = b;
    if (first->bytes != second->bytes)
        return first->bytes > second->bytes ? -1 : 1;
    return first->id - second->id;
}

/* Bits that say what a slot's tensors are to the one being placed. */
enum { IS_BUSY = 1, HAS_OTHER_PADDING = 2 };

/* The smallest free slot, and one with the same padding if there is any. */
static int choose_slot(const Graph *graph, const Item *items, int index, int slot_count,
                       unsigned char *flags)
{
    const Item *item = &items[index];
    const Tensor *tensor = &graph->tensors[item->id];
    for (int slot = 0; slot < slot_count; slot++)
        flags[slot] = 0;
    for (const Item *other = items; other < item; other++) {
        if (other->placement->first <= item->placement->last &&
            item->placement->first <= other->placement->last)
            flags[other->placement->slot] |= IS_BUSY;
        if (!lcl_same_padding(tensor, &graph->tensors[other->id]))
            flags[other->placement->slot] |= HAS_OTHER_PADDING;
    }
    const bool may_mix =
        graph->shares_across_layouts &&
        (!lcl_needs_padding(tensor) || item->bytes * NEGLIGIBLE_RATIO >= items[0].bytes);
    int mixed = slot_count;
    for (int slot = slot_count; slot-- > 0;) {
        if (!flags[slot])
            return slot;
        if (may_mix && flags[slot] == HAS_OTHER_PADDING && mixed == slot_count)
            mixed = slot;
    }
    return mixed;
}

static void place_all(const Graph *graph, Item *items, unsigned char *flags, MemoryPlan *plan)
{
    int count = 0;
    for (TensorId id = 1; id < graph->tensor_count; id++) {
        const Tensor *tensor = &graph->tensors[id];
        if (plan->placements[id].first < 0 || tensor->is_external ||
            tensor->kind == TENSOR_COUNTERS)
            continue;
        if (tensor->kind == TENSOR_CONSTANT)
            plan->need.total += lcl_tensor_bytes(tensor);
        else
            items[count++] = (Item){id, lcl_tensor_bytes(tensor), &plan->placements[id]};
    }
    qsort(items, (size_t)count, sizeof *items, compare_items);
    for (int i = 0; i < count; i++) {
        items[i].placement->slot = choose_slot(graph, items, i, plan->slot_count, flags);
        if (items[i].placement->slot == plan->slot_count) {
            plan->slot_bytes[plan->slot_count++] = items[i].bytes;
            plan->need.total += items[i].bytes;
        }
    }
    plan->need.largest = count ? items[0].bytes : 0;
}

lobecl_status lcl_memory_plan(const Graph *graph, MemoryPlan *plan)
{
    const size_t count = (size_t)graph->tensor_count;
    *plan = (MemoryPlan){.placements = calloc(count, sizeof *plan->placements),
                         .slot_bytes = calloc(count, sizeof *plan->slot_bytes)};
    Item *items = calloc(count, sizeof *items);
    unsigned char *flags = calloc(count, 1);
    const bool has_memory = plan->placements && plan->slot_bytes && items && flags;
    if (has_memory) {
        find_lifetimes(graph, plan->placements);
        place_all(graph, items, flags, plan);
    }
    free(items);
    free(flags);
    return has_memory ? LOBECL_OK : FAIL_MEMORY();
}

void lcl_memory_plan_release(MemoryPlan *plan)
{
    free(plan->placements);
    free(plan->slot_bytes);
    *plan = (MemoryPlan){0};
}
