/* Locks and threads, which macOS and MinGW lack in C11's form. */
#ifndef LOBECL_OIDN_THREADS_H
#define LOBECL_OIDN_THREADS_H

#include <stdbool.h>

/* A monitor is a lock that is not recursive, with a condition variable. */
// clang-format off
#ifdef _WIN32
typedef struct Monitor { void *lock, *changed; } Monitor;
typedef void *ThreadHandle;
#define MONITOR_INITIALIZER {0}
#else
#include <pthread.h>
typedef struct Monitor { pthread_mutex_t lock; pthread_cond_t changed; } Monitor;
typedef pthread_t ThreadHandle;
#define MONITOR_INITIALIZER {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}
#endif
// clang-format on

void monitor_destroy(Monitor *monitor);
void monitor_lock(Monitor *monitor);
void monitor_unlock(Monitor *monitor);
/* Gives up the lock until monitor_wake is called. It may return sooner. */
void monitor_wait(Monitor *monitor);
void monitor_wake(Monitor *monitor);

typedef struct Thread {
    void (*function)(void *subject);
    void *subject;
    ThreadHandle handle;
} Thread;

/* The struct must stay in place until the thread is joined. */
bool thread_start(Thread *thread);
void thread_join(Thread *thread);

#endif
