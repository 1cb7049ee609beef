#include "oidn/threads.h"

/* Drivers compile on the calling thread, and macOS's threads would have only 512 KiB. */
enum { STACK_BYTES = 8 << 20 };

void monitor_destroy(Monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void monitor_lock(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void monitor_unlock(Monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void monitor_wake(Monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

static void *run(void *data)
{
    const Thread *thread = data;
    thread->function(thread->subject);
    return NULL;
}

bool thread_start(Thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool is_started = pthread_create(&thread->handle, &attributes, run, thread) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->handle, NULL);
}
