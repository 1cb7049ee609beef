/* One device's way through the frames that it takes. */
#include "sequence.h"

#include "filtering.h"
#include "frames.h"

typedef struct Errand {
    int number;
    Target *target;
} Errand;

typedef struct Walk {
    Lane *lane;
    GArray *errands; /* of the frames taken last, with their neighbours */
    guint errands_sent;
    guint next;              /* of the targets */
    GQueue reading, waiting; /* parcels; the second wait for their later neighbours */
    int latest;              /* the number that was remembered last */
} Walk;

/* One frame may merely be too large for it. */
static bool is_lost(const Lane *lane)
{
    return lane->failures >= 3;
}

lobecl_filter *lane_filter(Lane *lane, const char *view)
{
    const char *key = lane->sequence->radius ? view : "";
    lobecl_filter *filter = g_hash_table_lookup(lane->filters, key);
    if (filter)
        return filter;
    if (!filtering_filter(lane->sequence->arguments, lane->context, &filter)) {
        lobecl_filter_destroy(filter);
        return NULL;
    }
    g_hash_table_insert(lane->filters, g_strdup(key), filter);
    return filter;
}

static void add_neighbours(const Walk *walk, int first, int last)
{
    const char *pattern = operand(walk->lane->sequence->arguments, 0);
    for (int number = first; number <= last; number++)
        if (frame_exists(pattern, number))
            g_array_append_val(walk->errands, ((Errand){number, NULL}));
}

/* The next share of those that are open, that no lane holds, and that this one has not tried. */
static GPtrArray *take_targets(Walk *walk)
{
    Sequence *sequence = walk->lane->sequence;
    GPtrArray *taken = g_ptr_array_new();
    g_mutex_lock(&sequence->lock);
    for (; walk->next < sequence->targets->len && taken->len < sequence->share; walk->next++) {
        Target *target = &g_array_index(sequence->targets, Target, walk->next);
        if (target->outcome == OUTCOME_OPEN && g_hash_table_add(walk->lane->tried, target)) {
            target->outcome = OUTCOME_TAKEN;
            g_ptr_array_add(taken, target);
        }
    }
    g_mutex_unlock(&sequence->lock);
    return taken;
}

/* Neighbours outside the range count too, so any part of it gives the same frames. */
static bool take_frames(Walk *walk)
{
    const Sequence *sequence = walk->lane->sequence;
    GPtrArray *taken = take_targets(walk);
    g_array_set_size(walk->errands, walk->errands_sent = 0);
    for (guint i = 0, covered = 0; i < taken->len; i++) {
        Target *target = taken->pdata[i];
        const int number = target->number;
        const int next = i + 1 < taken->len ? ((Target *)taken->pdata[i + 1])->number : G_MAXINT;
        const int last = MIN(number + sequence->radius, next - 1);
        add_neighbours(walk, MAX(number - sequence->radius, (int)covered), number - 1);
        g_array_append_val(walk->errands, ((Errand){number, target}));
        add_neighbours(walk, number + 1, last);
        covered = (guint)last + 1;
    }
    g_ptr_array_unref(taken);
    return walk->errands->len > 0;
}

static void read_ahead(Walk *walk)
{
    Sequence *sequence = walk->lane->sequence;
    while (!is_lost(walk->lane) && walk->reading.length <= sequence->helper_count &&
           (walk->errands_sent < walk->errands->len || take_frames(walk))) {
        const Errand errand = g_array_index(walk->errands, Errand, walk->errands_sent++);
        g_queue_push_tail(&walk->reading, parcel_send(sequence, errand.number, errand.target));
    }
}

static lobecl_status run_alone(lobecl_filter *filter, int32_t number)
{
    (void)number;
    return lobecl_filter_run(filter);
}

/* For each of its views. A frame that the device fails on stays open, for another. */
static Outcome call_filter(Lane *lane, const Parcel *parcel,
                           lobecl_status (*call)(lobecl_filter *, int32_t))
{
    if (!parcel->is_sound || is_lost(lane))
        return parcel->is_sound ? OUTCOME_OPEN : OUTCOME_FAILED;
    const double start = stage_begin(parcel);
    lobecl_status status = LOBECL_OK;
    bool done = true;
    for (size_t view = 0; done && view < shot_view_count(parcel->shot); view++) {
        lobecl_filter *filter = lane_filter(lane, shot_view_name(parcel->shot, view));
        done = filter && shot_bind(parcel->shot, view, filter);
        status = done ? call(filter, parcel->number) : LOBECL_OK;
        done = done && status != LOBECL_ERROR_DEVICE && succeeded(status);
    }
    lane->failures = status == LOBECL_ERROR_DEVICE ? lane->failures + 1 : 0;
    if (lane->failures)
        console_warning("%s", lobecl_last_error());
    stage_end(lane->sequence, STAGE_FILTER, start);
    return done ? OUTCOME_DONE : lane->failures ? OUTCOME_OPEN : OUTCOME_FAILED;
}

static void finish_waiting(Walk *walk, int last)
{
    Lane *lane = walk->lane;
    while (walk->waiting.head && ((Parcel *)walk->waiting.head->data)->number <= last) {
        Parcel *parcel = g_queue_pop_head(&walk->waiting);
        const Outcome outcome =
            call_filter(lane, parcel, lane->sequence->radius ? lobecl_filter_run_frame : run_alone);
        if (outcome == OUTCOME_DONE)
            parcel_deliver(parcel);
        else
            parcel_settle(parcel, outcome);
    }
}

static void receive(Walk *walk, Parcel *parcel)
{
    Lane *lane = walk->lane;
    const int radius = lane->sequence->radius, number = parcel->number;
    finish_waiting(walk, number > walk->latest ? number - radius - 1 : G_MAXINT);
    walk->latest = number;
    parcel_await(parcel);
    const Outcome outcome =
        radius ? call_filter(lane, parcel, lobecl_filter_remember) : OUTCOME_DONE;
    if (outcome != OUTCOME_DONE || !parcel->target)
        parcel_settle(parcel, outcome);
    else
        g_queue_push_tail(&walk->waiting, parcel);
    finish_waiting(walk, number - radius);
}

void *lane_run(void *lane)
{
    Walk walk = {.lane = lane, .errands = g_array_new(false, false, sizeof(Errand)), .latest = -1};
    for (read_ahead(&walk); walk.reading.head; read_ahead(&walk))
        receive(&walk, g_queue_pop_head(&walk.reading));
    finish_waiting(&walk, G_MAXINT);
    g_array_unref(walk.errands);
    return walk.latest < 0 ? NULL : lane;
}
