#include "pipelines/upsampler.h"

#include "methods/upsample/agreement.h"
#include "methods/upsample/planner.h"
#include "methods/upsample/reshade.h"
#include "pipelines/history.h"

#include <lobecl/lobecl_upsample.h>
#include <stdlib.h>
#include <string.h>

/* What the denoiser would say of the view and the encodings has been said of the large guides. */
static void log_all_but_info(void *log, int32_t level, const char *message)
{
    if (level != LOBECL_LOG_INFO)
        lcl_log(log, level, "%s", message);
}

void lcl_upsampler_init(Upsampler *upsampler, Backend *backend, FilterKind filter)
{
    upsampler->executor.backend = backend;
    lcl_denoiser_init(&upsampler->denoiser, &upsampler->executor, FILTER_AUTO,
                      (Log){log_all_but_info, &backend->log});
    upsampler->denoiser.request_is_reported = true;
    upsampler->filter = filter;
    upsampler->settings = lcl_settings_default(FILTER_UPSAMPLER);
    upsampler->analysis = lcl_analysis_neutral();
}

void lcl_upsampler_release(Upsampler *upsampler)
{
    const OpenCl *cl = &upsampler->executor.backend->cl;
    lcl_executor_release(&upsampler->executor);
    lcl_denoiser_release(&upsampler->denoiser);
    lcl_sampler_release(&upsampler->sampler, cl);
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_scratch_release(cl, &upsampler->small[role]);
    lcl_scratch_release(cl, &upsampler->dissimilarity);
    lcl_scratch_release(cl, &upsampler->reflected);
    lcl_settings_release(&upsampler->settings);
    lcl_jittered_release(&upsampler->jittered, cl);
    lcl_model_free(upsampler->model);
    free(upsampler->stats.steps);
}

bool lcl_upsampler_runs_network(const Upsampler *upsampler)
{
    static const Option HAND_SET[] = {OPTION_SIGMA_NORMAL, OPTION_SIGMA_DEPTH, OPTION_SIGMA_ALBEDO,
                                      OPTION_BETA,         OPTION_KAPPA,       OPTION_TEXTURE};
    for (size_t i = 0; i < COUNT_OF(HAND_SET); i++)
        if (lcl_is_set(&upsampler->settings, HAND_SET[i]))
            return false;
    return upsampler->filter == FILTER_AUTO && !upsampler->settings.weight_file;
}

static bool may_compare_lobes(const Upsampler *upsampler)
{
    return lcl_choice(&upsampler->settings, OPTION_LOBE_TERM) != LOBE_TERM_OFF;
}

/* A renderer may round the small size down. */
static bool is_factor(int small, int large)
{
    return large >= small && large / LOBECL_MAX_FACTOR <= small;
}

static lobecl_status check(const Upsampler *upsampler)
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
    if (upsampler->inputs[ROLE_CHARTS].data || upsampler->large.inputs[ROLE_CHARTS].data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "an upsampler cannot keep light within charts");
    if (upsampler->filter == FILTER_LOBE && !may_compare_lobes(upsampler))
        return FAIL(LOBECL_ERROR_ARGUMENT, "the lobe filter cannot run with lobe-term off");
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

static void report(const Upsampler *upsampler)
{
    const Log *log = &upsampler->executor.backend->log;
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

lobecl_status lcl_upsampler_begin(Upsampler *upsampler, Action action, int32_t number)
{
    if (action != ACTION_RUN && !lcl_upsampler_denoises(upsampler))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "frames draw on each other only while they are denoised");
    upsampler->action = action;
    upsampler->number = number;
    upsampler->large.inputs[ROLE_COLOR] = (Image){0};
    return check(upsampler);
}

/* Sets the filter of `large`, which for the network only says whether it has lobes. The guides have
 * no colour, so one grey pixel stands in for it. */
