/* The example of docs/inputs.md does what the page says. */
#include "fixture.h"

#include <inputs_example.c> /* NOLINT(bugprone-suspicious-include): it has no header */

enum { COLUMNS = 48, ROWS = 40, SAMPLES = 4 };

/* A wall that is twice as bright in its lower half. */
static float light_at(int row_from_bottom)
{
    return row_from_bottom < ROWS / 2 ? 0.5F : 0.25F;
}

static double error_of(const Pixel *film)
{
    double sum = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++)
        sum += fabsf(film[i].color[0] - light_at(i / COLUMNS));
    return sum;
}

static void a_film_is_denoised_in_place(void **state)
{
    (void)state;
    static Pixel film[COLUMNS * ROWS];
    uint32_t seed = 1;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const int x = i % COLUMNS - COLUMNS / 2, y = i / COLUMNS - ROWS / 2;
        const float mean = light_at(i / COLUMNS);
        film[i] = (Pixel){.albedo = {mean, mean, mean},
                          .normal = {0, 0, 1},
                          .position = {(float)x, (float)y, -60},
                          .ggx_alpha = 0.09F};
        for (int sample = 0; sample < 3 * SAMPLES; sample++) {
            seed = seed * 1664525 + 1013904223;
            const float light = 2 * mean * (float)seed / 0x1p32F;
            film[i].color[sample % 3] += light / SAMPLES;
            film[i].squares[sample % 3] += light * light / SAMPLES;
        }
    }
    const double before = error_of(film);
    lobecl_context *context;
    lobecl_filter *filter;
    assert_int_equal(lobecl_context_create(NULL, NULL, NULL, &context), LOBECL_OK);
    assert_int_equal(lobecl_filter_create(context, "lobe", &filter), LOBECL_OK);
    assert_int_equal(denoise_film(filter, film, COLUMNS, ROWS, SAMPLES), 0);
    lobecl_filter_destroy(filter);
    lobecl_context_destroy(context);
    assert_true(error_of(film) < before / 3);

    /* A uniform sample from 0 to 1 has a variance of 1/12. */
    double variance = 0;
    for (int i = 0; i < COLUMNS * ROWS / 2; i++)
        variance += film[i].variance[0] / (COLUMNS * ROWS / 2.0);
    assert_float_equal(variance * 12 * SAMPLES, 1, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_film_is_denoised_in_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
