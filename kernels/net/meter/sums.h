/* A sum that keeps its largest term apart, so that an outlier cannot round the others away. */
#pragma once
#include "lib/math.h"
#include "lib/planes.h"
#include "net/params.h"

typedef struct Sum {
    vf most, rest;
} Sum;

INLINE Sum with_level(Sum sum, vf level)
{
    const Sum next = {greater(sum.most, level), sum.rest + lesser(sum.most, level)};
    return next;
}
