#include "base/process.h"

#include <windows.h>

static SRWLOCK drivers = SRWLOCK_INIT;

void lcl_drivers_lock(void)
{
    AcquireSRWLockExclusive(&drivers);
}

void lcl_drivers_unlock(void)
{
    ReleaseSRWLockExclusive(&drivers);
}

/* Windows has no fork. */
bool lcl_drivers_claim(void)
{
    return true;
}

uint64_t lcl_clock_ns(void)
{
    LARGE_INTEGER ticks, ticks_per_s;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_s);
    return (uint64_t)((double)ticks.QuadPart * 1e9 / (double)ticks_per_s.QuadPart);
}
