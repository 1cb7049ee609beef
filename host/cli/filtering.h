/* The device and the filter that the user chose. */
#ifndef LOBECL_CLI_FILTERING_H
#define LOBECL_CLI_FILTERING_H

#include "recipe.h"

#include <lobecl/lobecl_upsample.h>

// clang-format off
#define PARAM_FLAG {"param", 0, "NAME=VALUE,...", "parameters of the weight file"}
#define DEVICE_FLAG {"device", 'd', "gpu|cpu|all|N", "as lobecl devices numbers them (default: the best)"}
// clang-format on

extern const Flag FILTER_FLAGS[];

/* Flags override a preset. */
bool filtering_recipe(const Arguments *arguments, Recipe *recipe);
/* The name of a flag that was given and concerns the filter; NULL if there is none. */
const char *filtering_first_given(const Arguments *arguments);
bool filtering_context(const Arguments *arguments, lobecl_context **context);
/* Replaces the context by one whose work never moves from that device to the next. */
bool filtering_hold_to(uint32_t device, lobecl_context **context);
/* The words that are in force under the chosen schedule. For g_free. */
char *filtering_tuning(const Arguments *arguments, const lobecl_context *context);
/* With the user's options set. The caller destroys the filter, also after a failure. */
bool filtering_filter(const Arguments *arguments, lobecl_context *context, lobecl_filter **filter);
bool filtering_upsampler(const Arguments *arguments, lobecl_context *context,
                         lobecl_upsampler **upsampler);

#endif
