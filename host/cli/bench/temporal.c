/* Times the frames of an animation, each of which is remembered once and then run among its
 * neighbours. The clip is the reference, sliding under noise that is new in every frame. */
#include "bench.h"
#include "compare/preset.h"
#include "setup.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { PAN_X = 2, PAN_Y = 1 }; /* pixels a frame */
enum { VECTOR_CHANNELS = 4 };

/* The ways take turns, so that other work on the machine slows them alike. */
enum { WITH_VECTORS, ESTIMATED, SINGLE, WAYS };
static const char *const WAY_KEYS[WAYS] = {NULL, "estimated", "single"};

typedef struct Way {
    lobecl_filter *filter;
    float *result;
    double device_ms[MAX_RUNS + 1], total_ms[MAX_RUNS + 1]; /* the first frame builds kernels */
} Way;

typedef struct Clip {
    Bench *bench;
    int radius;
    Sample frame; /* the one that was drawn last */
    float *vectors, *expected;
    Way ways[WAYS];
} Clip;

/* What leaves at one edge comes back at the other. */
static void slide(const Sample *still, int pass, int number, const float *from, float *to)
{
    const size_t channels = sample_layout(still, pass).channels, row = still->width * channels;
    const size_t left = (size_t)number * PAN_X % still->width * channels;
    for (size_t y = 0; y < still->height; y++, to += row) {
        const float *source = from + (y + (size_t)number * PAN_Y) % still->height * row;
        memcpy(to, source + left, (row - left) * sizeof *to);
        memcpy(to + row - left, source, left * sizeof *to);
    }
}

static void draw(const Clip *clip, int number)
{
    const Sample *still = &clip->bench->frame, *frame = &clip->frame;
    slide(still, 0, number, still->reference, frame->reference);
    for (int pass = 1; pass < WHOLE_PASSES; pass++)
        slide(still, pass, number, still->passes[pass], frame->passes[pass]);
    GRand *random = g_rand_new_with_seed((guint32)number);
    for (size_t pixel = 0; pixel < (size_t)frame->width * frame->height; pixel++) {
        const float noise = (float)g_rand_double_range(random, 0, 2);
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++)
            frame->passes[0][i] = noise * frame->reference[i];
    }
    g_rand_free(random);
}

static bool open_filter(const Clip *clip, int way, float *result, lobecl_filter **filter)
{
    const lobecl_layout rgb = sample_layout(&clip->frame, 0);
    const lobecl_layout vectors = lobecl_packed_layout(rgb.width, rgb.height, VECTOR_CHANNELS);
    return result && make_filter(clip->bench->arguments, clip->bench->context, filter) &&
           sample_bind(&clip->frame, false, *filter) &&
           succeeded(lobecl_filter_output(*filter, "color", result, &rgb)) &&
           (way != WITH_VECTORS ||
            succeeded(lobecl_filter_input(*filter, "motion", clip->vectors, &vectors)));
}

static bool open_clip(Clip *clip)
{
    const Sample *still = &clip->bench->frame;
    const size_t count = (size_t)still->width * still->height * VECTOR_CHANNELS;
    if (!sample_make(still->width, still->height, 1, &clip->frame) ||
        !(clip->expected = sample_new_image(still, 0)))
        return false;
    if (!(clip->vectors = malloc(count * sizeof *clip->vectors)))
        return REFUSE("out of memory");
    static const float VECTOR[VECTOR_CHANNELS] = {PAN_X, PAN_Y, -PAN_X, -PAN_Y};
    for (size_t i = 0; i < count; i++)
        clip->vectors[i] = VECTOR[i % VECTOR_CHANNELS];
    for (int i = 0; i < WAYS; i++) {
        Way *way = &clip->ways[i];
        way->result = sample_new_image(still, 0);
        if (!open_filter(clip, i, way->result, &way->filter))
            return false;
    }
    Preset preset = {0};
    preset_take_options(arguments_job(clip->bench->arguments), &preset);
    clip->radius = preset_temporal_radius(&preset);
    preset_release(&preset);
    return true;
}

static lobecl_status run_alone(lobecl_filter *filter, int32_t number)
{
    (void)number;
    return lobecl_filter_run(filter);
}

/* A run's time on the device includes that of remembering its frame. */
static bool time_call(Way *way, lobecl_status (*call)(lobecl_filter *, int32_t), int number,
                      int run)
{
    const double start = now_ms();
    if (!succeeded(call(way->filter, number)))
        return false;
    way->total_ms[run] += now_ms() - start;
    if (call != lobecl_filter_remember)
        way->device_ms[run] = lobecl_filter_last_run(way->filter)->device_ms;
    return true;
}

/* The runs are of the frames from the radius on, so that each has a full window. */
static bool play(Clip *clip)
{
    Way *ways = clip->ways;
    for (int run = -2 * clip->radius; run <= clip->bench->runs; run++) {
        const int number = run + clip->radius, newest = number + clip->radius;
        draw(clip, newest);
        for (int i = 0; i < SINGLE; i++)
            if (!time_call(&ways[i], lobecl_filter_remember, newest, MAX(run, 0)))
                return false;
        if (run < 0)
            continue;
        draw(clip, number);
        for (int i = 0; i < WAYS; i++)
            if (!time_call(&ways[i], i == SINGLE ? run_alone : lobecl_filter_run_frame, number,
                           run))
                return false;
        if (!bench_take_limits(clip->bench))
            return false;
    }
    return true;
}

/* The last frame again, by the plain schedule. */
static bool find_expected(const Clip *clip, int way)
{
    const int last = clip->radius + clip->bench->runs;
    lobecl_filter *plain = NULL;
    bool done = open_filter(clip, way, clip->expected, &plain) &&
                succeeded(lobecl_filter_set(plain, "schedule", "direct"));
    for (int number = last - clip->radius; done && way != SINGLE && number <= last + clip->radius;
         number++) {
        draw(clip, number);
        done = succeeded(lobecl_filter_remember(plain, number));
    }
    draw(clip, last);
    done = done && succeeded(way == SINGLE ? lobecl_filter_run(plain)
                                           : lobecl_filter_run_frame(plain, last));
    lobecl_filter_destroy(plain);
    return done;
}

static bool report_way(Clip *clip, int index)
{
    const Bench *bench = clip->bench;
    Way *way = &clip->ways[index];
    cJSON *figures =
        WAY_KEYS[index] ? cJSON_AddObjectToObject(bench->report, WAY_KEYS[index]) : bench->report;
    report_add(figures, "device_ms", median_of(way->device_ms + 1, bench->runs));
    report_add(figures, "total_ms", median_of(way->total_ms + 1, bench->runs));
    report_add(figures, "peak_bytes", (double)lobecl_filter_last_run(way->filter)->peak_bytes);
    lobecl_filter_forget(way->filter);
    return find_expected(clip, index) &&
           bench_check(&clip->frame, way->result, clip->expected, figures);
}

bool bench_temporal(Bench *bench)
{
    Clip *clip = g_new0(Clip, 1);
    clip->bench = bench;
    bench_name_filter(bench);
    bool done = open_clip(clip) && play(clip);
    for (int i = 0; i < WAYS; i++) {
        done = done && report_way(clip, i);
        lobecl_filter_destroy(clip->ways[i].filter);
        free(clip->ways[i].result);
    }
    sample_release(&clip->frame);
    free(clip->vectors);
    free(clip->expected);
    g_free(clip);
    return done;
}
