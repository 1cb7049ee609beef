/* The choices of the "schedule" option, which spec/ parses and exec/ follows. */
#ifndef LOBECL_BASE_SCHEDULES_H
#define LOBECL_BASE_SCHEDULES_H

enum { SCHEDULE_AUTO, SCHEDULE_LANES, SCHEDULE_TILED, SCHEDULE_DIRECT };

#endif
