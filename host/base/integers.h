/* Bounds and rounding of whole numbers, for which C has no functions. */
#ifndef LOBECL_BASE_INTEGERS_H
#define LOBECL_BASE_INTEGERS_H

static inline int lcl_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int lcl_max(int a, int b)
{
    return a > b ? a : b;
}

/* The nearest index from 0 to count - 1. */
static inline int lcl_clamp_index(int index, int count)
{
    return lcl_max(lcl_min(index, count - 1), 0);
}

static inline int lcl_divide_up(int total, int each)
{
    return (total + each - 1) / each;
}

#endif
