#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const GUIDE_ROLES[] = {
    "albedo",  "normal",         "depth",           "position", "roughness",       "variance",
    "diffuse", "diffuse-albedo", "specular-albedo", "emission", "followed-normal", NULL};

static void keep_warning(void *user, int32_t level, const char *message)
{
    Fixture *fixture = user;
    const size_t used = strlen(fixture->warnings);
    if (level == LOBECL_LOG_WARNING)
        snprintf(fixture->warnings + used, sizeof fixture->warnings - used, "%s\n", message);
}

int fixture_set_up(void **state)
{
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    if (!fixture)
        return -1;
    assert_ok(lobecl_context_create(NULL, keep_warning, fixture, &fixture->context));
    fixture_use(fixture, NULL);
    return 0;
}

int fixture_tear_down(void **state)
{
    Fixture *fixture = *state;
    lobecl_filter_destroy(fixture->filter);
    lobecl_context_destroy(fixture->context);
    free(fixture);
    return 0;
}

lobecl_filter *fixture_use(Fixture *fixture, const char *name)
{
    lobecl_filter_destroy(fixture->filter);
    assert_ok(lobecl_filter_create(fixture->context, name, &fixture->filter));
    return fixture->filter;
}

int count_warnings(const Fixture *fixture, const char *words)
{
    int count = 0;
    for (const char *at = strstr(fixture->warnings, words); at; at = strstr(at + 1, words))
        count++;
    return count;
}

void bind_color(lobecl_filter *filter, const void *input, void *output, lobecl_layout layout)
{
    assert_ok(lobecl_filter_input(filter, "color", input, &layout));
    assert_ok(lobecl_filter_output(filter, "color", output, &layout));
}

void check_status(lobecl_status status, lobecl_status expected, const char *words, const char *file,
                  int line)
{
    if (status != expected || !strstr(lobecl_last_error(), words))
        fail_msg("%s:%d: expected status %d with '%s', not %d with '%s'", file, line, expected,
                 words, status, lobecl_last_error());
}
