/* Each check runs in a process of its own. So a driver that crashes fails only that check, and one
 * that compiles a kernel at a time keeps several cores busy. */
#ifndef LOBECL_CLI_SELFTEST_SUBPROCESSES_H
#define LOBECL_CLI_SELFTEST_SUBPROCESSES_H

#include <stdbool.h>
#include <stdint.h>

/* Prints a line for each check, and gives the count of those that failed. */
int run_checks_in_subprocesses(uint32_t device, bool is_verbose);

#endif
