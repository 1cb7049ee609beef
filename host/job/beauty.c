#include "job/beauty.h"

#include "io/passes/lights.h"
#include "job/open.h"
#include "job/options.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* For g_strfreev. */
static char **layer_names(const lobecl_job *job)
{
    const char *list = lcl_option(job, "layers");
    char **names = g_strsplit(list ? list : "", ",", 0);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    return names;
}

static bool is_all(const char *name)
{
    return strcmp(name, "all") == 0;
}

static bool is_alpha(const char *name)
{
    return g_ascii_strcasecmp(name, "alpha") == 0 || g_ascii_strcasecmp(name, "A") == 0;
}

static bool layers_include(const lobecl_job *job, bool alpha)
{
    char **names = layer_names(job);
    bool included = false;
    for (char **name = names; *name; name++)
        included |= is_all(*name) || is_alpha(*name) == alpha;
    g_strfreev(names);
    return included;
}

bool lcl_layers_include_light(const lobecl_job *job)
{
    return layers_include(job, false);
}

static lobecl_status choose_light(const char *name, lobecl_frame *const *frames, size_t count)
{
    if (!name[0])
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "layers: expected all, or layers' names with commas between");
    bool is_taken = false;
    for (size_t i = 0; i < count; i++) {
        const lobecl_status status = lobecl_frame_add_light(frames[i], is_all(name) ? NULL : name);
        is_taken |= status == LOBECL_OK;
        /* A layer that belongs to another view layer or eye is missing from this one. */
        if (status != LOBECL_ERROR_MISSING_INPUT)
            TRY(status);
    }
    return is_taken ? LOBECL_OK : LOBECL_ERROR_MISSING_INPUT;
}

lobecl_status lcl_choose_lights(const lobecl_job *job, lobecl_frame *const *frames, size_t count)
{
    char **names = layer_names(job);
    lobecl_status status =
        !*names && lcl_option(job, "layers") ? choose_light("", frames, count) : LOBECL_OK;
    for (char **name = names; status == LOBECL_OK && *name; name++)
        status = is_alpha(*name) ? LOBECL_OK : choose_light(*name, frames, count);
    g_strfreev(names);
    return status;
}

static int catchers_among_lights(const lobecl_frame *frame)
{
    int count = 0;
    for (size_t i = 0; i < frame->light_count; i++)
        count += lcl_pass_is_shadow_catcher(&frame->lights[i]->product);
    return count;
}

int lcl_beauty_run_count(const Beauty *beauty)
{
    return !beauty->is_denoised + (beauty->hidden.data != NULL) +
           catchers_among_lights(beauty->frame);
}

static lobecl_status allocate(const lobecl_frame *frame, int channels, Image *image)
{
    return lcl_image_allocate(&frame->resources, frame->info.windows.data, channels, false, image);
}

static void copy_as_floats(const Image *from, const Image *to)
{
    float *next = (float *)to->data;
    for (int y = 0; y < from->height; y++)
        for (int x = 0; x < from->width; x++)
            for (int c = 0; c < from->channels; c++)
                *next++ = lcl_image_sample(from, x, y, c);
}

lobecl_status lcl_beauty_prepare(const lobecl_job *job, int number, bool wants_weights,
                                 Beauty *beauty)
{
    const lobecl_frame *frame = beauty->frame;
    const Pass *color = &frame->passes[ROLE_COLOR];
    TRY(lcl_job_camera(job, frame, number, &beauty->camera));
    if (!beauty->is_denoised || !lcl_option(job, "keep-passes")) {
        TRY(allocate(frame, color->image.channels, &beauty->result));
        if (beauty->is_denoised)
            copy_as_floats(&color->image, &beauty->result);
    }
    if (wants_weights)
        TRY(allocate(frame, 1, &beauty->weights));
    beauty->light_results = g_new0(Image, frame->light_count);
    for (size_t i = 0; i < frame->light_count; i++)
        TRY(allocate(frame, 3, &beauty->light_results[i]));
    if (lcl_pass_is_shadow_catcher(color) || catchers_among_lights(frame)) {
        TRY(allocate(frame, 1, &beauty->white));
        for (size_t i = 0; i < (size_t)frame->info.width * frame->info.height; i++)
            ((float *)beauty->white.data)[i] = 1;
    }
    return LOBECL_OK;
}

/* A Shadow Catcher pass is a ratio of two renders. The surfaces' colours cancel in it, so its
 * albedo is white, and it has none of the parts that the light has. */
static const Image *input_for(const Beauty *beauty, const Pass *color, Role role)
{
    static const Image ABSENT = {0};
    if (role == ROLE_COLOR)
        return &color->image;
    /* The parts of the light are those of the premultiplied colour. */
    if (color == &beauty->frame->straight &&
        (lcl_role_is_light(role) || role == ROLE_VARIANCE || lcl_is_moment(role)))
        return &ABSENT;
    if (!lcl_pass_is_shadow_catcher(color) || lcl_role_kind(role) != KIND_RGB)
        return &beauty->frame->passes[role].image;
    return role == ROLE_ALBEDO ? &beauty->white : &ABSENT;
}

