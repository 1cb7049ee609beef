/* cmocka, with assertions on numbers, seeded randomness, and memory that lasts for one test. */
#ifndef LOBECL_TESTS_CHECK_TESTING_H
#define LOBECL_TESTS_CHECK_TESTING_H

#include "base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

#include <cmocka.h>

#define PI 3.14159265358979323846

/* Failures print the seed and the latest description. */
void describe(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
#define FAIL_TEST(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

/* NaN fails all of these. */
void check_range(const char *file, int line, const char *what, double value, double least,
                 double most);
#define assert_between(value, least, most)                                                         \
    check_range(__FILE__, __LINE__, #value, value, least, most)
#define assert_at_most(value, most) assert_between(value, -INFINITY, most)
#define assert_at_least(value, least) assert_between(value, least, INFINITY)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
#define assert_that(condition) ((condition) ? (void)0 : FAIL_TEST("not so: %s", #condition))
#define assert_ok(call) ((call) == LOBECL_OK ? (void)0 : FAIL_TEST("%s", lobecl_last_error()))

/* Every test starts from the seed in LOBECL_SEED, or 1. */
double random_between(double least, double most);
double random_gaussian(void);

/* Zeroed, and freed when the test ends. */
void *test_memory(size_t bytes);
/* Has `release` called when the test ends, latest first. */
void release_later(void (*release)(void *), void *resource);
/* Does that now, for tests that loop over many frames. */
void release_everything(void);

int begin_test(void **state);
int end_test(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, begin_test, end_test)

#endif
