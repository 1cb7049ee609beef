/* Fitting a task into the memory that it may have. For the executor's own files. */
#ifndef LOBECL_EXEC_BUDGET_H
#define LOBECL_EXEC_BUDGET_H

#include "exec/executor.h"

/* The option's choice, or the direct schedule once the tuned kernels have failed. */
int lcl_schedule_in_force(const Executor *executor, int schedule);
/* Whether neither that option nor the environment chooses the kernels. */
bool lcl_is_tuned(int schedule);
/* Plans the tile into `executor->graph`, and puts its compiled form first in the list. */
lobecl_status lcl_plan_tile(Executor *executor, const Task *task, Tile tile);

/* Chooses the tiles, and gives the bytes that all workspaces together may take. It leaves the
 * graph of some tile planned. */
lobecl_status lcl_budget_choose(Executor *executor, const Task *task, Tiling *tiling,
                                double *usable_bytes);
/* Builds the planned tile's programs, and allocates its buffers within so many bytes. */
lobecl_status lcl_budget_allocate(Executor *executor, const Task *task, double usable_bytes);

#endif
