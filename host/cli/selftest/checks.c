#include "checks.h"

#include <lobecl/lobecl_subframes.h>
#include <stdlib.h>
#include <string.h>

static lobecl_layout rgb_of(const CheckRun *run)
{
    return sample_layout(run->frame, 0);
}

static bool with_filter(const CheckRun *run, bool split,
                        bool (*work)(const CheckRun *, lobecl_filter *))
{
    const Check *check = run->check;
    const lobecl_layout rgb = rgb_of(run);
    lobecl_filter *filter = NULL;
    const bool done =
        succeeded(lobecl_filter_create(run->context, check->filter, &filter)) &&
        (!check->key || succeeded(lobecl_filter_set(filter, check->key, check->value))) &&
        sample_bind(run->frame, split, filter) &&
        succeeded(lobecl_filter_output(filter, "color", run->result, &rgb)) && work(run, filter);
    lobecl_filter_destroy(filter);
    return done;
}

static bool run_in_halves(const CheckRun *run, lobecl_filter *filter)
{
    (void)run;
    return succeeded(lobecl_filter_start(filter)) && succeeded(lobecl_filter_finish(filter));
}

/* The reference is the layer. */
static bool run_with_layer(const CheckRun *run, lobecl_filter *filter)
{
    const lobecl_layout rgb = rgb_of(run);
    float *beauty = sample_new_image(run->frame, 0);
    const bool done =
        beauty && succeeded(lobecl_filter_output(filter, "color", beauty, &rgb)) &&
        succeeded(lobecl_filter_layer(filter, 0, run->frame->reference, &rgb, run->result, &rgb)) &&
        succeeded(lobecl_filter_run(filter));
    free(beauty);
    return done;
}

/* The charts are slanted stripes. */
static bool run_with_charts(const CheckRun *run, lobecl_filter *filter)
{
    const int width = (int)run->frame->width, height = (int)run->frame->height;
    const lobecl_layout numbers = lobecl_packed_layout(run->frame->width, run->frame->height, 1);
    float *stripes = sample_new_image(run->frame, 0);
    for (int i = 0; stripes && i < width * height; i++) {
        const int stripe = (i % width + i / width) / 5;
        stripes[i] = (float)stripe;
    }
    const bool done = stripes &&
                      succeeded(lobecl_filter_input(filter, "charts", stripes, &numbers)) &&
                      succeeded(lobecl_filter_run(filter));
    free(stripes);
    return done;
}

/* The same scene with other noise: each pixel takes that of the next. The reference itself would
 * not do, since its light differs from the noisy frame's enough to pass for a flash. */
static float *other_frame(const Sample *frame)
{
    const size_t count = (size_t)frame->width * frame->height * 3;
    float *color = sample_new_image(frame, 0);
    for (size_t i = 0; color && i < count; i++) {
        const size_t next = (i + 3) % count;
        color[i] = (frame->reference[i] + 0.05F) * (frame->passes[0][next] + 0.05F) /
                       (frame->reference[next] + 0.05F) -
                   0.05F;
    }
    return color;
}

/* Nothing moves, whatever the `vector` of each pixel says. */
static bool run_second_frame(const CheckRun *run, lobecl_filter *filter, float vector)
{
    const Sample *frame = run->frame;
    const lobecl_layout rgb = rgb_of(run),
                        vectors = lobecl_packed_layout(frame->width, frame->height, 2);
    float *motion = sample_new_image(frame, 0), *earlier = other_frame(frame);
    for (size_t i = 0; motion && i < (size_t)frame->width * frame->height * 2; i++)
        motion[i] = vector;
    const bool done = motion && earlier &&
                      succeeded(lobecl_filter_input(filter, "motion", motion, &vectors)) &&
                      succeeded(lobecl_filter_input(filter, "color", earlier, &rgb)) &&
                      succeeded(lobecl_filter_remember(filter, 1)) &&
                      succeeded(lobecl_filter_input(filter, "color", frame->passes[0], &rgb)) &&
                      succeeded(lobecl_filter_run_frame(filter, 2));
    free(motion);
    free(earlier);
    return done;
}

static bool run_still(const CheckRun *run, lobecl_filter *filter)
{
    return run_second_frame(run, filter, 0);
}

