#include "base/memory_limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 4096 };

/* The numbers that begin a file. Those that it lacks are left as they are. */
static void read_numbers(const char *path, double *numbers, int count)
{
    char line[256];
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    for (int i = 0; next && i < count; i++) {
        const char *start = next;
        const unsigned long long number = strtoull(start, &next, 10);
        if (next != start)
            numbers[i] = (double)number;
    }
}

/* Cuts `group` down to the root. */
static double least_limit(const char *mount, const char *controller, char *group, const char *name)
{
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_BYTES];
        double limit = INFINITY;
        if (snprintf(path, sizeof path, "%s%s%s/%s", mount, controller, group, name) < PATH_BYTES)
            read_numbers(path, &limit, 1);
        least = fmin(least, limit);
    }
    return least;
}

double lcl_cgroup_memory_limit(const char *membership, const char *mount)
{
    static const char VERSION_2[] = "0::", VERSION_1[] = ":memory:";
    double least = INFINITY;
    char line[PATH_BYTES];
    FILE *file = fopen(membership, "r");
    while (file && fgets(line, sizeof line, file)) {
        char *controller = strstr(line, VERSION_1);
        if (controller)
            least = fmin(least, least_limit(mount, "/memory", controller + strlen(VERSION_1),
                                            "memory.limit_in_bytes"));
        else if (strncmp(line, VERSION_2, strlen(VERSION_2)) == 0)
            least = fmin(least, least_limit(mount, "", line + strlen(VERSION_2), "memory.max"));
    }
    if (file)
        fclose(file);
    return least;
}

#ifdef __linux__

#include <sys/resource.h>
#include <unistd.h>

static double limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY ? INFINITY
                                                                          : (double)limit.rlim_cur;
}

double lcl_memory_room(void)
{
    enum { MAPPED, RESIDENT, DATA = 5, FIELDS };
    double pages[FIELDS] = {0};
    read_numbers("/proc/self/statm", pages, FIELDS);
    const double page = (double)sysconf(_SC_PAGESIZE);
    const double container = lcl_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return fmin(fmin(limit_of(RLIMIT_AS) - pages[MAPPED] * page,
                     limit_of(RLIMIT_DATA) - pages[DATA] * page),
                container - pages[RESIDENT] * page);
}

#else

double lcl_memory_room(void)
{
    return INFINITY;
}

#endif
