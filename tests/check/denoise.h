/* Filtering a frame through the public interface, on the best device. */
#ifndef LOBECL_TESTS_CHECK_DENOISE_H
#define LOBECL_TESTS_CHECK_DENOISE_H

#include "check/frame.h"

/* One for all tests, so that each program is built once. */
lobecl_context *shared_context(void);
void close_shared_context(void);

/* A recipe is a filter's name and its options: "lobe lobe=asg radius=4". Gives a filter that lasts
 * for the test, with the frame's camera and passes. */
lobecl_filter *make_filter(const Frame *frame, const char *recipe);
lobecl_layout layout_of(Raster raster);
/* Binds a new raster, filled with NaN. */
Raster bind_output(lobecl_filter *filter, const char *role, const Frame *frame, int channels);
/* Fails if work had to move to another device. */
void run_filter(lobecl_filter *filter);

/* The result, and the weight map. The recipe is a printf format, and describes any failure. */
Raster denoised(const Frame *frame, const char *recipe, ...) PRINTF_LIKE(2, 3);
Raster weight_map(const Frame *frame, const char *recipe, ...) PRINTF_LIKE(2, 3);

/* Whether a warning since the latest make_filter holds this text. */
bool was_warned(const char *text);

bool takes_option(const char *recipe, const char *key);

static inline bool uses_lobes(const char *recipe)
{
    return takes_option(recipe, "lobe");
}

static inline bool is_learned(const char *recipe)
{
    return takes_option(recipe, "model");
}

/* Recipes with default settings; NULL ends them. */
extern const char *const CLASSIC_FILTERS[], *const EVERY_FILTER[];
const char *const *listed_filters(void);
#define FOR_RECIPES(recipes, filter)                                                               \
    for (const char *const *(filter) = (recipes); *(filter); (filter)++)
#define FOR_CLASSIC(filter) FOR_RECIPES (CLASSIC_FILTERS, filter)
#define FOR_FILTERS(filter) FOR_RECIPES (EVERY_FILTER, filter)
/* The smoothers and baselines too, which need not keep edges. */
#define FOR_LISTED(filter) FOR_RECIPES (listed_filters(), filter)

#endif
