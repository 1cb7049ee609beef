/* Each check runs in a process of its own. So a driver that crashes fails only that check, and one
 * that compiles a kernel at a time keeps several cores busy. */
#ifndef LOBECL_CLI_SELFTEST_CHILDREN_H
#define LOBECL_CLI_SELFTEST_CHILDREN_H

#include <stdbool.h>
#include <stdint.h>

/* Prints a line for each check, and gives the count of those that failed. */
int children_run_checks(uint32_t device, bool is_verbose);

#endif
