#include "engine/tuning.h"

#include "engine/plan.h"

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
    } FIELDS[] = {FIELD(lanes, 1, 16),
                  FIELD(tiled, 0, 1),
                  FIELD(group_width, 1, 1024),
                  FIELD(group_height, 1, 1024),
                  FIELD(rows, 1, 8),
                  FIELD(span, 1, 4096),
                  FIELD(turns, 1, 1024),
                  FIELD(local_bytes, 0, 1L << 20),
                  FIELD(layer_rows, 1, MAX_ROWS),
                  FIELD(layer_items, 0, 1L << 30),
                  FIELD(bakes, 0, 1)};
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
    /* As many sums as the registers hold: a GPU has 128 or more, and AVX-512 has 32. */
    tuning->layer_rows = tuning->tiled ? 8 : tuning->lanes == 16 ? 2 : 1;
    tuning->layer_items = is_cpu ? 0 : 1000 * (int)device->info.compute_units;
    tuning->bakes = tuning->tiled;
    /* Drivers keep a little for themselves. */
    tuning->local_bytes = (int)fmin((double)device->local_bytes, 49152) - 256;
    const char *overrides = getenv("LOBECL_TUNING");
    return overrides ? override_from(overrides, tuning) : LOBECL_OK;
}
