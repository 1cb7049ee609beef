#include "check/denoise.h"

#include "spec/filters.h"

#include <stdio.h>
#include <string.h>

enum { RECIPE_BYTES = 256 };

#define CLASSIC "geometry", "distribution", "lobe", "lobe lobe=asg"
const char *const CLASSIC_FILTERS[] = {CLASSIC, NULL};
const char *const EVERY_FILTER[] = {CLASSIC, "auto", NULL};

const char *const *listed_filters(void)
{
    static const char *recipes[FILTER_COUNT + 1] = {"lobe lobe=asg"};
    for (size_t i = 0; lobecl_filter_at(i); i++)
        recipes[i + 1] = lobecl_filter_at(i)->name;
    return recipes;
}

static lobecl_context *context;
static char warnings[4096];

static void keep_warning(void *user, int32_t level, const char *message)
{
    (void)user;
    const size_t used = strlen(warnings);
    if (level == LOBECL_LOG_WARNING)
        snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

bool was_warned(const char *text)
{
    return strstr(warnings, text) != NULL;
}

bool takes_option(const char *recipe, const char *key)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(recipe, " "), recipe);
    for (size_t i = 0; lobecl_option_at(name, i); i++)
        if (strcmp(lobecl_option_at(name, i)->key, key) == 0)
            return true;
    return false;
}

lobecl_context *shared_context(void)
{
    if (!context) {
        assert_ok(lobecl_context_create(NULL, keep_warning, NULL, &context));
        print_message("on %s\n", lobecl_context_device(context)->name);
    }
    return context;
}

void close_shared_context(void)
{
    lobecl_context_destroy(context);
    context = NULL;
}

lobecl_layout layout_of(Raster raster)
{
    return lobecl_packed_layout((uint32_t)raster.width, (uint32_t)raster.height,
                                (uint32_t)raster.channels);
}

static void destroy_filter(void *filter)
{
    lobecl_filter_destroy(filter);
}

lobecl_filter *make_filter(const Frame *frame, const char *recipe)
{
    char words[RECIPE_BYTES];
    snprintf(words, sizeof words, "%s", recipe);
    lobecl_filter *filter;
    assert_ok(lobecl_filter_create(shared_context(), strtok(words, " "), &filter));
    release_later(destroy_filter, filter);
    for (const char *key; (key = strtok(NULL, " ="));)
        assert_ok(lobecl_filter_set(filter, key, strtok(NULL, " ")));
    if (frame->camera.struct_size)
        assert_ok(lobecl_filter_set_camera(filter, &frame->camera));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const lobecl_layout layout = layout_of(frame->passes[role]);
        assert_ok(
            lobecl_filter_input(filter, lcl_role_name(role), frame->passes[role].values, &layout));
    }
    warnings[0] = '\0';
    return filter;
}

Raster bind_output(lobecl_filter *filter, const char *role, const Frame *frame, int channels)
{
    const Raster raster = filled_raster(frame->width, frame->height, channels, NAN);
    const lobecl_layout layout = layout_of(raster);
    assert_ok(lobecl_filter_output(filter, role, raster.values, &layout));
    return raster;
}

void run_filter(lobecl_filter *filter)
{
    assert_ok(lobecl_filter_run(filter));
    if (lobecl_context_device(context)->index != 0)
        FAIL_TEST("the best device was given up: %s", warnings);
}

static Raster run_recipe(const Frame *frame, bool wants_weights, const char *format,
                         va_list arguments)
{
    char recipe[RECIPE_BYTES];
    vsnprintf(recipe, sizeof recipe, format, arguments);
    describe("%s, %dx%d", recipe, frame->width, frame->height);
    lobecl_filter *filter = make_filter(frame, recipe);
    Raster output = bind_output(filter, "color", frame, frame->passes[ROLE_COLOR].channels);
    if (wants_weights)
        output = bind_output(filter, "weight", frame, 1);
    run_filter(filter);
    return output;
}

Raster denoised(const Frame *frame, const char *recipe, ...)
{
    va_list arguments;
    va_start(arguments, recipe);
    const Raster result = run_recipe(frame, false, recipe, arguments);
    va_end(arguments);
    return result;
}

Raster weight_map(const Frame *frame, const char *recipe, ...)
{
    va_list arguments;
    va_start(arguments, recipe);
    const Raster weights = run_recipe(frame, true, recipe, arguments);
    va_end(arguments);
    return weights;
}