static lobecl_status analyse(Upsampler *upsampler)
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
    const bool has_lobes = status == LOBECL_OK && may_compare_lobes(upsampler);
    const ViewNeed need = filter != FILTER_AUTO ? lcl_view_need(large, false)
                          : has_lobes           ? VIEW_WELCOME
                                                : VIEW_UNWANTED;
    Analysis analysis;
    TRY(lcl_sampler_analyse(&upsampler->sampler, &upsampler->executor.queue, large, need,
                            &analysis));
    if (filter == FILTER_AUTO && !(has_lobes && lcl_knows_view(&analysis)))
        large->settings.filter = FILTER_DISTRIBUTION;
    lcl_analysis_report(&analysis, &upsampler->analysis, &upsampler->executor.backend->log);
    upsampler->analysis = analysis;
    if (!upsampler->is_reported)
        report(upsampler);
    upsampler->is_reported = true;
    return LOBECL_OK;
}

static uint64_t scratch_device_bytes(const Upsampler *upsampler)
{
    const Image *denoised = &upsampler->small[ROLE_COLOR], *reflected = &upsampler->reflected;
    return (denoised->memory ? lcl_image_packed_bytes(denoised) : 0) +
           (reflected->memory ? lcl_image_packed_bytes(reflected) : 0);
}

static Task task_of(Upsampler *upsampler, Planner plan, const void *subject, const Image *result,
                    int workspace)
{
    return (Task){.plan = plan,
                  .subject = subject,
                  .width = result->width,
                  .height = result->height,
                  .workspace = workspace,
                  .schedule = lcl_choice(&upsampler->settings, OPTION_SCHEDULE),
                  .max_memory = upsampler->settings.values[OPTION_MAX_MEMORY],
                  .reserved_bytes = scratch_device_bytes(upsampler) +
                                    lcl_history_device_bytes(upsampler->denoiser.history),
                  .stats = &upsampler->stats};
}

static Image floats_like(const Image *image, int channels)
{
    return (Image){.width = image->width, .height = image->height, .channels = channels};
}

static lobecl_status compare_guides(const Queue *queue, const Image *small, const Image *large,
                                    int channels, bool *agree)
{
    Image rows[2] = {{0}};
    const lobecl_status status = lcl_gather_both(queue, lcl_agreement_points, small, large, rows);
    *agree = status == LOBECL_OK && lcl_guides_agree(&rows[0], &rows[1], channels);
    for (int i = 0; i < 2; i++)
        lcl_scratch_release(queue->runtime->cl, &rows[i]);
    return status;
}

/* The small image's own guide is best, as it was sampled with the light. If it has none, or one
 * that disagrees with the large guide, the large one is shrunk. */
static lobecl_status complete_guide(Upsampler *upsampler, Role role, Image *small)
{
    Executor *executor = &upsampler->executor;
    const Image *large = &upsampler->large.inputs[role];
    const int channels = lcl_role_kind(role) == KIND_SCALAR || large->channels == 1 ? 1 : 3;
    bool agree = false;
    if (small->data)
        TRY(compare_guides(&executor->queue, small, large, channels, &agree));
    if (agree)
        return LOBECL_OK;
    /* A shrunk guide would not lie where the light was sampled. */
    if (upsampler->is_jittered) {
        *small = (Image){0};
        return LOBECL_OK;
    }
    if (small->data && !upsampler->has_disagreed[role])
        lcl_log(&executor->backend->log, LOBECL_LOG_WARNING,
                "the low-resolution %s differs from the guide's, which is used in its place: check "
                "that both show the same frame",
                lcl_role_name(role));
    upsampler->has_disagreed[role] |= small->data != NULL;
    const Image like = floats_like(&upsampler->inputs[ROLE_COLOR], channels);
    TRY(lcl_scratch_resize(&executor->queue, &like, false, &upsampler->small[role]));
    *small = upsampler->small[role];
    const Shrinking shrinking = {role, large, small};
    const Task task = task_of(upsampler, lcl_plan_shrinking, &shrinking, small, WORKSPACE_SHRINK);
    return lcl_executor_run(executor, &task, false);
}

/* Emission that the colour never held must not be added to it. Emission that was sampled with the
 * colour is subtracted before denoising, which would leave a share of a lamp's light around it. */
