#include "exec/budget.h"

#include <math.h>

/* Drivers and displays need some of a device's memory, and a CPU's holds the images too. */
#define GPU_SHARE 0.8
#define CPU_SHARE 0.5
/* Of what a limit on the process leaves. The rest is for the caller, who has yet to save the frame.
 */
#define ROOM_SHARE 0.75

/* In bytes. */
typedef struct Budget {
    double limit;  /* the least of max-memory, the device's share and the cap after a failure */
    double usable; /* that, less what the caller holds */
    double room;   /* what the limits on the process leave; infinite if there are none */
    bool is_users; /* the limit is max-memory */
} Budget;

int lcl_schedule_in_force(const Executor *executor, int schedule)
{
    const bool is_plain = executor->backend->kernels == KERNELS_PLAIN;
    return schedule == SCHEDULE_AUTO && is_plain ? SCHEDULE_DIRECT : schedule;
}

bool lcl_is_tuned(int schedule)
{
    return schedule == SCHEDULE_AUTO && !lcl_forced_tuning()[0];
}

static lobecl_status plan_graph(const Task *task, Tile tile, Graph *graph)
{
    lcl_graph_begin(graph, tile);
    TRY(task->plan(task->subject, graph));
    return graph->failed ? FAIL_MEMORY() : LOBECL_OK;
}

lobecl_status lcl_plan_tile(Executor *executor, const Task *task, Tile tile)
{
    Compiled *compiled;
    executor->is_tuned = lcl_is_tuned(task->schedule);
    TRY(plan_graph(task, tile, &executor->graph));
    return lcl_compiled_find(&executor->compiled, executor->device,
                             lcl_schedule_in_force(executor, task->schedule), &executor->graph,
                             &compiled);
}

static lobecl_status build(Executor *executor, const Task *task)
{
    return lcl_compiled_build(executor->compiled, &executor->backend->runtime,
                              lcl_schedule_in_force(executor, task->schedule), &executor->graph);
}

static uint64_t workspace_bytes(const Executor *executor, unsigned workspaces)
{
    uint64_t bytes = 0;
    for (int i = 0; i < WORKSPACE_COUNT; i++)
        bytes += workspaces >> i & 1 ? executor->arenas[i].bytes : 0;
    return bytes;
}

/* Plans the whole frame, and gives what it needs and what it may have. */
static lobecl_status measure_whole(Executor *executor, const Task *task, Budget *budget,
                                   MemoryNeed *need)
{
    const Device *device = executor->device;
    const Tiling none = lcl_tiling_none(task->width, task->height);
    const double held = (double)workspace_bytes(executor, ~0U);
    double room = lcl_device_room(device);
    *need = (MemoryNeed){0};
    if (task->plan) {
        TRY(lcl_plan_tile(executor, task, lcl_tile_at(&none, 0)));
        *need = executor->compiled->memory.need;
    }
    /* A compiler keeps much of the memory that it takes, so the room is measured after it. */
    if (task->plan && held == 0 && room > 0 && room < INFINITY) {
        TRY(build(executor, task));
        room = lcl_device_room(device);
    }
    const double cap = (double)executor->backend->memory_cap;
    const double share = device->shares_host_memory ? CPU_SHARE : GPU_SHARE;
    const double offered =
        fmin((double)device->info.memory_bytes * share, cap > 0 ? cap : INFINITY);
    budget->is_users = task->max_memory > 0 && task->max_memory < offered;
    budget->limit = budget->is_users ? task->max_memory : offered;
    budget->usable = budget->limit - (double)task->reserved_bytes;
    budget->room = ROOM_SHARE * (room + held);
    return LOBECL_OK;
}

static double bytes_of(const Budget *budget)
{
    return fmax(fmin(budget->usable, budget->room), 1);
}

/* Above 1 if it does not fit. */
static double excess_of(const Executor *executor, const Budget *budget, MemoryNeed need)
{
    return fmax((double)need.total / bytes_of(budget),
                (double)need.largest / (double)executor->device->buffer_limit);
}

lobecl_status lcl_executor_fits(Executor *executor, const Task *task, MemoryNeed extra, bool *fits)
{
    Budget budget;
    MemoryNeed need;
    if (executor->owes_download || executor->staged)
        TRY(lcl_executor_finish(executor));
    TRY(measure_whole(executor, task, &budget, &need));
    need.total += extra.total;
    need.largest = need.largest > extra.largest ? need.largest : extra.largest;
    executor->wanted_bytes = need.total + task->reserved_bytes;
    *fits = excess_of(executor, &budget, need) <= 1;
    return LOBECL_OK;
}