/* The layer is all of the earlier frame's light, and then the reference. */
static bool run_with_merged_layer(const CheckRun *run, lobecl_filter *filter)
{
    const Sample *frame = run->frame;
    const lobecl_layout rgb = rgb_of(run);
    float *beauty = sample_new_image(frame, 0), *earlier = other_frame(frame);
    const bool done =
        beauty && earlier && succeeded(lobecl_filter_output(filter, "color", beauty, &rgb)) &&
        succeeded(lobecl_filter_input(filter, "color", earlier, &rgb)) &&
        succeeded(lobecl_filter_layer(filter, 0, earlier, &rgb, run->result, &rgb)) &&
        succeeded(lobecl_filter_remember(filter, 1)) &&
        succeeded(lobecl_filter_input(filter, "color", frame->passes[0], &rgb)) &&
        succeeded(lobecl_filter_layer(filter, 0, frame->reference, &rgb, run->result, &rgb)) &&
        succeeded(lobecl_filter_run_frame(filter, 2));
    free(beauty);
    free(earlier);
    return done;
}

/* The motion must then be estimated. */
static bool run_with_wrong_vectors(const CheckRun *run, lobecl_filter *filter)
{
    return run_second_frame(run, filter, 5);
}

/* The reference stands in for the two higher moments. */
static bool run_with_moments(const CheckRun *run, lobecl_filter *filter)
{
    const Sample *frame = run->frame;
    const lobecl_layout rgb = rgb_of(run),
                        grey = lobecl_packed_layout(frame->width, frame->height, 1);
    float *counts = sample_new_image(frame, 0);
    for (size_t i = 0; counts && i < (size_t)frame->width * frame->height; i++)
        counts[i] = 16;
    const bool done = counts &&
                      succeeded(lobecl_filter_input(filter, "moment1", frame->passes[0], &rgb)) &&
                      succeeded(lobecl_filter_input(filter, "moment2", frame->reference, &rgb)) &&
                      succeeded(lobecl_filter_input(filter, "moment3", frame->reference, &rgb)) &&
                      succeeded(lobecl_filter_input(filter, "sample-count", counts, &grey)) &&
                      succeeded(lobecl_filter_run(filter));
    free(counts);
    return done;
}

static bool whole(const CheckRun *run)
{
    return with_filter(run, false, run_in_halves);
}

static bool split(const CheckRun *run)
{
    return with_filter(run, true, run_in_halves);
}

static bool layer(const CheckRun *run)
{
    return with_filter(run, false, run_with_layer);
}

static bool charts(const CheckRun *run)
{
    return with_filter(run, false, run_with_charts);
}

static bool temporal(const CheckRun *run)
{
    return with_filter(run, false, run_still);
}

static bool merged_layer(const CheckRun *run)
{
    return with_filter(run, false, run_with_merged_layer);
}

static bool flow(const CheckRun *run)
{
    return with_filter(run, false, run_with_wrong_vectors);
}

static bool moments(const CheckRun *run)
{
    return with_filter(run, false, run_with_moments);
}

/* Without a small albedo, the guide is shrunk. */
static bool upsample(const CheckRun *run)
{
    const Check *check = run->check;
    const lobecl_layout rgb = rgb_of(run);
    Sample small = {0};
    lobecl_upsampler *upsampler = NULL;
    const bool done = sample_halve(run->frame, WHOLE_PASSES, &small) &&
                      succeeded(lobecl_upsampler_create(run->context, check->filter, &upsampler)) &&
                      succeeded(lobecl_upsampler_set(upsampler, check->key, check->value)) &&
                      sample_bind_upsampler(&small, run->frame, upsampler) &&
                      succeeded(lobecl_upsampler_input(upsampler, "albedo", NULL, NULL)) &&
                      succeeded(lobecl_upsampler_output(upsampler, "color", run->result, &rgb)) &&
                      succeeded(lobecl_upsampler_run(upsampler));
    lobecl_upsampler_destroy(upsampler);
    sample_release(&small);
    return done;
}

/* Moves the picture left by a pixel. What leaves one row enters the one above. */
static void shift_left(const Sample *frame)
{
    for (int pass = 0; pass < WHOLE_PASSES; pass++) {
        const size_t channels = sample_layout(frame, pass).channels;
        const size_t count = ((size_t)frame->width * frame->height - 1) * channels;
        memmove(frame->passes[pass], frame->passes[pass] + channels, count * sizeof(float));
    }
}

