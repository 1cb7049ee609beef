/* Translates a header of version 1. Its network runs down the levels and up again, and then the
 * light is pooled down and blended up. */
#include "net/header.h"

#include <net/params.h>

enum { LEVEL_BYTES = 12, VERSION_1_FEATURES = 45 };

typedef struct Level {
    int width, blocks_down, blocks_up;
    int planes, light; /* its latest tensors */
} Level;

static lobecl_status parse_level(const char *name, const unsigned char *bytes, int index,
                                 Level *level)
{
    const uint32_t width = number_at(bytes), down = number_at(bytes + 4), up = number_at(bytes + 8);
    const uint32_t widest = index ? WIDEST_LEVEL : WIDEST_FIRST_LEVEL;
    if (!width || width % BLOCK || width > widest)
        return FAIL(LOBECL_ERROR_FILE,
                    "%s: level %d is %lu wide, expected a multiple of %d up to %lu", name, index,
                    (unsigned long)width, BLOCK, (unsigned long)widest);
    if (down > MAX_REPEATS || up > MAX_REPEATS - down)
        return FAIL(LOBECL_ERROR_FILE, "%s: level %d has more than %d blocks", name, index,
                    MAX_REPEATS);
    *level = (Level){.width = (int)width, .blocks_down = (int)down, .blocks_up = (int)up};
    return LOBECL_OK;
}

static int add(Topology *topology, OperationKind kind, int level, int width, int first, int second,
               int third)
{
    topology->operations[topology->count] =
        (Operation){kind, level, width, .operands = {first, second, third}};
    return topology->count++;
}

static void add_planes(Topology *topology, Level *levels, OperationKind kind, int level, int first,
                       int second)
{
    levels[level].planes =
        add(topology, kind, level, levels[level].width, first, second, NO_OPERAND);
}

static void add_blocks(Topology *topology, Level *levels, int level, int count)
{
    for (int block = 0; block < count; block++)
        add_planes(topology, levels, OPERATION_CONVOLVE, level, levels[level].planes, NO_OPERAND);
}

static void list_operations(Topology *topology, Level *levels, int count)
{
    topology->count = 0;
    levels[0].light = add(topology, OPERATION_READ, 0, 0, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    for (int i = 0; i < count; i++) {
        add_planes(topology, levels, i ? OPERATION_DESCEND : OPERATION_EMBED, i,
                   i ? levels[i - 1].planes : levels[0].light, NO_OPERAND);
        add_blocks(topology, levels, i, levels[i].blocks_down);
    }
    for (int i = count - 1; i >= 0; i--) {
        if (i + 1 < count)
            add_planes(topology, levels, OPERATION_ASCEND, i, levels[i].planes,
                       levels[i + 1].planes);
        add_blocks(topology, levels, i, levels[i].blocks_up);
    }
    for (int i = 1; i < count; i++)
        levels[i].light =
            add(topology, OPERATION_POOL, i, 0, levels[i - 1].light, levels[i].planes, NO_OPERAND);
    for (int i = count - 1, coarser = NO_OPERAND; i >= 0; i--)
        coarser = add(topology, OPERATION_BLEND, i, 0, levels[i].light, levels[i].planes, coarser);
}

/* The weights are stored by level, and an ascent's with the level that it leaves. */
static void order_weights(Header *header)
{
    static const OperationKind KINDS[] = {OPERATION_READ,   OPERATION_EMBED, OPERATION_DESCEND,
                                          OPERATION_ASCEND, OPERATION_POOL,  OPERATION_CONVOLVE,
                                          OPERATION_BLEND};
    int *next = header->order;
    for (int level = 0; level < MAX_LEVELS; level++) {
        for (const OperationKind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
            for (int i = 0; i < header->topology.count; i++) {
                const Operation *own = &header->topology.operations[i];
                if (own->kind == *kind && own->level + (*kind == OPERATION_ASCEND) == level)
                    *next++ = i;
            }
        }
    }
}

lobecl_status lcl_header_parse_v1(const char *name, const unsigned char *bytes, size_t size,
                                  Header *header)
{
    const uint32_t count = number_at(bytes + 12);
    if (count < 1 || count > MAX_LEVELS)
        return FAIL(LOBECL_ERROR_FILE, "%s: has %lu levels, expected 1 to %d", name,
                    (unsigned long)count, MAX_LEVELS);
    header->bytes = PREAMBLE_BYTES + (size_t)count * LEVEL_BYTES;
    header->feature_count = VERSION_1_FEATURES;
    header->topology.needs_floats = true;
    if (size < header->bytes)
        return FAIL(LOBECL_ERROR_FILE, "%s: is truncated", name);
    Level levels[MAX_LEVELS] = {0};
    for (int i = 0; i < (int)count; i++)
        TRY(parse_level(name, bytes + PREAMBLE_BYTES + (size_t)i * LEVEL_BYTES, i, &levels[i]));
    list_operations(&header->topology, levels, (int)count);
    order_weights(header);
    return LOBECL_OK;
}
