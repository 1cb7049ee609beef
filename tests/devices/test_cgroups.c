/* A container's limit on memory. The argument is a folder laid out like /sys/fs/cgroup, which also
 * holds files like /proc/self/cgroup. */
#include "base/memory_limits.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

static double limit_for(const char *mount, const char *membership)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", mount, membership);
    return lcl_cgroup_memory_limit(path, mount);
}

static void the_least_limit_among_the_parents_holds(void **mount)
{
    assert_true(limit_for(*mount, "version2") == 0x1p31);
    assert_true(limit_for(*mount, "version1") == 0x1p30);
}

static void there_may_be_no_limit(void **mount)
{
    assert_true(isinf(limit_for(*mount, "unlimited")));
    assert_true(isinf(limit_for(*mount, "missing")));
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_least_limit_among_the_parents_holds, words[1]),
        cmocka_unit_test_prestate(there_may_be_no_limit, words[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