/* Two small frames lie half of their pixel apart. The large one's sides are even, so that its
 * halves show no other shift. The emission is black, and is there so that its kernel runs. */
static bool jittered(const CheckRun *run)
{
    Sample large = {0}, small[2] = {{0}};
    lobecl_upsampler *upsampler = NULL;
    bool done =
        sample_make(run->frame->width & ~1U, run->frame->height & ~1U, CHECK_STEP, &large) &&
        sample_halve(&large, WHOLE_PASSES, &small[0]);
    if (done)
        shift_left(&large);
    const lobecl_layout rgb = sample_layout(&large, 0), small_rgb = sample_layout(&small[0], 0);
    float *black = done ? sample_new_image(&large, 0) : NULL;
    done = black && sample_halve(&large, WHOLE_PASSES, &small[1]) &&
           succeeded(lobecl_upsampler_create(run->context, run->check->filter, &upsampler)) &&
           succeeded(lobecl_upsampler_output(upsampler, "color", run->result, &rgb)) &&
           sample_bind_upsampler(&small[0], &large, upsampler) &&
           succeeded(lobecl_upsampler_input(upsampler, "emission", black, &small_rgb)) &&
           succeeded(lobecl_upsampler_guide(upsampler, "emission", black, &rgb)) &&
           succeeded(lobecl_upsampler_remember(upsampler, 1)) &&
           sample_bind_upsampler(&small[1], &large, upsampler) &&
           succeeded(lobecl_upsampler_run_frame(upsampler, 2));
    lobecl_upsampler_destroy(upsampler);
    free(black);
    sample_release(&small[0]);
    sample_release(&small[1]);
    sample_release(&large);
    return done;
}

/* The subframes are the frame and its reference. Their variance depends on their mean too. */
static bool accumulate(const CheckRun *run)
{
    const lobecl_layout rgb = rgb_of(run);
    const lobecl_sampling sampling = lobecl_usual_sampling(2);
    lobecl_accumulator *accumulator = NULL;
    bool done = succeeded(lobecl_accumulator_create(run->context, &sampling, &accumulator));
    for (uint32_t i = 0; i < 3 && done; i++) {
        const float *color = i % 2 ? run->frame->reference : run->frame->passes[0];
        done = succeeded(lobecl_accumulator_input(accumulator, "color", color, &rgb)) &&
               succeeded(lobecl_accumulator_add(accumulator, i));
    }
    done = done && succeeded(lobecl_accumulator_read(accumulator, "variance", run->result, &rgb));
    lobecl_accumulator_destroy(accumulator);
    return done;
}

/* It judges itself, and leaves the picture black. */
static bool transfers(const CheckRun *run)
{
    return succeeded(lobecl_context_check_transfers(run->context));
}

/* Compiling takes nearly all of the time, so checks share programs where they can. */
const Check CHECKS[] = {
    {"transfers", transfers, NULL, NULL, NULL},
    {"auto", whole, "auto", NULL, NULL},
    {"geometry", whole, "geometry", NULL, NULL},
    {"split", split, "geometry", NULL, NULL},
    {"fireflies", whole, "geometry", "fireflies", "spread"},
    {"layers", layer, "geometry", NULL, NULL},
    {"charts", charts, "geometry", NULL, NULL},
    {"temporal", temporal, "geometry", NULL, NULL},
    {"merged", merged_layer, "geometry", NULL, NULL},
    {"motion", flow, "gaussian", NULL, NULL},
    {"distribution", whole, "distribution", NULL, NULL},
    {"lobe", whole, "lobe", NULL, NULL},
    {"gaussian", whole, "gaussian", NULL, NULL},
    {"anisotropic", whole, "anisotropic", NULL, NULL},
    {"tv", whole, "tv", NULL, NULL},
    {"neighbourhood", whole, "neighbourhood", NULL, NULL},
    {"nlmeans", whole, "nlmeans", NULL, NULL},
    {"svgf", whole, "svgf", NULL, NULL},
    {"history", temporal, "svgf", NULL, NULL},
    {"statmc", whole, "statmc", "radius", "3"},
    {"moments", moments, "statmc", "radius", "3"},
    {"upsample", upsample, "lobe", "denoise", "off"},
    {"retextured", upsample, "auto", "denoise", "auto"},
    {"jittered", jittered, "auto", NULL, NULL},
    {"accumulate", accumulate, NULL, NULL, NULL},
    {0},
};
