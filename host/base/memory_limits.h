/* Limits on the process's memory, of which OpenCL's drivers may know nothing. */
#ifndef LOBECL_BASE_MEMORY_LIMITS_H
#define LOBECL_BASE_MEMORY_LIMITS_H

/* The bytes that the process may still take under ulimit -v, ulimit -d and its container's limit.
 * Infinite where there is no limit, and on systems other than Linux. */
double lcl_memory_room(void);

/* The least limit, in bytes, of the control groups that the file at `membership` names and of
 * their parents. `mount` is the folder that holds the groups. */
double lcl_cgroup_memory_limit(const char *membership, const char *mount);

#endif
