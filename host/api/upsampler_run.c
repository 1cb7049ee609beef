/* Running an upsampler: analyse the guides, complete and denoise the small images, and enlarge. */
#include "api/upsampler.h"
#include "engine/upsampling.h"
#include "upsample/agreement.h"
#include "upsample/reshade.h"

#include <stdlib.h>
#include <string.h>

/* Packed floats of the size of `like`. */
static lobecl_status borrow(Scratch *scratch, const Image *like, int channels, Image *image)
{
    const Image shape = {.width = like->width, .height = like->height, .channels = channels};
    const size_t size = lcl_image_packed_bytes(&shape);
    if (size != scratch->size) {
        free(scratch->bytes);
        scratch->bytes = malloc(size);
        scratch->size = scratch->bytes ? size : 0;
    }
    *image = lcl_image_packed_like(&shape, scratch->bytes);
    return scratch->bytes ? LOBECL_OK : FAIL_MEMORY();
}

/* A renderer may round the small size down. */
static bool is_factor(int small, int large)
{
    return large >= small && large / LOBECL_MAX_FACTOR <= small;
}

static lobecl_status check(const lobecl_upsampler *upsampler)
{
    const Image *color = &upsampler->inputs[ROLE_COLOR], *result = &upsampler->large.result;
    if (!color->data || !result->data)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "no %s is bound to the role 'color'",
                    color->data ? "output" : "input");
    for (Role role = 0; role < ROLE_COUNT; role++) {
        TRY(lcl_check_same_size(lcl_role_name(role), &upsampler->inputs[role], "the colour",
                                color));
        TRY(lcl_check_same_size(lcl_role_name(role), &upsampler->large.inputs[role], "the output",
                                result));
    }
    TRY(lcl_check_same_size("reshade-mask", &upsampler->mask, "the output", result));
    if (!is_factor(color->width, result->width) || !is_factor(color->height, result->height))
        return FAIL(
            LOBECL_ERROR_ARGUMENT,
            "the colour is %dx%d and the guides are %dx%d: they must be 1 to %d times as large",
            color->width, color->height, result->width, result->height, LOBECL_MAX_FACTOR);
    if (result->channels < 3 && color->channels >= 3)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the output has one channel, but the colour has %d",
                    color->channels);
    return LOBECL_OK;
}

static void report(const lobecl_upsampler *upsampler)
{
    const Log *log = &upsampler->context->log;
    const Request *large = &upsampler->large;
    const Image *color = &upsampler->inputs[ROLE_COLOR], *result = &large->result;
    const double across = (double)result->width / color->width,
                 down = (double)result->height / color->height;
    if (fabs(across / down - 1) > 1.0 / color->width + 1.0 / color->height)
        lcl_log(log, LOBECL_LOG_WARNING,
                "the colour is enlarged %.3g times across but %.3g times down: it must show the "
                "same view as the guides",
                across, down);
    if (!lcl_has(large, ROLE_ALBEDO))
        lcl_log(log, LOBECL_LOG_WARNING,
                "the guides lack albedo, so textures stay at the low resolution");
    if (!lcl_has(large, ROLE_NORMAL))
        lcl_log(log, LOBECL_LOG_WARNING,
                "the guides lack normals, so edges may stay at the low resolution");
}

/* Sets the filter of `large`. The guides have no colour, for which one grey pixel stands in. */
static lobecl_status analyse(lobecl_upsampler *upsampler)
{
    static const float GREY = 0.18F;
    Request *large = &upsampler->large;
    large->inputs[ROLE_COLOR] = (Image){.data = (unsigned char *)&GREY,
                                        .width = large->result.width,
                                        .height = large->result.height,
                                        .channels = 1};
    large->settings = upsampler->settings;
    const FilterKind filter = large->settings.weight_file ? FILTER_CUSTOM : upsampler->filter;
    large->settings.filter = filter == FILTER_AUTO ? FILTER_LOBE : filter;
    large->weight_map = (Image){0};
    const lobecl_status status = lcl_request_check(large);
    if (filter != FILTER_AUTO)
        TRY(status);
    const ViewNeed need = filter != FILTER_AUTO ? lcl_view_need(large)
                          : status == LOBECL_OK ? VIEW_WELCOME
                                                : VIEW_UNWANTED;
    Analysis analysis;
    TRY(lcl_analyse(large->inputs, large->has_camera ? &large->camera : NULL, need, &analysis));
    if (filter == FILTER_AUTO && !lcl_knows_view(&analysis))
        large->settings.filter = FILTER_DISTRIBUTION;
    lcl_analysis_report(&analysis, &upsampler->analysis, &upsampler->context->log);
    upsampler->analysis = analysis;
    return LOBECL_OK;
}

static lobecl_status execute(lobecl_upsampler *upsampler, Execution *execution)
{
    return lcl_context_try(upsampler->context, lcl_choice(&upsampler->settings, OPTION_SCHEDULE),
                           &upsampler->plan, execution);
}