/* The largest excess of any tile. Each size of tile is planned once. */
static lobecl_status excess_of_tiles(Executor *executor, const Task *task, const Tiling *tiling,
                                     const Budget *budget, double *excess)
{
    enum { REMEMBERED_SIZES = 64 };
    Area sizes[REMEMBERED_SIZES];
    int size_count = 0;
    *excess = 0;
    for (int index = 0; index < lcl_tile_count(tiling); index++) {
        const Tile tile = lcl_tile_at(tiling, index);
        bool is_known = false;
        for (int i = 0; i < size_count; i++)
            is_known |= sizes[i].width >= tile.read.width && sizes[i].height >= tile.read.height &&
                        (*excess > 1 || (sizes[i].width == tile.read.width &&
                                         sizes[i].height == tile.read.height));
        if (is_known)
            continue;
        if (size_count < REMEMBERED_SIZES)
            sizes[size_count++] = tile.read;
        MemoryPlan plan = {0};
        TRY(plan_graph(task, tile, &executor->graph));
        const lobecl_status status = lcl_memory_plan(&executor->graph, &plan);
        *excess = fmax(*excess, excess_of(executor, budget, plan.need));
        lcl_memory_plan_release(&plan);
        TRY(status);
    }
    return LOBECL_OK;
}

static lobecl_status refuse(const Budget *budget, int halo)
{
    if (budget->room < budget->usable)
        return FAIL(
            LOBECL_ERROR_DEVICE,
            "the %.0f MiB of memory that are left are too little for any tile: " ROOM_ADVICE,
            budget->room / 0x1p20);
    return FAIL(budget->is_users ? LOBECL_ERROR_LIMIT : LOBECL_ERROR_DEVICE,
                "%s%.1f MiB of memory is too little for this filter, whose tiles need a halo of %d "
                "pixels",
                budget->is_users ? "max-memory: " : "", budget->limit / 0x1p20, halo);
}

static void report_tiles(const Log *log, const Tiling *tiling, const Halo *halo)
{
    const double work = lcl_tiling_work(tiling);
    lcl_log(log, LOBECL_LOG_DEBUG, "%d tiles of %dx%d, with a halo of %d, take %.1f times the work",
            lcl_tile_count(tiling), tiling->tile_width, tiling->tile_height, tiling->halo, work);
    if (work > 2 * MOST_TILING_WORK)
        lcl_log(log, LOBECL_LOG_WARNING,
                "the memory allows only tiles so small that they take %.0f times the work; more "
                "memory, or a larger max-memory, is faster",
                work);
    if (tiling->halo < halo->ample)
        lcl_log(log, LOBECL_LOG_WARNING,
                "the memory allows tiles a halo of only %d of the %d pixels needed, so smooth "
                "areas may show faint seams; more memory, or a larger max-memory, avoids them",
                tiling->halo, halo->ample);
}

lobecl_status lcl_budget_choose(Executor *executor, const Task *task, Tiling *tiling,
                                double *usable_bytes)
{
    Budget budget;
    MemoryNeed need;
    TRY(measure_whole(executor, task, &budget, &need));
    *tiling = lcl_tiling_none(task->width, task->height);
    *usable_bytes = bytes_of(&budget);
    double excess = excess_of(executor, &budget, need);
    if (excess <= 1 || task->is_whole)
        return LOBECL_OK;

    const Halo halo = lcl_halo_of(&executor->graph);
    /* A short halo may leave seams, which the next device may have the memory to avoid. */
    const bool needs_ample_halo = !budget.is_users && budget.usable < budget.room &&
                                  executor->device->info.index != executor->backend->last_allowed;
    double pixels = (double)task->width * task->height;
    while (excess > 1) {
        pixels /= fmax(excess, 1.02);
        if (!lcl_tiling_choose(&halo, pixels, tiling))
            return refuse(&budget, halo.least);
        if (tiling->halo < halo.ample && needs_ample_halo)
            return refuse(&budget, halo.ample);
        TRY(excess_of_tiles(executor, task, tiling, &budget, &excess));
    }
    report_tiles(&executor->backend->log, tiling, &halo);
    return LOBECL_OK;
}

static lobecl_status release_workspaces(Executor *executor, unsigned workspaces)
{
    /* Memory comes free only once the commands that use it have ended. */
    if (workspace_bytes(executor, workspaces))
        TRY(lcl_queue_finish(&executor->queue));
    for (int i = 0; i < WORKSPACE_COUNT; i++)
        if (workspaces >> i & 1)
            lcl_arena_release(&executor->arenas[i], &executor->backend->cl);
    return LOBECL_OK;
}

lobecl_status lcl_budget_allocate(Executor *executor, const Task *task, double usable_bytes)
{
    /* The compiler's need of memory has then passed before the buffers are made. */
    TRY(build(executor, task));
    const MemoryPlan *plan = &executor->compiled->memory;
    const unsigned own = 1U << task->workspace;
    Arena *arena = &executor->arenas[task->workspace];
    if (arena->width != task->width || arena->height != task->height ||
        (double)lcl_arena_grown_bytes(arena, plan) > usable_bytes)
        TRY(release_workspaces(executor, own));
    if ((double)(lcl_arena_grown_bytes(arena, plan) + workspace_bytes(executor, ~own)) >
        usable_bytes)
        TRY(release_workspaces(executor, ~own));
    arena->width = task->width;
    arena->height = task->height;
    executor->wanted_bytes = plan->need.total + task->reserved_bytes;
    TRY(lcl_arena_grow(arena, &executor->queue, &executor->graph, plan));

    RunStats *stats = task->stats;
    stats->workspaces |= own;
    const uint64_t bytes = workspace_bytes(executor, stats->workspaces) + task->reserved_bytes;
    if (bytes > stats->info.peak_bytes)
        stats->info.peak_bytes = bytes;
    return LOBECL_OK;
}
