#include "oidn/threads.h"

#include <windows.h>

void monitor_destroy(Monitor *monitor)
{
    (void)monitor;
}

void monitor_lock(Monitor *monitor)
{
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void monitor_unlock(Monitor *monitor)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->lock,
                              INFINITE, 0);
}

void monitor_wake(Monitor *monitor)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

static DWORD WINAPI run(void *data)
{
    const Thread *thread = data;
    thread->function(thread->subject);
    return 0;
}

bool thread_start(Thread *thread)
{
    thread->handle = CreateThread(NULL, 0, run, thread, 0, NULL);
    return thread->handle != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}
