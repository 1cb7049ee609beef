#include "engine/schedule.h"

#include "base/text.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static lobecl_status override_from(const char *text, Tuning *tuning)
{
#define FIELD(name, least, most)                                                                   \
    {                                                                                              \
#name "=", offsetof(Tuning, name), least, most                                             \
    }
    static const struct {
        const char *start;
        size_t offset;
        long least, most;
    } FIELDS[] = {FIELD(lanes, 1, 16),         FIELD(tiled, 0, 1),
                  FIELD(group_width, 1, 1024), FIELD(group_height, 1, 1024),
                  FIELD(rows, 1, 8),           FIELD(span, 1, 4096),
                  FIELD(turns, 1, 1024),       FIELD(local_bytes, 0, 1L << 20)};
    while (*(text += strspn(text, " ,"))) {
        size_t i = 0;
        while (i < COUNT_OF(FIELDS) && strncmp(text, FIELDS[i].start, strlen(FIELDS[i].start)) != 0)
            i++;
        char *end;
        const long value = i < COUNT_OF(FIELDS) ? strtol(strchr(text, '=') + 1, &end, 10) : 0;
        if (i == COUNT_OF(FIELDS) || value < FIELDS[i].least || value > FIELDS[i].most)
            return FAIL(LOBECL_ERROR_ARGUMENT, "LOBECL_TUNING: cannot use '%s'", text);
        *(int *)((char *)tuning + FIELDS[i].offset) = (int)value;
        text = end;
    }
    const int lanes = tuning->lanes;
    if (lanes != 1 && (tuning->tiled || (lanes != 4 && lanes != 8 && lanes != 16)))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "LOBECL_TUNING: lanes must be 4, 8 or 16 and untiled, or 1");
    return LOBECL_OK;
}

lobecl_status lcl_tuning_choose(const Device *device, int schedule, Tuning *tuning)
{
    const bool is_cpu = device->info.type == LOBECL_DEVICE_CPU;
    if (schedule == SCHEDULE_AUTO)
        schedule = is_cpu ? SCHEDULE_LANES : SCHEDULE_TILED;
    if (is_cpu && schedule != SCHEDULE_TILED)
        /* Whole rows suit the prefetcher, and a band of them keeps its taps in the cache. */
        *tuning =
            (Tuning){.group_width = 1, .group_height = 1, .rows = 1, .span = 128, .turns = 16};
    else
        *tuning = (Tuning){.group_width = 32, .group_height = 8, .rows = 1, .span = 1, .turns = 1};
    const int floats = device->vector_floats;
    tuning->lanes = schedule != SCHEDULE_LANES ? 1 : floats >= 16 ? 16 : floats >= 8 ? 8 : 4;
    tuning->tiled = schedule == SCHEDULE_TILED;
    if (tuning->tiled)
        tuning->rows = 2;
    /* Drivers keep a little for themselves. */
    tuning->local_bytes = (int)fmin((double)device->local_bytes, 49152) - 256;
    const char *overrides = getenv("LOBECL_TUNING");
    return overrides ? override_from(overrides, tuning) : LOBECL_OK;
}

static size_t divide_up(int total, int each)
{
    return (size_t)((total + each - 1) / each);
}

static void shrink_group(Tuning *tuning, const Device *device, size_t limit)
{
    while ((size_t)tuning->group_width > device->group_shape_limit[0])
        tuning->group_width /= 2;
    while ((size_t)tuning->group_height > device->group_shape_limit[1])
        tuning->group_height /= 2;
    while ((size_t)tuning->group_width * (size_t)tuning->group_height > limit && limit)
        *(tuning->group_height > 1 ? &tuning->group_height : &tuning->group_width) /= 2;
}

static bool tile_fits(const Tuning *tuning, const Step *step)
{
    const long columns = tuning->group_width + 2L * step->reach * step->grid.spacing;
    const long rows = (long)tuning->group_height * tuning->rows + 2L * step->reach;
    return columns * rows * (step->tap_floats | 1) * (long)sizeof(float) <= tuning->local_bytes;
}

/* Narrows the device's tuning to what this step can use. */
static Tuning fit_to_step(Tuning tuning, const Step *step)
{
    if (step->shape == SHAPE_POINT) {
        tuning.tiled = 0;
        tuning.rows = 1;
    }
    Tuning smaller = tuning;
    while (smaller.tiled && !tile_fits(&smaller, step) && smaller.group_height > 4)
        smaller.group_height /= 2;
    if (!smaller.tiled || !tile_fits(&smaller, step)) {
        tuning.tiled = 0;
        return tuning;
    }
    smaller.span = smaller.turns = 1;
    return smaller;
}

static void define(Text *text, const char *name, int value)
{
    lcl_text_add(text, "#define %s %d\n", name, value);
}

static lobecl_status get_program(Runtime *runtime, const Tuning *tuning, const Step *step,
                                 const Program **program)
{
    const bool is_gpu = runtime->device->info.type == LOBECL_DEVICE_GPU;
    Text text = {0};
    define(&text, "LANES", tuning->lanes);
    define(&text, "NATIVE_MATH", is_gpu);
    define(&text, "SPAN", tuning->span);
    define(&text, "TURNS", tuning->turns);
    if (step->shape == SHAPE_WINDOW) {
        define(&text, "REACH", step->reach);
        define(&text, "ROWS", tuning->rows);
        define(&text, "TILED", tuning->tiled);
        /* A CPU gains nothing from knowing it, and then builds one program for all passes. */
        if (is_gpu || tuning->tiled)
            define(&text, "SPACING", step->grid.spacing);
    }
    if (tuning->tiled) {
        define(&text, "GROUP_WIDTH", tuning->group_width);
        define(&text, "GROUP_HEIGHT", tuning->group_height);
        define(&text, "TAP_FLOATS", step->tap_floats);
    }
    for (const Define *own = step->defines; own->name; own++)
        define(&text, own->name, own->value);
    const lobecl_status status =
        text.failed ? FAIL_MEMORY()
                    : lcl_program_get(runtime, step->file, text.characters, program);
    free(text.characters);
    return status;
}

lobecl_status lcl_schedule(Runtime *runtime, const Tuning *tuning, const Step *step, Launch *launch)
{
    Tuning own = *tuning;
    shrink_group(&own, runtime->device, runtime->device->group_limit);
    own = fit_to_step(own, step);
    TRY(get_program(runtime, &own, step, &launch->program));
    /* A kernel's own limit shows only once it is built, and a tile's shape is built in. */
    if (own.tiled &&
        (size_t)own.group_width * (size_t)own.group_height > launch->program->group_limit) {
        own.tiled = 0;
        TRY(get_program(runtime, &own, step, &launch->program));
    }
    shrink_group(&own, runtime->device, launch->program->group_limit);

    const Grid *grid = &step->grid;
    const int band = own.group_height * own.turns * own.rows * grid->spacing;
    launch->range = (Range){{divide_up(grid->width, own.group_width * own.span * own.lanes),
                             divide_up(grid->height, band) * (size_t)grid->spacing},
                            {(size_t)own.group_width, (size_t)own.group_height}};
    return LOBECL_OK;
}
