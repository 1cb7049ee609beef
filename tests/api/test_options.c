/* The table of options, against what the filters accept. */
#include "fixture.h"

#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define assert_refused(call, words) assert_fails(call, LOBECL_ERROR_ARGUMENT, words)

static bool lists(const char *filter, const lobecl_option_info *option)
{
    for (size_t i = 0; lobecl_option_at(filter, i); i++)
        if (strcmp(lobecl_option_at(filter, i)->key, option->key) == 0)
            return true;
    return false;
}

static void check_number(lobecl_filter *filter, const lobecl_option_info *option)
{
    const char *key = option->key;
    assert_null(option->choices);
    assert_ok(lobecl_filter_set_number(filter, key, option->minimum));
    assert_ok(lobecl_filter_set_number(filter, key, option->maximum));
    const double outside[] = {nextafter(option->minimum, -INFINITY),
                              nextafter(option->maximum, INFINITY), NAN, INFINITY};
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++) {
        char text[32];
        snprintf(text, sizeof text, "%.17g", outside[i]);
        assert_refused(lobecl_filter_set_number(filter, key, outside[i]), key);
        assert_refused(lobecl_filter_set(filter, key, text), text);
    }
    const bool is_whole = option->type == LOBECL_OPTION_INTEGER;
    assert_int_equal(lobecl_filter_set_number(filter, key, option->minimum + 0.5),
                     is_whole ? LOBECL_ERROR_ARGUMENT : LOBECL_OK);
    assert_refused(lobecl_filter_set(filter, key, "1px"), "'1px'");
    if (strcmp(option->default_value, "auto") != 0)
        assert_refused(lobecl_filter_set(filter, key, "auto"), "'auto'");
}

static void check_choice(lobecl_filter *filter, const lobecl_option_info *option)
{
    char choices[256];
    snprintf(choices, sizeof choices, "%s", option->choices);
    for (char *choice = strtok(choices, "|"); choice; choice = strtok(NULL, "|")) {
        assert_ok(lobecl_filter_set(filter, option->key, choice));
        choice[strlen(choice) - 1] = '?';
        assert_refused(lobecl_filter_set(filter, option->key, choice), option->choices);
    }
    /* Nor is the start of a choice enough. */
    snprintf(choices, sizeof choices, "%.*s", (int)strcspn(option->choices, "|") - 1,
             option->choices);
    assert_refused(lobecl_filter_set(filter, option->key, choices), option->choices);
    assert_refused(lobecl_filter_set(filter, option->key, option->choices), option->key);
    assert_refused(lobecl_filter_set_number(filter, option->key, 0), option->choices);
}

static void check_path(lobecl_filter *filter, const lobecl_option_info *option)
{
    assert_null(option->choices);
    assert_fails(lobecl_filter_set(filter, option->key, "no such file"), LOBECL_ERROR_FILE,
                 "no such file: ");
    assert_refused(lobecl_filter_set_number(filter, option->key, 0), "a file's name");
}

static void filters_take_just_what_the_table_says(void **state)
{
    const lobecl_option_info *option;
    for (size_t f = 0; lobecl_filter_at(f); f++) {
        const char *name = lobecl_filter_at(f)->name;
        lobecl_filter *filter = fixture_use(*state, name);
        assert_non_null(lobecl_option_at(name, 0));
        for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++) {
            const lobecl_status status =
                lobecl_filter_set(filter, option->key, option->default_value);
            if (!lists(name, option)) {
                assert_refused(status, "filter has no option");
                continue;
            }
            assert_ok(status);
            assert_refused(lobecl_filter_set(filter, option->key, ""), option->key);
            assert_refused(lobecl_filter_set(filter, option->key, NULL), option->key);
            if (option->type == LOBECL_OPTION_PATH)
                check_path(filter, option);
            else if (option->type == LOBECL_OPTION_CHOICE)
                check_choice(filter, option);
            else
                check_number(filter, option);
        }
    }
}

static void keys_are_distinct_and_explained(void **state)
{
    (void)state;
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++) {
        assert_true(strlen(option->help) > 0);
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_string_not_equal(lobecl_option_at(NULL, earlier)->key, option->key);
    }
}

static void the_default_filter_is_auto(void **state)
{
    const Fixture *fixture = *state;
    assert_string_equal(lobecl_filter_at(0)->name, "auto");
    assert_refused(lobecl_filter_set(fixture->filter, "radius", "2"), "the auto filter");
}

static void unknown_keys(void **state)
{
    lobecl_filter *filter = fixture_use(*state, "geometry");
    assert_refused(lobecl_filter_set(filter, "radios", "1"), "unknown option 'radios'");
    assert_refused(lobecl_filter_set_number(filter, NULL, 1), "unknown option");
    assert_refused(lobecl_filter_set(filter, "kappa", "1"), "the lobe filter has");
    assert_null(lobecl_option_at("blur", 0));
    assert_null(lobecl_option_at(NULL, SIZE_MAX));
    assert_null(lobecl_filter_at(SIZE_MAX));
}

static void numbers_ignore_the_locale(void **state)
{
    lobecl_filter *filter = fixture_use(*state, "geometry");
#ifdef LOCALES
    setenv("LOCPATH", LOCALES, 1);
#endif
    assert_non_null(setlocale(LC_NUMERIC, "de_DE"));
#ifdef LOCALES
    unsetenv("LOCPATH"); /* while it is set, glibc's newlocale leaks */
#endif
    assert_ok(lobecl_filter_set(filter, "texture", "0.5"));
    assert_refused(lobecl_filter_set(filter, "texture", "1.5"), "'1.5'");
    assert_refused(lobecl_filter_set(filter, "texture", "0,5"), "'0,5'");
    assert_refused(lobecl_filter_set_number(filter, "sigma-x", -0.5), "0.01 to 10000, not '-0.5'");
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(filters_take_just_what_the_table_says),
        cmocka_unit_test(keys_are_distinct_and_explained),
        FIXTURE_TEST(the_default_filter_is_auto),
        FIXTURE_TEST(unknown_keys),
        FIXTURE_TEST(numbers_ignore_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
