/* The state of the whole process, which the library shares with OpenCL's drivers. */
#ifndef LOBECL_BASE_PROCESS_H
#define LOBECL_BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* One lock for all contexts, around the calls in which drivers start up. It is not recursive. */
void lcl_drivers_lock(void);
void lcl_drivers_unlock(void);

/* The first call claims the drivers for this process. False in a process forked from that one. */
bool lcl_drivers_claim(void);

/* Nanoseconds on a clock that is never set back. */
uint64_t lcl_clock_ns(void);

#endif
