#include "base/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t drivers = PTHREAD_MUTEX_INITIALIZER;

void lcl_drivers_lock(void)
{
    pthread_mutex_lock(&drivers);
}

void lcl_drivers_unlock(void)
{
    pthread_mutex_unlock(&drivers);
}

/* Without the lock, which a fork may have copied while another thread held it. */
bool lcl_drivers_claim(void)
{
    static atomic_long owner;
    const long self = getpid();
    long found = 0;
    return atomic_compare_exchange_strong(&owner, &found, self) || found == self;
}

uint64_t lcl_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
