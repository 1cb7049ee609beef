/* Denoises a grey wall. Prints the headers' version, the library's, and the share of error left. */
#include <lobecl/lobecl.h>
#include <stdio.h>
#include <stdlib.h>

#if LOBECL_VERSION_MAJOR == 0 && LOBECL_VERSION_MINOR < 1
#error "the preprocessor cannot see lobecl's version"
#endif

enum { SIDE = 48, COUNT = SIDE * SIDE * 3 };
static float noisy[COUNT], clean[COUNT];

static double squared_error(const float *image)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += (image[i] - 0.5) * (image[i] - 0.5);
    return sum;
}

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        noisy[i] = (float)rand() / (float)RAND_MAX;
    const lobecl_layout rgb = lobecl_packed_layout(SIDE, SIDE, 3);
    lobecl_context *context = NULL;
    lobecl_filter *filter = NULL;
    const int failed = lobecl_context_create("auto", NULL, NULL, &context) ||
                       lobecl_filter_create(context, "geometry", &filter) ||
                       lobecl_filter_input(filter, "color", noisy, &rgb) ||
                       lobecl_filter_output(filter, "color", clean, &rgb) ||
                       lobecl_filter_run(filter);
    if (failed)
        fprintf(stderr, "%s\n", lobecl_last_error());
    else
        printf("%d.%d.%d %s %f\n", LOBECL_VERSION_MAJOR, LOBECL_VERSION_MINOR, LOBECL_VERSION_PATCH,
               lobecl_version(), squared_error(clean) / squared_error(noisy));
    lobecl_filter_destroy(filter);
    lobecl_context_destroy(context);
    return failed;
}
