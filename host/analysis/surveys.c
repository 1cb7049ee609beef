#include "analysis/surveys.h"

#include "analysis/specks.h"
#include "base/error.h"

#include <stdlib.h>

static bool shows(const Patch *patch, Role role)
{
    if (role == ROLE_COLOR)
        return lcl_is_grainy(patch->grey);
    const Vector value = role == ROLE_NORMAL     ? patch->normal[0]
                         : role == ROLE_POSITION ? patch->position[0]
                                                 : (Vector){patch->depth[0], 0, 0};
    return lcl_is_solid(role, value.x, value.y, value.z);
}

/* A tiny frame's survey reads all of it. */
static bool shows_enough(const Survey *survey, Role role)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->count && count < ENOUGH_PATCHES; i++)
        count += shows(&survey->patches[i], role);
    return count == ENOUGH_PATCHES || 2 * count > survey->count;
}

static bool has_gathered_images(const Image inputs[ROLE_COUNT])
{
    bool has_any = false;
    for (Role role = 0; role < ROLE_COUNT; role++)
        has_any |= inputs[role].is_mosaic;
    return has_any;
}

static lobecl_status gather_grain(const Image inputs[ROLE_COUNT], Surveys *surveys)
{
    const Image *color = &inputs[ROLE_COLOR];
    const bool is_enough = shows_enough(surveys->whole, ROLE_COLOR);
    const bool is_noisy = lcl_has_noise_at(color, surveys->whole);
    if (is_enough && is_noisy)
        return LOBECL_OK;
    if (color->is_mosaic) {
        surveys->lacks_pixels = true;
        return LOBECL_OK;
    }
    Subject subject;
    const lobecl_status status = lcl_subject_find(color, ROLE_COLOR, &subject);
    surveys->is_clean = !is_noisy && !lcl_has_noise_in(color, &subject);
    surveys->lacks_pixels = !is_enough && subject.pixels && has_gathered_images(inputs);
    if (!is_enough && subject.pixels && !surveys->lacks_pixels)
        lcl_survey_focus(inputs, &subject, surveys->grain = &surveys->storage[1]);
    free(subject.boxes);
    return status;
}

static lobecl_status gather_surfaces(const Image inputs[ROLE_COUNT], Surveys *surveys)
{
    static const Role GUIDES[] = {ROLE_NORMAL, ROLE_DEPTH, ROLE_POSITION};
    for (size_t i = 0; i < COUNT_OF(GUIDES) && surveys->surfaces == surveys->whole; i++) {
        if (!inputs[GUIDES[i]].data || shows_enough(surveys->whole, GUIDES[i]))
            continue;
        if (has_gathered_images(inputs)) {
            surveys->lacks_pixels = true;
            break;
        }
        Subject subject;
        const lobecl_status status = lcl_subject_find(&inputs[GUIDES[i]], GUIDES[i], &subject);
        if (subject.pixels)
            lcl_survey_focus(inputs, &subject, surveys->surfaces = &surveys->storage[2]);
        free(subject.boxes);
        TRY(status);
    }
    return LOBECL_OK;
}

lobecl_status lcl_surveys_take(const Image inputs[ROLE_COUNT], Surveys *surveys)
{
    surveys->whole = surveys->grain = surveys->surfaces = &surveys->storage[0];
    surveys->is_clean = surveys->lacks_pixels = false;
    lcl_survey_take(inputs, surveys->whole);
    TRY(gather_grain(inputs, surveys));
    return gather_surfaces(inputs, surveys);
}