static lobecl_status examine_emission(Upsampler *upsampler, Image small[ROLE_COUNT], bool is_shrunk)
{
    upsampler->subtracts_first = false;
    if (!lcl_has(&upsampler->large, ROLE_EMISSION) || !small[ROLE_EMISSION].data)
        return LOBECL_OK;
    const Queue *queue = &upsampler->executor.queue;
    const Image views[2] = {lcl_sparse_view(&small[ROLE_COLOR]),
                            lcl_sparse_view(&small[ROLE_EMISSION])};
    Image on_host[2], copies[2] = {{0}};
    lobecl_status status = LOBECL_OK;
    for (int i = 0; i < 2 && status == LOBECL_OK; i++)
        status = lcl_image_on_host(queue, &views[i], &copies[i], &on_host[i]);
    const EmissionFit fit =
        status == LOBECL_OK ? lcl_emission_fit(&on_host[0], &on_host[1]) : EMISSION_HELD;
    upsampler->subtracts_first = fit == EMISSION_EXACT && !is_shrunk &&
                                 small[ROLE_COLOR].channels >= 3 &&
                                 lcl_upsampler_denoises(upsampler) &&
                                 lcl_choice(&upsampler->settings, OPTION_SPLIT) != SPLIT_OFF;
    if (fit == EMISSION_FOREIGN) {
        if (!upsampler->has_dropped_emission)
            lcl_log(&upsampler->executor.backend->log, LOBECL_LOG_INFO,
                    "the colour does not hold the guide's emission, which is left out");
        upsampler->has_dropped_emission = true;
        small[ROLE_EMISSION] = (Image){0};
    }
    for (int i = 0; i < 2; i++)
        lcl_scratch_release(queue->runtime->cl, &copies[i]);
    return status;
}

/* On the host, the denoised colour can be checked for lost light. It stays on the device for a
 * caller who works there or must not wait, provided that it leaves most of the memory to tiles. */
static lobecl_status place_denoised(Upsampler *upsampler, const Image *color, bool is_async)
{
    const Image like = floats_like(color, color->channels);
    const uint64_t bytes = lcl_image_packed_bytes(&like);
    bool on_device = false;
    if (is_async || color->memory) {
        const Task limits = task_of(upsampler, NULL, NULL, color, WORKSPACE_FILTER);
        const MemoryNeed need = {8 * bytes - (upsampler->small[ROLE_COLOR].memory ? bytes : 0) -
                                     (upsampler->reflected.memory ? bytes : 0),
                                 bytes};
        TRY(lcl_executor_fits(&upsampler->executor, &limits, need, &on_device));
    }
    const Image reflected = floats_like(color, upsampler->subtracts_first ? color->channels : 0);
    TRY(lcl_scratch_resize(&upsampler->executor.queue, &reflected, on_device,
                           &upsampler->reflected));
    return lcl_scratch_resize(&upsampler->executor.queue, &like, on_device,
                              &upsampler->small[ROLE_COLOR]);
}

/* Replaces the colour in `small`. */
static lobecl_status denoise(Upsampler *upsampler, Image small[ROLE_COUNT], bool is_async,
                             Progress progress)
{
    Denoiser *denoiser = &upsampler->denoiser;
    TRY(place_denoised(upsampler, &small[ROLE_COLOR], is_async));
    memcpy(denoiser->request.inputs, small, sizeof denoiser->request.inputs);
    if (upsampler->subtracts_first) {
        const Image *light = &upsampler->reflected;
        const Subtraction subtraction = {&small[ROLE_COLOR], &small[ROLE_EMISSION], light};
        const Task task =
            task_of(upsampler, lcl_plan_subtraction, &subtraction, light, WORKSPACE_SHRINK);
        TRY(lcl_executor_run(&upsampler->executor, &task, is_async && light->memory));
        denoiser->request.inputs[ROLE_COLOR] = *light;
        denoiser->request.inputs[ROLE_EMISSION] = (Image){0};
    }
    denoiser->request.result = small[ROLE_COLOR] = upsampler->small[ROLE_COLOR];
    denoiser->reserved_bytes = scratch_device_bytes(upsampler);
    denoiser->progress = progress;
    TRY(lcl_denoiser_begin(denoiser, upsampler->is_jittered ? ACTION_RUN : upsampler->action,
                           upsampler->number, is_async));
    if (upsampler->subtracts_first)
        lcl_energy_set_bypassed(&denoiser->energy, &small[ROLE_EMISSION]);
    /* A result on the host must be complete before enlarging reads it. */
    TRY(lcl_denoiser_attempt(denoiser, is_async && small[ROLE_COLOR].memory));
    upsampler->analysis.exposure = denoiser->analysis.exposure;
    return upsampler->is_jittered
               ? lcl_jittered_store(&upsampler->jittered, &upsampler->executor.queue,
                                    upsampler->number, denoiser, upsampler->subtracts_first)
               : LOBECL_OK;
}

