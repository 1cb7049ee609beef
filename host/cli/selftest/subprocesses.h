/* Each check runs in a process of its own. So a driver that crashes fails only that check, and one
 * that compiles a kernel at a time keeps several cores busy. */
#ifndef LOBECL_CLI_SELFTEST_SUBPROCESSES_H
#define LOBECL_CLI_SELFTEST_SUBPROCESSES_H

#include <lobecl/lobecl.h>
#include <stdbool.h>

/* The variable that tells a check the name of its device, whose number might mean another there. */
#define EXPECTED_DEVICE "LOBECL_SELFTEST_DEVICE"

/* Prints a line for each check, and gives the count of those that failed. */
int run_checks_in_subprocesses(const lobecl_device_info *device, char **environment,
                               bool is_verbose);

#endif