static lobecl_status bind_output(lobecl_filter *filter, const char *role, const Image *image)
{
    const lobecl_layout layout = lcl_image_layout(image);
    return lobecl_filter_output(filter, role, image->data, &layout);
}

/* Neighbouring frames' pixels and layers are paired by their places, so the tag is of whatever
 * gives those places their meaning. */
static uint64_t tag_of(const lobecl_frame *frame)
{
    const Window data = frame->info.windows.data;
    XXH64_hash_t tag = XXH64(&data, sizeof data, 0);
    for (size_t i = 0; i < frame->light_count; i++)
        tag = XXH64(frame->lights[i]->info.layer, strlen(frame->lights[i]->info.layer), tag);
    return tag;
}

/* Takes away whatever the filter had from an earlier picture. */
static lobecl_status bind(const lobecl_job *job, const Beauty *beauty, const Pass *color,
                          const Image *result, lobecl_filter *filter)
{
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Image *image = input_for(beauty, color, role);
        const lobecl_layout layout = lcl_image_layout(image);
        TRY(lobecl_filter_input(filter, lcl_role_name(role), image->data, &layout));
    }
    if (layers_include(job, true) && !lcl_json_text(job->filter_options, "alpha"))
        TRY(lobecl_filter_set(filter, "alpha", "filter"));
    const lobecl_camera *camera = beauty->camera.struct_size ? &beauty->camera : NULL;
    TRY(lcl_camera_error(job, lobecl_filter_set_camera(filter, camera)));
    TRY(lobecl_filter_set_tag(filter, tag_of(beauty->frame)));
    TRY(lobecl_filter_layer(filter, 0, NULL, NULL, NULL, NULL));
    TRY(lobecl_filter_output(filter, "weight", NULL, NULL));
    return bind_output(filter, "color", result);
}

static lobecl_status filter_color(const Beauty *beauty, Filters *filters, FilterCall call,
                                  int number)
{
    const lobecl_frame *frame = beauty->frame;
    lobecl_filter *filter;
    TRY(lcl_filters_get(filters, beauty->name, &filter));
    TRY(bind(filters->job, beauty, &frame->passes[ROLE_COLOR], &beauty->result, filter));
    TRY(bind_output(filter, "weight", &beauty->weights));
    for (size_t i = 0, bound = 0; i < frame->light_count; i++) {
        const Pass *light = &frame->lights[i]->product;
        const Image *result = &beauty->light_results[i];
        const lobecl_layout from = lcl_image_layout(&light->image), to = lcl_image_layout(result);
        if (!lcl_pass_is_shadow_catcher(light))
            TRY(lobecl_filter_layer(filter, bound++, light->image.data, &from, result->data, &to));
    }
    return lcl_filters_call(filters, filter, call, number);
}

lobecl_status lcl_beauty_filter(const Beauty *beauty, Filters *filters, FilterCall call, int number)
{
    if (!beauty->is_denoised)
        TRY(filter_color(beauty, filters, call, number));
    if (beauty->hidden.data) {
        lobecl_filter *filter;
        TRY(lcl_filters_get(filters, "hidden colour", &filter));
        TRY(bind(filters->job, beauty, &beauty->frame->straight, &beauty->hidden, filter));
        TRY(lcl_filters_call(filters, filter, call, number));
    }
    for (size_t i = 0; i < beauty->frame->light_count; i++) {
        const Light *light = beauty->frame->lights[i];
        if (!lcl_pass_is_shadow_catcher(&light->product))
            continue;
        lobecl_filter *filter;
        TRY(lcl_filters_get(filters, light->info.layer, &filter));
        TRY(bind(filters->job, beauty, &light->product, &beauty->light_results[i], filter));
        TRY(lcl_filters_call(filters, filter, call, number));
    }
    return LOBECL_OK;
}

void lcl_beauty_drop_inputs(Beauty *beauty)
{
    lobecl_frame *frame = beauty->frame;
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_image_free(&frame->resources, &frame->passes[role].image);
    for (size_t i = 0; i < frame->light_count; i++)
        lcl_image_free(&frame->resources, &frame->lights[i]->product.image);
    lcl_image_free(&frame->resources, &frame->straight.image);
    lcl_image_free(&frame->resources, &beauty->white);
}

void lcl_beauty_release(Beauty *beauty)
{
    const Resources *resources = &beauty->frame->resources;
    for (size_t i = 0; beauty->light_results && i < beauty->frame->light_count; i++)
        lcl_image_free(resources, &beauty->light_results[i]);
    lcl_image_free(resources, &beauty->result);
    lcl_image_free(resources, &beauty->weights);
    lcl_image_free(resources, &beauty->white);
    lcl_image_free(resources, &beauty->hidden);
    g_free(beauty->light_results);
    g_free(beauty->name);
    lobecl_frame_close(beauty->frame);
}
