/* A filter's name and the options that it is given: by flags, a preset's file or a sweep. */
#ifndef LOBECL_CLI_PRESET_H
#define LOBECL_CLI_PRESET_H

#include "arguments.h"

#include <cjson/cJSON.h>

/* Starts zeroed, and is released also after a failure. */
typedef struct Preset {
    char *filter;
    cJSON *options; /* text by key */
} Preset;

void preset_release(Preset *preset);
Preset preset_copy(const Preset *preset);

/* As presets spell it, with hyphens for underscores; for g_free. */
char *preset_key(const char *key);
/* A weight file also makes the filter "custom", unless one is named. */
void preset_set(Preset *preset, const char *key, const char *value);
/* `setting` is KEY=VALUE. `origin` starts the message if it is not. */
bool preset_assign(Preset *preset, const char *origin, const char *setting);
/* Takes the options that the job would give its filter. */
void preset_take_options(const lobecl_job *job, Preset *preset);
/* The frames to each side that a temporal run with these options draws on. */
int preset_temporal_radius(const Preset *preset);

/* The file is checked by making its filter or upsampler in the context. */
bool preset_read(const char *path, lobecl_context *context, bool upsamples, Preset *preset);
/* The text of a preset's file, for cJSON_free. */
char *preset_text(const Preset *preset);
/* For a report: with numbers where the text is one. */
cJSON *preset_typed_options(const Preset *preset);

#endif
