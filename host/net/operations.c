#include "net/operations.h"

#include <net/params.h>

/* Sets of the kinds that may make an operand. */
enum {
    ABSENT = 1 << OPERATION_KINDS,
    EXPOSURE = 1 << OPERATION_METER,
    READ = 1 << OPERATION_READ,
    UNFILTERED = READ | 1 << OPERATION_POOL,
    FILTERED = 1 << OPERATION_BLEND,
    PLANES = 1 << OPERATION_EMBED | 1 << OPERATION_CONVOLVE | 1 << OPERATION_DESCEND |
             1 << OPERATION_ASCEND | 1 << OPERATION_OBSERVE | 1 << OPERATION_CORRELATE |
             1 << OPERATION_COMPARE
};

typedef struct OperandRule {
    int kinds; /* 0 is ABSENT */
    int level; /* less the operation's */
    bool has_same_width;
} OperandRule;

static const struct {
    const char *name;
    ValueType type;
    OperandRule operands[MAX_OPERANDS];
} KINDS[OPERATION_KINDS] = {
    {"meter", VALUE_EXPOSURE, {{.kinds = ABSENT}}},
    {"read", VALUE_LIGHT, {{.kinds = EXPOSURE | ABSENT}}},
    {"embed", VALUE_PLANES, {{.kinds = READ}}},
    {"convolve", VALUE_PLANES, {{PLANES, .has_same_width = true}}},
    {"descend", VALUE_PLANES, {{PLANES, .level = -1}}},
    {"ascend", VALUE_PLANES, {{PLANES, .has_same_width = true}, {PLANES, .level = 1}}},
    {"observe", VALUE_PLANES, {{PLANES, .has_same_width = true}, {.kinds = UNFILTERED | FILTERED}}},
    {"pool", VALUE_LIGHT, {{UNFILTERED, .level = -1}, {.kinds = PLANES}}},
    {"blend",
     VALUE_LIGHT,
     {{.kinds = UNFILTERED | FILTERED}, {.kinds = PLANES}, {FILTERED | ABSENT, .level = 1}}},
    {"correlate", VALUE_PLANES, {{.kinds = ABSENT}}},
    {"compare", VALUE_PLANES, {{.kinds = ABSENT}}},
    {"interpolate", VALUE_LIGHT, {{PLANES, .level = 1}}}};

const char *lcl_operation_name(OperationKind kind)
{
    return KINDS[kind].name;
}

ValueType lcl_operation_type(OperationKind kind)
{
    return KINDS[kind].type;
}

const char *lcl_value_type_name(ValueType type)
{
    static const char *const NAMES[] = {"exposure", "light", "planes"};
    return NAMES[type];
}

int lcl_operation_repeats(const Topology *topology, int index)
{
    const Operation *own = &topology->operations[index];
    int repeats = 0;
    for (const Operation *other = topology->operations; other < own; other++)
        repeats += other->kind == own->kind && other->level == own->level;
    return repeats;
}

static bool has_right_operand(const Topology *topology, int index, int place)
{
    const Operation *own = &topology->operations[index];
    const OperandRule rule = KINDS[own->kind].operands[place];
    if (own->operands[place] == NO_OPERAND)
        return !rule.kinds || rule.kinds & ABSENT;
    if (own->operands[place] < 0 || own->operands[place] >= index)
        return false;
    const Operation *operand = &topology->operations[own->operands[place]];
    /* A level's second blend filters the result of its first. */
    if (own->kind == OPERATION_BLEND && place == 0 &&
        (operand->kind == OPERATION_BLEND) != (lcl_operation_repeats(topology, index) > 0))
        return false;
    if (own->kind == OPERATION_INTERPOLATE && operand->width != 4 * BLOCK)
        return false;
    return rule.kinds & 1 << operand->kind && operand->level == own->level + rule.level &&
           (!rule.has_same_width || operand->width == own->width);
}

static bool has_right_width(const Operation *own)
{
    if (KINDS[own->kind].type != VALUE_PLANES)
        return own->width == 0;
    if (own->kind == OPERATION_COMPARE)
        return own->width == COMPARED_FEATURES;
    return own->width > 0 && own->width % BLOCK == 0 &&
           own->width <= (own->level ? WIDEST_LEVEL : WIDEST_FIRST_LEVEL);
}

static bool is_finest_blend(const Operation *own)
{
    return own->kind == OPERATION_BLEND && own->level == 0;
}

static bool has_right_place_in_upsampler(const Topology *topology, int index)
{
    const Operation *own = &topology->operations[index];
    if (index == topology->count - 1)
        return own->kind == OPERATION_INTERPOLATE && own->level == 0;
    return index ? own->kind >= OPERATION_CONVOLVE && own->kind <= OPERATION_ASCEND
                 : own->level == 0;
}

/* A denoiser's list begins with an optional meter, then read and embed, which one kernel does
 * together. It ends with a blend of the finest level, which writes the user's image. */
static bool has_right_place(const Topology *topology, int index)
{
    const Operation *own = &topology->operations[index];
    if (lcl_topology_weighs_frames(topology))
        return !index || (own->kind >= OPERATION_CONVOLVE && own->kind <= OPERATION_ASCEND);
    if (lcl_topology_upsamples(topology))
        return has_right_place_in_upsampler(topology, index);
    const int expected = index + (topology->operations[0].kind != OPERATION_METER);
    if (index == topology->count - 1 && !is_finest_blend(own))
        return false;
    return expected <= OPERATION_EMBED
               ? (int)own->kind == expected && own->level == 0
               : own->kind > OPERATION_EMBED && own->kind < OPERATION_CORRELATE;
}

/* NULL if there is none. */
static const char *fault_of(const Topology *topology, int index)
{
    const Operation *own = &topology->operations[index];
    const int most_repeats =
        KINDS[own->kind].type == VALUE_LIGHT ? 1 + is_finest_blend(own) : MAX_REPEATS;
    if (own->level < 0 || own->level >= MAX_LEVELS)
        return "its level is out of range";
    if (!has_right_place(topology, index))
        return "it is out of place";
    if (!has_right_width(own))
        return "its width is not allowed";
    if (lcl_operation_repeats(topology, index) >= most_repeats)
        return "its level has too many of them";
    for (int place = 0; place < MAX_OPERANDS; place++)
        if (!has_right_operand(topology, index, place))
            return "its operands do not suit it";
    return NULL;
}

lobecl_status lcl_topology_check(const char *name, const Topology *topology)
{
    for (int index = 0; index < topology->count; index++) {
        const char *fault = fault_of(topology, index);
        if (fault)
            return FAIL(LOBECL_ERROR_FILE, "%s: operation %d (%s): %s", name, index,
                        KINDS[topology->operations[index].kind].name, fault);
    }
    return LOBECL_OK;
}