/* The network sees light by its exposure, which otherwise the denoiser finds. */
static lobecl_status prepare_network(Upsampler *upsampler, Enlargement *enlargement)
{
    if (!lcl_upsampler_denoises(upsampler)) {
        Request light = {.inputs[ROLE_COLOR] = enlargement->small[ROLE_COLOR]};
        Analysis analysis;
        TRY(lcl_sampler_analyse(&upsampler->denoiser.sampler, &upsampler->executor.queue, &light,
                                VIEW_UNWANTED, &analysis));
        upsampler->analysis.exposure = analysis.exposure;
    }
    TRY(lcl_choose_for_built_in(&upsampler->executor,
                                lcl_choice(&upsampler->settings, OPTION_SCHEDULE), UPSAMPLER_MODEL,
                                &upsampler->model, &upsampler->choice));
    const Image *color = &upsampler->inputs[ROLE_COLOR], *result = &upsampler->large.result;
    const bool is_enlarged = result->width > color->width || result->height > color->height;
    /* Retexturing needs a large albedo that lies where the light was sampled, unlike a jittered
     * frame's, and has samples of its own, which one of the same size may not. */
    if (upsampler->is_jittered)
        lcl_jittered_list(&upsampler->jittered, upsampler->number,
                          lcl_choice(&upsampler->settings, OPTION_TEMPORAL_RADIUS), enlargement);
    else if (lcl_upsampler_denoises(upsampler) && is_enlarged)
        enlargement->noisy = upsampler->subtracts_first ? &upsampler->reflected : color;
    enlargement->model = upsampler->model;
    enlargement->implementation = upsampler->choice.implementation;
    upsampler->stats.info.network = enlargement->implementation->name;
    return LOBECL_OK;
}

static lobecl_status enlarge(Upsampler *upsampler, const Image small[ROLE_COUNT], bool is_async,
                             Progress progress)
{
    Request sound = upsampler->large, *large = &sound;
    /* The small guides agree with the large ones, so they share their faults. */
    if (lcl_upsampler_denoises(upsampler))
        lcl_guides_set_aside(&upsampler->denoiser.guides, large->inputs);
    Enlargement enlargement = {large, &upsampler->analysis, .small = small,
                               .lacks_emission = upsampler->subtracts_first};
    lcl_stats_reset(&upsampler->stats);
    if (lcl_upsampler_runs_network(upsampler))
        TRY(prepare_network(upsampler, &enlargement));
    const Image like = floats_like(&large->result, upsampler->mask.channels);
    TRY(lcl_scratch_resize(&upsampler->executor.queue, &like, false, &upsampler->dissimilarity));
    large->weight_map = upsampler->dissimilarity;
    Request given = {0};
    memcpy(given.inputs, upsampler->inputs, sizeof given.inputs);
    Task task =
        task_of(upsampler, lcl_plan_enlargement, &enlargement, &large->result, WORKSPACE_ENLARGE);
    task.is_in_place = lcl_writes_over(large, large) || lcl_writes_over(large, &given);
    task.progress = progress;
    return lcl_executor_run(&upsampler->executor, &task, is_async);
}

static lobecl_status complete_inputs(Upsampler *upsampler, Image small[ROLE_COUNT])
{
    memcpy(small, upsampler->inputs, sizeof upsampler->inputs);
    const Enlargement enlargement = {&upsampler->large, &upsampler->analysis, .small = small};
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++)
        if (lcl_enlarging_uses(&enlargement, role))
            TRY(complete_guide(upsampler, role, &small[role]));
    return examine_emission(upsampler, small,
                            small[ROLE_EMISSION].data != upsampler->inputs[ROLE_EMISSION].data);
}

