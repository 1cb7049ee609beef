/* A filter and its options, as compare --sweep saves them. */
#ifndef LOBECL_JOB_PRESET_H
#define LOBECL_JOB_PRESET_H

#include <cjson/cJSON.h>
#include <lobecl/lobecl.h>

/* All zero stands for none. */
typedef struct Preset {
    char *filter;
    cJSON *options; /* text by key */
} Preset;

/* The preset starts zeroed, and is released also after a failure. */
lobecl_status lcl_preset_read(const char *path, Preset *preset);
void lcl_preset_release(Preset *preset);

/* Replaces any value that the key has. An underscore in the key stands for a hyphen. */
void lcl_options_set(cJSON *options, const char *key, const char *value);
/* The option of a filter or an upsampler that has this key; NULL if there is none. */
const lobecl_option_info *lcl_filter_option_info(const char *key);

#endif
