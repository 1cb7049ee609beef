/* What a device can do beyond OpenCL C 1.2. cl/ finds these, and net/ chooses kernels by them. */
#ifndef LOBECL_BASE_ABILITIES_H
#define LOBECL_BASE_ABILITIES_H

typedef enum Ability {
    ABILITY_HALF_ARITHMETIC = 1 << 0, /* cl_khr_fp16 */
    ABILITY_INT8_DOT = 1 << 1,        /* cl_khr_integer_dot_product */
} Ability;

#endif