/* The small image's own guide is best, as it was sampled with the light. */
static lobecl_status complete_guide(lobecl_upsampler *upsampler, Role role, Image *small)
{
    const Image *large = &upsampler->large.inputs[role];
    const int channels = lcl_role_kind(role) == KIND_SCALAR || large->channels == 1 ? 1 : 3;
    if (small->data && lcl_guides_agree(small, large, channels))
        return LOBECL_OK;
    if (small->data && !upsampler->has_disagreed[role])
        lcl_log(&upsampler->context->log, LOBECL_LOG_WARNING,
                "the low-resolution %s differs from the guide's, which is used in its place: check "
                "that both show the same frame",
                lcl_role_name(role));
    upsampler->has_disagreed[role] |= small->data != NULL;
    TRY(borrow(&upsampler->small[role], &upsampler->inputs[ROLE_COLOR], channels, small));
    lcl_plan_shrink(role, large, small, &upsampler->plan);
    return execute(upsampler, &upsampler->shrinking);
}

/* What the colour never held must not be added to it. */
static void drop_foreign_emission(lobecl_upsampler *upsampler, Image small[ROLE_COUNT])
{
    if (!lcl_has(&upsampler->large, ROLE_EMISSION) ||
        lcl_holds_emission(&small[ROLE_COLOR], &small[ROLE_EMISSION]))
        return;
    if (!upsampler->has_dropped_emission)
        lcl_log(&upsampler->context->log, LOBECL_LOG_INFO,
                "the colour does not hold the guide's emission, which is left out");
    upsampler->has_dropped_emission = true;
    small[ROLE_EMISSION] = (Image){0};
}

static void log_warnings(void *log, int32_t level, const char *message)
{
    if (level != LOBECL_LOG_INFO)
        lcl_log(log, level, "%s", message);
}

/* Of a frame in a sequence; NULL for a single one. */
typedef lobecl_status (*Numbered)(lobecl_filter *filter, int32_t number);

/* Replaces the colour. */
static lobecl_status denoise(lobecl_upsampler *upsampler, Image small[ROLE_COUNT], Numbered call,
                             int32_t number)
{
    lobecl_filter *denoiser = upsampler->denoiser;
    Request *request = &denoiser->request;
    memcpy(request->inputs, small, sizeof request->inputs);
    TRY(borrow(&upsampler->small[ROLE_COLOR], &small[ROLE_COLOR], small[ROLE_COLOR].channels,
               &request->result));
    /* What it would say of missing guides and of the view has been said of the large ones. */
    denoiser->request_is_reported = true;
    Log log = upsampler->context->log;
    upsampler->context->log = (Log){log_warnings, &log};
    const lobecl_status status = call ? call(denoiser, number) : lobecl_filter_run(denoiser);
    upsampler->context->log = log;
    TRY(status);
    small[ROLE_COLOR] = request->result;
    upsampler->info.denoising = lobecl_filter_last_run(denoiser);
    upsampler->analysis.exposure = denoiser->analysis.exposure;
    return LOBECL_OK;
}

static lobecl_status run(lobecl_upsampler *upsampler, Numbered call, int32_t number)
{
    const bool denoises = lcl_choice(&upsampler->settings, OPTION_DENOISE) != DENOISE_OFF;
    if (call && !denoises)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "frames draw on each other only while they are denoised");
    Request *large = &upsampler->large;
    upsampler->info = (lobecl_upsampler_info){0};
    large->inputs[ROLE_COLOR] = (Image){0};
    TRY(check(upsampler));
    TRY(analyse(upsampler));
    if (!upsampler->is_reported)
        report(upsampler);
    upsampler->is_reported = true;

    Image small[ROLE_COUNT];
    memcpy(small, upsampler->inputs, sizeof small);
    const Enlargement enlargement = {large, &upsampler->analysis, small};
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++)
        if (lcl_enlarging_uses(&enlargement, role))
            TRY(complete_guide(upsampler, role, &small[role]));
    drop_foreign_emission(upsampler, small);
    if (denoises)
        TRY(denoise(upsampler, small, call, number));
    if (call == lobecl_filter_remember)
        return LOBECL_OK;

    if (upsampler->mask.data)
        TRY(borrow(&upsampler->unlikeness, &large->result, 1, &large->weight_map));
    lcl_plan_enlargement(&enlargement, &upsampler->plan);
    TRY(execute(upsampler, &upsampler->execution));
    if (upsampler->mask.data)
        TRY(lcl_reshade_choose(upsampler->unlikeness.bytes,
                               upsampler->settings.values[OPTION_RESHADE_BUDGET], &upsampler->mask,
                               &upsampler->info.masked_pixels));
    upsampler->info.enlarging = &upsampler->execution.run;
    upsampler->info.filter = lcl_filter_name(large->settings.filter);
    lcl_warn_of_bad_pixels(upsampler->context, "", upsampler->execution.run.bad_pixels);
    return LOBECL_OK;
}

lobecl_status lobecl_upsampler_run(lobecl_upsampler *upsampler)
{
    NEEDS(upsampler);
    return run(upsampler, NULL, 0);
}

lobecl_status lobecl_upsampler_run_frame(lobecl_upsampler *upsampler, int32_t number)
{
    NEEDS(upsampler);
    return run(upsampler, lobecl_filter_run_frame, number);
}

lobecl_status lobecl_upsampler_remember(lobecl_upsampler *upsampler, int32_t number)
{
    NEEDS(upsampler);
    return run(upsampler, lobecl_filter_remember, number);
}

void lobecl_upsampler_forget(lobecl_upsampler *upsampler)
{
    if (upsampler)
        lobecl_filter_forget(upsampler->denoiser);
}