static lobecl_status remember_as(Upsampler *upsampler, bool is_jittered, Progress progress)
{
    Image small[ROLE_COUNT];
    upsampler->is_jittered = is_jittered;
    TRY(complete_inputs(upsampler, small));
    return denoise(upsampler, small, false, progress);
}

/* After a jittered frame, one without clear jitter may be of either kind, so both ways keep it. */
static lobecl_status remember(Upsampler *upsampler, bool may_be_jittered)
{
    const JitteredFrames *frames = &upsampler->jittered;
    const bool is_clear = may_be_jittered && lcl_jitter_is_clear(frames, upsampler->number);
    if (is_clear || !may_be_jittered ||
        !lcl_jitter_is_clear(frames, (int64_t)upsampler->number - 1))
        return remember_as(upsampler, is_clear, upsampler->progress);
    TRY(remember_as(upsampler, true, lcl_progress_part(upsampler->progress, 0, 0.8)));
    return remember_as(upsampler, false, lcl_progress_part(upsampler->progress, 0.8, 1));
}

lobecl_status lcl_upsampler_attempt(void *upsampler, bool is_async)
{
    Upsampler *own = upsampler;
    if (own->device != own->executor.device) {
        lcl_scratch_release(&own->executor.backend->cl, &own->small[ROLE_COLOR]);
        lcl_scratch_release(&own->executor.backend->cl, &own->reflected);
    }
    own->device = own->executor.device;
    TRY(analyse(own));
    const bool may_be_jittered = own->action != ACTION_RUN && lcl_upsampler_runs_network(own);
    const bool was_remembered =
        own->action == ACTION_RUN_FRAME &&
        lcl_jittered_take(&own->jittered, own->number, &own->inputs[ROLE_COLOR]);
    if (may_be_jittered && !was_remembered)
        TRY(lcl_jittered_measure(&own->jittered, &own->executor.queue, own->number, own->inputs,
                                 own->large.inputs));
    if (own->action == ACTION_REMEMBER) {
        TRY(remember(own, may_be_jittered));
        if (may_be_jittered)
            lcl_jittered_wait(&own->jittered, own->number);
        return LOBECL_OK;
    }
    own->is_jittered = may_be_jittered && lcl_frame_is_jittered(&own->jittered, own->number);
    if (own->is_jittered && !own->has_named_jitter)
        lcl_log(&own->executor.backend->log, LOBECL_LOG_INFO,
                "the small frames are jittered, so their neighbours add detail");
    own->has_named_jitter |= own->is_jittered;
    Image small[ROLE_COUNT];
    TRY(complete_inputs(own, small));
    const bool is_denoised = was_remembered && own->is_jittered &&
                             lcl_jittered_recall(&own->jittered, own->number, &own->denoiser);
    if (is_denoised) {
        small[ROLE_COLOR] = own->denoiser.request.result;
        own->analysis.exposure = own->denoiser.analysis.exposure;
    }
    const double denoising_share = lcl_upsampler_denoises(own) && !is_denoised ? 0.5 : 0;
    if (denoising_share > 0)
        TRY(denoise(own, small, is_async, lcl_progress_part(own->progress, 0, denoising_share)));
    return enlarge(own, small, is_async, lcl_progress_part(own->progress, denoising_share, 1));
}

lobecl_status lcl_upsampler_end(Upsampler *upsampler)
{
    if (lcl_upsampler_denoises(upsampler))
        lcl_denoiser_report(&upsampler->denoiser);
    lcl_warn_of_bad_pixels(&upsampler->executor.backend->log, "", upsampler->stats.info.bad_pixels);
    upsampler->masked_pixels = 0;
    if (!upsampler->mask.data)
        return LOBECL_OK;
    return lcl_reshade_choose((const float *)upsampler->dissimilarity.data,
                              upsampler->settings.values[OPTION_RESHADE_BUDGET], &upsampler->mask,
                              &upsampler->masked_pixels);
}
