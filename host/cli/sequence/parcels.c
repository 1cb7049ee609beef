/* Reading and writing frames on threads of their own. */
#include "sequence.h"

#include "report.h"

double stage_begin(const Parcel *parcel)
{
    const Sequence *sequence = parcel->sequence;
    const bool is_first = parcel->target == &g_array_index(sequence->targets, Target, 0);
    console_set_frame(parcel->number, !parcel->target ? FRAME_NEIGHBOUR
                                      : is_first      ? FRAME_FIRST
                                                      : FRAME_LATER);
    return now_ms();
}

void stage_end(Sequence *sequence, Stage stage, double start_ms)
{
    console_set_frame(-1, FRAME_FIRST);
    g_mutex_lock(&sequence->lock);
    sequence->busy_ms[stage] += now_ms() - start_ms;
    g_mutex_unlock(&sequence->lock);
}

static void read_parcel(void *item, void *user)
{
    Parcel *parcel = item;
    Sequence *sequence = user;
    const double start = stage_begin(parcel);
    const bool is_sound =
        shot_read(sequence->arguments, parcel->number, console_log, &parcel->shot);
    stage_end(sequence, STAGE_READ, start);
    g_mutex_lock(&sequence->lock);
    parcel->is_sound = is_sound;
    parcel->is_read = true;
    g_cond_broadcast(&sequence->changed);
    g_mutex_unlock(&sequence->lock);
}

static void write_parcel(void *item, void *user)
{
    Parcel *parcel = item;
    Sequence *sequence = user;
    const double start = stage_begin(parcel);
    parcel_settle(parcel, shot_write(parcel->shot) ? OUTCOME_DONE : OUTCOME_FAILED);
    stage_end(sequence, STAGE_WRITE, start);
    g_mutex_lock(&sequence->lock);
    sequence->unwritten--;
    g_cond_broadcast(&sequence->changed);
    g_mutex_unlock(&sequence->lock);
}

void parcels_begin(Sequence *sequence)
{
    const int count = (int)sequence->helper_count;
    sequence->readers = g_thread_pool_new(read_parcel, sequence, count, true, NULL);
    sequence->writers = g_thread_pool_new(write_parcel, sequence, count, true, NULL);
}

void parcels_end(Sequence *sequence)
{
    g_thread_pool_free(sequence->readers, false, true);
    g_thread_pool_free(sequence->writers, false, true);
}

Parcel *parcel_send(Sequence *sequence, int number, Target *target)
{
    Parcel *parcel = g_new(Parcel, 1);
    *parcel = (Parcel){.sequence = sequence, .number = number, .target = target};
    g_thread_pool_push(sequence->readers, parcel, NULL);
    return parcel;
}

void parcel_await(Parcel *parcel)
{
    Sequence *sequence = parcel->sequence;
    g_mutex_lock(&sequence->lock);
    while (!parcel->is_read)
        g_cond_wait(&sequence->changed, &sequence->lock);
    g_mutex_unlock(&sequence->lock);
}

/* Waits while the writers have their hands full, so that memory stays bounded. */
void parcel_deliver(Parcel *parcel)
{
    Sequence *sequence = parcel->sequence;
    g_mutex_lock(&sequence->lock);
    while (sequence->unwritten > sequence->helper_count)
        g_cond_wait(&sequence->changed, &sequence->lock);
    sequence->unwritten++;
    g_mutex_unlock(&sequence->lock);
    g_thread_pool_push(sequence->writers, parcel, NULL);
}

void parcel_settle(Parcel *parcel, Outcome outcome)
{
    Sequence *sequence = parcel->sequence;
    shot_free(parcel->shot);
    g_mutex_lock(&sequence->lock);
    if (parcel->target && outcome != OUTCOME_OPEN) {
        parcel->target->outcome = outcome;
        if (++sequence->settled < sequence->targets->len)
            console_progress(sequence->settled, sequence->targets->len, "frame %d is done",
                             parcel->number);
    }
    g_mutex_unlock(&sequence->lock);
    g_free(parcel);
}
