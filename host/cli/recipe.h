/* A filter's name and the options that the user gave it: from flags, a preset or a list's item. */
#ifndef LOBECL_CLI_RECIPE_H
#define LOBECL_CLI_RECIPE_H

#include "arguments.h"

#include <cjson/cJSON.h>

/* Starts zeroed, and is released also after a failure. */
typedef struct Recipe {
    char *filter;   /* NULL leaves the choice to the library */
    cJSON *options; /* text by key; a weight file comes first, as it brings parameters */
    cJSON *presets; /* by key, the path of the preset that an option comes from */
} Recipe;

void recipe_release(Recipe *recipe);
Recipe recipe_copy(const Recipe *recipe);

/* As recipes spell it, with hyphens for underscores; for g_free. */
char *recipe_key(const char *key);
/* A weight file also makes the filter "custom", unless one is named. */
void recipe_set(Recipe *recipe, const char *key, const char *value);
/* `setting` is KEY=VALUE. `origin` starts the message if it is not. */
bool recipe_assign(Recipe *recipe, const char *origin, const char *setting);

/* The options of filters and upsamplers that are given as flags, and --param. */
bool recipe_take_flags(const Arguments *arguments, Recipe *recipe);

bool recipe_read_preset(const char *path, Recipe *recipe);
/* The text of a preset, for cJSON_free. */
char *recipe_preset(const Recipe *recipe);

/* A value for a report: a number where the text is one. */
cJSON *recipe_typed_value(const char *key, const char *text);
cJSON *recipe_typed_options(const Recipe *recipe);

/* The caller destroys the filter, also after a failure. */
bool recipe_make_filter(const Recipe *recipe, lobecl_context *context, lobecl_filter **filter);

#endif
