/* The clock by which a driver times its commands. */
#ifndef LOBECL_CL_CLOCK_H
#define LOBECL_CL_CLOCK_H

#include "cl/runtime.h"

/* Gives the nanoseconds in one of its ticks, measured against the host's clock. OpenCL says that
 * this is 1, but on Apple silicon it is 125/3. It is 1 too where the driver has no clock. */
double lcl_clock_measure_tick(const Runtime *runtime);

#endif
