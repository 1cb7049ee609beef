#include "methods/subframes/subframe_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

lobecl_status lcl_subframe_set_open(const lobecl_sampling *sampling, SubframeSet *set)
{
    *set = (SubframeSet){0};
    TRY(lcl_sampling_make(sampling, &set->sampling));
    set->added = calloc(set->sampling.count, 1);
    return set->added ? LOBECL_OK : FAIL_MEMORY();
}

void lcl_subframe_set_close(SubframeSet *set)
{
    free(set->sampling.shutter);
    free(set->added);
}

void lcl_subframe_set_clear(SubframeSet *set)
{
    memset(set->added, 0, set->sampling.count);
    *set = (SubframeSet){.sampling = set->sampling, .added = set->added};
}

lobecl_status lcl_subframe_set_check_fit(const SubframeSet *set, const FrameShape *shape)
{
    const FrameShape *own = &set->shape;
    if (!set->added_count)
        return LOBECL_OK;
    if (shape->width != own->width || shape->height != own->height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "it is %dx%d, but the other subframes are %dx%d",
                    shape->width, shape->height, own->width, own->height);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const int has = shape->channels[role], needs = own->channels[role];
        if (!has != !needs)
            return FAIL(LOBECL_ERROR_ARGUMENT, "it %s %s, which the other subframes %s",
                        has ? "has" : "lacks",
                        role == ROLE_MOMENT1 ? "moments" : lcl_role_name(role),
                        has ? "lack" : "have");
        if (has != needs)
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "its %s has %d channels, but that of the other subframes has %d",
                        lcl_role_name(role), has, needs);
    }
    return LOBECL_OK;
}

void lcl_subframe_set_add(SubframeSet *set, const FrameShape *shape, uint32_t index)
{
    const double shutter = set->sampling.shutter[index].weight;
    set->shape = *shape;
    set->added[index] = 1;
    set->added_count++;
    set->weighted_count += shutter > 0;
    set->weight += shutter * lcl_footprint(&set->sampling, index).total;
    set->shutter_sum += shutter;
    set->shutter_squares += shutter * shutter;
}

double lcl_sample_count(const SubframeSet *set)
{
    return set->shutter_sum * set->shutter_sum / set->shutter_squares;
}

double lcl_variance_scale(const SubframeSet *set)
{
    /* One subframe may outweigh all others past what a double can tell. */
    return 1 / (set->weight * fmax(lcl_sample_count(set) - 1, 1e-15));
}
