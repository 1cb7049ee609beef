/* How loops are best laid out on a device. Choices change the picture only by rounding. */
#ifndef LOBECL_EXEC_TUNING_H
#define LOBECL_EXEC_TUNING_H

#include "base/schedules.h"
#include "cl/devices.h"

typedef struct Tuning {
    int lanes;                     /* pixels in a vector: 1, 4, 8 or 16 */
    int tiled;                     /* windows and weights go through local memory where they fit */
    int group_width, group_height; /* work-items */
    int rows;                      /* that a window's work-item filters at once */
    int span, turns;               /* vectors across, and rows down, that a work-item loops over */
    int local_bytes;
    int large_cache; /* a CPU core has a megabyte or more to itself */
    int layer_rows;  /* that a convolution's work-item makes at once */
    int layer_items; /* fewer work-items than this leave the device idle, so they take fewer rows */
    int bakes;       /* small layers' weights go into the source */
    int launch_work; /* millions of operations, past which a step is launched in bands; 0 for never
                      */
    int portable;    /* networks run in plain floats, whatever else the device offers */
    int matrix;      /* they may use matrix units */
    int times_steps; /* each step has an event, which costs a GPU several microseconds */
} Tuning;

/* The tuning of one kernel file under a choice of the "schedule" option. Words such as "rows=4
 * blend.span=2" override its fields: first the device's words if the schedule is auto, and then
 * those of LOBECL_TUNING. The direct schedule takes none, as the others are checked against it. */
lobecl_status lcl_tuning_choose(const Device *device, int schedule, const char *file,
                                Tuning *tuning);

/* Those of the device's abilities that the schedule and the tuning let a network use. */
unsigned lcl_tuned_abilities(const Device *device, int schedule);

/* The words of LOBECL_TUNING; "" if there are none. */
const char *lcl_forced_tuning(void);

/* These set the device's words, store them in the cache, and load them from it. Stored words that
 * do not parse are ignored. */
lobecl_status lcl_tuning_set(Device *device, const char *words);
lobecl_status lcl_tuning_keep(const Device *device);
void lcl_tuning_recall(Device *device);

#endif
