/* Each runs one file's tests, and gives the number that failed. */
#ifndef LOBECL_TESTS_KERNELS_GROUPS_H
#define LOBECL_TESTS_KERNELS_GROUPS_H

int test_analysis(void);
int test_subjects(void);
int test_alpha(void);
int test_wrong_guides(void);
int test_variance(void);
int test_formulas(void);
int test_twins(void);
int test_schedules(void);
int test_network(void);
int test_network_schedules(void);
int test_variants(void);
int test_variant_schedules(void);
int test_small_variants(void);
int test_light_layers(void);
int test_charts(void);
int test_wrap(void);
int test_tiles(void);
int test_graphs(void);
int test_implementations(void);
int test_units(void);
int test_temporal(void);
int test_merging(void);
int test_small_merging(void);
int test_svgf(void);
int test_models(void);
int test_cases(void);
int test_contents(void);
int test_laws(void);
int test_options(void);
int test_layouts(void);
int test_subframes(void);
int test_small_subframes(void);
int test_upsampling(void);
int test_small_upsampling(void);
int test_small(void);
int test_small_network(void);

#endif
