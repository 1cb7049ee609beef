/* Measuring how fast a device can be. */
#ifndef LOBECL_PIPELINES_LIMITS_H
#define LOBECL_PIPELINES_LIMITS_H

#include "exec/backend.h"

/* The most multiply-adds, and bytes read and written, that the device in use does in a second. */
lobecl_status lcl_measure_limits(Backend *backend, double *operations_per_s, double *bytes_per_s);

#endif
