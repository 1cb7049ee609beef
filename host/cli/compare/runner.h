/* What makes a variant's pictures: a filter, an upsampler or Open Image Denoise. */
#ifndef LOBECL_CLI_RUNNER_H
#define LOBECL_CLI_RUNNER_H

#include "render.h"

/* Is released also after a failure. */
typedef struct Runner {
    const Comparison *comparison;
    const Preset *preset;
    lobecl_filter *filter; /* only one of these three is not NULL */
    lobecl_upsampler *upsampler;
    const OidnMode *oidn;
} Runner;

/* The preset must outlive it. */
bool runner_create(const Comparison *comparison, const Preset *preset, Runner *runner);
void runner_release(Runner *runner);

/* Its options, then the parameters of its weight; NULL past the last. */
const lobecl_option_info *runner_option_at(const Runner *runner, size_t index);
/* The value that the preset gives one of those, or else its default. */
const char *runner_value(const Runner *runner, const lobecl_option_info *option);

/* The result goes to the RGB `pixels`, which have the size of the large frame. Open Image Denoise
 * does not upsample, so it fills only as many as the noisy frame has. */
bool runner_bind(const Runner *runner, const Render *render, float *pixels);

typedef enum Outcome {
    RUN_DONE,
    RUN_LACKS_PASS, /* lobecl_last_error says which */
    RUN_FAILED      /* an error was printed, which begins with `name` */
} Outcome;

/* Unless `number` is STILL, a filter draws on the remembered frames around that one. */
Outcome runner_run(const Runner *runner, const char *name, int number, double *device_ms);
Outcome runner_remember(const Runner *runner, const char *name, int number);

#endif
