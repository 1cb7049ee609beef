#include "render/bvh.h"

#include <stdlib.h>

enum {
    BINS = 12,
    LEAF_SIZE = 3,
    /* Below this depth nodes are halved, which bounds the kernel's stack. */
    HEURISTIC_DEPTH = BVH_MAX_DEPTH - 20,
};
_Static_assert(MAX_TRIANGLES <= 1 << (BVH_MAX_DEPTH - HEURISTIC_DEPTH), "the stack is too short");

typedef struct Box {
    float low[3], high[3];
} Box;

typedef struct Item {
    Box box;
    int triangle;
} Item;

/* Items whose centre falls in a bin below `bin` go to the first child. */
typedef struct Split {
    int axis, bin;
    float start, bins_per_metre;
    float cost;
} Split;

static const Box empty_box = {{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}};

static void grow(Box *box, const float low[3], const float high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = low[axis] < box->low[axis] ? low[axis] : box->low[axis];
        box->high[axis] = high[axis] > box->high[axis] ? high[axis] : box->high[axis];
    }
}

static float half_area(const Box *box)
{
    const float x = box->high[0] - box->low[0], y = box->high[1] - box->low[1];
    return x * y + (x + y) * (box->high[2] - box->low[2]);
}

static float centre(const Item *item, int axis)
{
    return (item->box.low[axis] + item->box.high[axis]) / 2;
}

static int bin_of(const Item *item, const Split *split)
{
    const int bin = (int)((centre(item, split->axis) - split->start) * split->bins_per_metre);
    return bin < BINS ? bin : BINS - 1;
}

/* Replaces `best` if a plane across this axis costs less. */
static void try_axis(const Item *items, int count, const Box *centres, int axis, Split *best)
{
    const float extent = centres->high[axis] - centres->low[axis];
    if (extent < 1e-7f)
        return;
    Split split = {.axis = axis, .start = centres->low[axis], .bins_per_metre = BINS / extent};
    Box boxes[BINS];
    int counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = empty_box;
    for (int i = 0; i < count; i++) {
        const int bin = bin_of(&items[i], &split);
        grow(&boxes[bin], items[i].box.low, items[i].box.high);
        counts[bin]++;
    }
    /* The first and last bins are never empty, so neither is a side. */
    float cost_above[BINS];
    Box side = empty_box;
    for (int bin = BINS - 1, above = 0; bin > 0; bin--) {
        grow(&side, boxes[bin].low, boxes[bin].high);
        above += counts[bin];
        cost_above[bin] = half_area(&side) * above;
    }
    side = empty_box;
    for (int bin = 1, below = 0; bin < BINS; bin++) {
        grow(&side, boxes[bin - 1].low, boxes[bin - 1].high);
        below += counts[bin - 1];
        split.bin = bin;
        split.cost = half_area(&side) * below + cost_above[bin];
        if (split.cost < best->cost)
            *best = split;
    }
}

/* Moves the first child's items to the front and returns their number. */
static int partition(Item *items, int count)
{
    Box centres = empty_box;
    for (int i = 0; i < count; i++) {
        const float point[3] = {centre(&items[i], 0), centre(&items[i], 1), centre(&items[i], 2)};
        grow(&centres, point, point);
    }
    Split best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        try_axis(items, count, &centres, axis, &best);
    int front = 0;
    for (int i = 0; i < count; i++) {
        if (bin_of(&items[i], &best) < best.bin) {
            const Item moved = items[i];
            items[i] = items[front];
            items[front++] = moved;
        }
    }
    return front > 0 && front < count ? front : count / 2;
}

static void build_node(Bvh *bvh, int index, Item *items, int first, int count, int depth)
{
    Box box = empty_box;
    for (int i = first; i < first + count; i++)
        grow(&box, items[i].box.low, items[i].box.high);
    const int children = bvh->node_count;
    bvh->nodes[index] = (Node){
        .low = vec(box.low[0], box.low[1], box.low[2]),
        .high = vec(box.high[0], box.high[1], box.high[2]),
        .link = count > LEAF_SIZE ? children : ~(first << BVH_LEAF_BITS | count),
    };
    if (count <= LEAF_SIZE)
        return;
    bvh->node_count += 2;
    const int front = depth < HEURISTIC_DEPTH ? partition(items + first, count) : count / 2;
    build_node(bvh, children, items, first, front, depth + 1);
    build_node(bvh, children + 1, items, first + front, count - front, depth + 1);
}

static Box triangle_box(const Triangle *t)
{
    const Vec3 corners[] = {t->corner, add(t->corner, t->edge1), add(t->corner, t->edge2)};
    Box box = empty_box;
    for (int i = 0; i < 3; i++) {
        const float point[3] = {corners[i].x, corners[i].y, corners[i].z};
        grow(&box, point, point);
    }
    return box;
}

lobecl_status bvh_build(const Scene *scene, Bvh *bvh)
{
    const int count = scene->triangle_count;
    const size_t room = (size_t)count + 1;
    /* Node 1 stays empty, so that each pair of children fills one 64-byte line. */
    *bvh = (Bvh){.nodes = calloc(2 * room, sizeof(Node)),
                 .triangles = calloc(room, sizeof(Triangle)),
                 .shadings = calloc(room, sizeof(Shading)),
                 .node_count = 2};
    Item *items = calloc(room, sizeof(Item));
    if (!items || !bvh->nodes || !bvh->triangles || !bvh->shadings) {
        free(items);
        return FAIL_MEMORY();
    }
    for (int i = 0; i < count; i++)
        items[i] = (Item){triangle_box(&scene->triangles[i]), i};
    build_node(bvh, 0, items, 0, count, 0);
    for (int i = 0; i < count; i++) {
        bvh->triangles[i] = scene->triangles[items[i].triangle];
        bvh->shadings[i] = scene->shadings[items[i].triangle];
    }
    free(items);
    return LOBECL_OK;
}

void bvh_free(Bvh *bvh)
{
    free(bvh->nodes);
    free(bvh->triangles);
    free(bvh->shadings);
    *bvh = (Bvh){0};
}
