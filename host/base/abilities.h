/* What a device offers for running a network faster than plain floats do. cl/ finds these, and net/
 * has an implementation for each. */
#ifndef LOBECL_BASE_ABILITIES_H
#define LOBECL_BASE_ABILITIES_H

typedef enum Ability {
    ABILITY_HALVES = 1 << 0,   /* it converts half floats in hardware */
    ABILITY_WINOGRAD = 1 << 1, /* the same, on a CPU with enough local memory */

    /* Matrix units. */
    ABILITY_AMPERE = 1 << 2, /* NVIDIA's, from compute capability 8.0 */
    ABILITY_TURING = 1 << 3,
    ABILITY_RDNA3 = 1 << 4, /* AMD's */
    ABILITY_RDNA4 = 1 << 5,
    ABILITY_XMX8 = 1 << 6, /* Intel's, by the least size of a sub-group */
    ABILITY_XMX16 = 1 << 7,
    ABILITY_PLAIN_UNIT = 1 << 8, /* a slow stand-in for one, which only tests give a device */
} Ability;

#endif
