/* What the tests of lobecl.h share: a context that keeps its warnings, and a filter. */
#ifndef LOBECL_TESTS_FIXTURE_H
#define LOBECL_TESTS_FIXTURE_H

#include <lobecl/lobecl.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct Fixture {
    lobecl_context *context;
    lobecl_filter *filter; /* the default one, until fixture_use */
    char warnings[8192];
} Fixture;

/* Every input role but "color"; NULL ends the list. */
extern const char *const GUIDE_ROLES[];

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

/* Replaces the filter with a new one. */
lobecl_filter *fixture_use(Fixture *fixture, const char *name);
int count_warnings(const Fixture *fixture, const char *words);

void bind_color(lobecl_filter *filter, const void *input, void *output, lobecl_layout layout);

/* The status must be as expected, and a failure's message must hold the words. */
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_ok(call) assert_fails(call, LOBECL_OK, "")
void check_status(lobecl_status status, lobecl_status expected, const char *words, const char *file,
                  int line);

#endif
