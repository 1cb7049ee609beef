/* test_kernels [GROUP [PATTERN]] runs every group, or one, or its tests whose names match; --list
 * names the groups. It reads no files but those it writes, so it can be copied to a machine with
 * another device. */
#include "check/denoise.h"
#include "groups.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(void);
} GROUPS[] = {{"analysis", test_analysis},
              {"subjects", test_subjects},
              {"variance", test_variance},
              {"alpha", test_alpha},
              {"wrong_guides", test_wrong_guides},
              {"formulas", test_formulas},
              {"twins", test_twins},
              {"cases", test_cases},
              {"contents", test_contents},
              {"laws", test_laws},
              {"options", test_options},
              {"layouts", test_layouts},
              {"schedules", test_schedules},
              {"small", test_small},
              {"network", test_network},
              {"network_schedules", test_network_schedules},
              {"small_network", test_small_network},
              {"subframes", test_subframes},
              {"small_subframes", test_small_subframes},
              {"upsampling", test_upsampling},
              {"small_upsampling", test_small_upsampling},
              {"variants", test_variants},
              {"variant_schedules", test_variant_schedules},
              {"small_variants", test_small_variants},
              {"light_layers", test_light_layers},
              {"charts", test_charts},
              {"wrap", test_wrap},
              {"tiles", test_tiles},
              {"graphs", test_graphs},
              {"implementations", test_implementations},
              {"units", test_units},
              {"temporal", test_temporal},
              {"merging", test_merging},
              {"small_merging", test_small_merging},
              {"svgf", test_svgf},
              {"models", test_models}};

#ifdef __SANITIZE_ADDRESS__
/* PoCL and its compiler keep memory until exit whenever they build a program. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}
#endif

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    if (argc > 1 && strcmp(argv[1], "--list") == 0) {
        for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
            puts(GROUPS[i].name);
        return 0;
    }
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    int failures = 0;
    bool has_run = false;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        if (argc > 1 && strcmp(argv[1], GROUPS[i].name) != 0)
            continue;
        failures += GROUPS[i].run();
        has_run = true;
    }
    close_shared_context();
    if (!has_run)
        fprintf(stderr, "no group of tests is named '%s'\n", argv[1]);
    return failures || !has_run;
}
