/* The values of a filter's options. options.def lists them. */
#ifndef LOBECL_SPEC_OPTIONS_H
#define LOBECL_SPEC_OPTIONS_H

#include "base/schedules.h"
#include "spec/filters.h"
#include "spec/weight_file.h"

#include <math.h>
#include <stdbool.h>

typedef enum Option {
#define NUMBER(id, ...) OPTION_##id,
#define INTEGER NUMBER
#define CHOICE NUMBER
#define PATH NUMBER
#define SIZE NUMBER
#include "spec/options.def"
#undef NUMBER
#undef INTEGER
#undef CHOICE
#undef PATH
#undef SIZE
    OPTION_COUNT
} Option;

enum { QUALITY_FAST, QUALITY_BALANCED, QUALITY_HIGH };
enum { WINDOW_SPARSE, WINDOW_DENSE };
enum { LOBE_SG, LOBE_ASG };
enum { SMOOTHER_NONE };
enum { SPLIT_AUTO, SPLIT_OFF };
enum { FIREFLIES_OFF, FIREFLIES_REPLACE, FIREFLIES_SPREAD };
enum { ALPHA_AUTO, ALPHA_KEEP, ALPHA_FILTER };
enum { LAYER_WEIGHTS_OWN, LAYER_WEIGHTS_SHARED };
enum { FADE_ON, FADE_OFF };
enum { WRAP_OFF, WRAP_X, WRAP_XY };
enum { DENOISE_AUTO, DENOISE_OFF };
enum { LOBE_TERM_AUTO, LOBE_TERM_OFF };

enum { MAX_ITERATIONS = 100 };

typedef struct Settings {
    FilterKind filter;
    double values[OPTION_COUNT]; /* NaN for "auto"; a choice's index; 1 for a path */
    WeightFile *weight_file;     /* with the values of its parameters; copies share it */
} Settings;

bool lcl_filter_takes(FilterKind filter, Option option);

Settings lcl_settings_default(FilterKind filter);
lobecl_status lcl_settings_set(Settings *settings, const char *key, const char *text);
lobecl_status lcl_settings_set_number(Settings *settings, const char *key, double value);
void lcl_settings_release(Settings *settings);
/* Refuses an option that the chosen smoother ignores. */
lobecl_status lcl_settings_check(const Settings *settings);
/* The parameters of its weight file; NULL past the last. */
const lobecl_option_info *lcl_parameter_at(const Settings *settings, size_t index);

static inline bool lcl_is_set(const Settings *settings, Option option)
{
    return !isnan(settings->values[option]);
}

static inline int lcl_choice(const Settings *settings, Option option)
{
    return (int)settings->values[option];
}

/* The filter that the "smoother" option names, which must not be "none". */
static inline FilterKind lcl_smoother_of(const Settings *settings)
{
    return FILTER_GAUSSIAN + lcl_choice(settings, OPTION_SMOOTHER) - 1;
}

#endif
