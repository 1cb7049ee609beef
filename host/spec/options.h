/* The values of a filter's options. options.def lists them. */
#ifndef LOBECL_SPEC_OPTIONS_H
#define LOBECL_SPEC_OPTIONS_H

#include "spec/filters.h"

#include <math.h>
#include <stdbool.h>

typedef enum Option {
#define NUMBER(id, ...) OPTION_##id,
#define INTEGER NUMBER
#define CHOICE NUMBER
#define PATH NUMBER
#include "spec/options.def"
#undef NUMBER
#undef INTEGER
#undef CHOICE
#undef PATH
    OPTION_COUNT
} Option;

enum { QUALITY_FAST, QUALITY_BALANCED, QUALITY_HIGH };
enum { WINDOW_SPARSE, WINDOW_DENSE };
enum { LOBE_SG, LOBE_ASG };
enum { SPLIT_AUTO, SPLIT_OFF };
enum { FIREFLIES_OFF, FIREFLIES_REPLACE, FIREFLIES_SPREAD };
enum { DENOISE_AUTO, DENOISE_OFF };
enum { SCHEDULE_AUTO, SCHEDULE_LANES, SCHEDULE_TILED, SCHEDULE_DIRECT };

typedef struct Settings {
    FilterKind filter;
    double values[OPTION_COUNT]; /* NaN for "auto"; a choice's index; 1 for a path */
} Settings;

Settings lcl_settings_default(FilterKind filter);
lobecl_status lcl_settings_set(Settings *settings, const char *key, const char *text);
lobecl_status lcl_settings_set_number(Settings *settings, const char *key, double value);

static inline bool lcl_is_set(const Settings *settings, Option option)
{
    return !isnan(settings->values[option]);
}

static inline int lcl_choice(const Settings *settings, Option option)
{
    return (int)settings->values[option];
}

#endif
