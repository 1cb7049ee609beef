#include "sequence.h"

#include "filtering.h"
#include "frames.h"
#include "json_file.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A share of frames costs its neighbours' reading again, so it is long where they are drawn on. */
enum { TEMPORAL_SHARE = 24, CORES_A_HELPER = 4, MOST_HELPERS = 4, MOST_LISTED = 20 };

const Flag SEQUENCE_FLAGS[] = {
    {"frames", 0, "RANGE,...",
     "such as 1-100 or 1-100x2, for # in the names (default: all there are)"},
    {"skip-existing", 0, NULL, "leave outputs that are there, to resume"},
    {"temporal", 0, NULL, "draw on neighbouring frames, by motion vectors or positions"},
    {0},
};

static bool choose_targets(Sequence *sequence)
{
    const Arguments *arguments = sequence->arguments;
    GArray *numbers = g_array_new(false, false, sizeof(int));
    const bool done = frames_list(arguments, numbers);
    for (guint i = 0; done && i < numbers->len; i++) {
        const Target target = {g_array_index(numbers, int, i), OUTCOME_OPEN};
        if (!shot_is_skipped(arguments, target.number))
            g_array_append_val(sequence->targets, target);
    }
    if (done && sequence->targets->len < numbers->len)
        console_info("%u of %u frames are there already", numbers->len - sequence->targets->len,
                     numbers->len);
    g_array_unref(numbers);
    return done;
}

static void release_lane(void *item)
{
    Lane *lane = item;
    g_hash_table_unref(lane->filters);
    g_hash_table_unref(lane->tried);
    lobecl_context_destroy(lane->context);
}

static void destroy_filter(void *filter)
{
    lobecl_filter_destroy(filter);
}

static bool add_lane(Sequence *sequence, const char *device, GArray *lanes)
{
    const Lane empty = {sequence, NULL,
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_filter),
                        g_hash_table_new(NULL, NULL), 0};
    g_array_append_val(lanes, empty);
    Lane *lane = &g_array_index(lanes, Lane, lanes->len - 1);
    return succeeded(lobecl_context_create(device, console_log, NULL, &lane->context)) &&
           lane_filter(lane, "");
}

static bool add_lanes(Sequence *sequence, GArray *lanes)
{
    const char *device = argument(sequence->arguments, "device");
    if (g_strcmp0(device, "all") != 0)
        return add_lane(sequence, device, lanes);
    bool done = add_lane(sequence, "0", lanes);
    while (done && lobecl_context_device_at(g_array_index(lanes, Lane, 0).context, lanes->len)) {
        char index[16];
        snprintf(index, sizeof index, "%u", lanes->len);
        done = add_lane(sequence, index, lanes);
    }
    return done;
}

/* The lanes' filters have checked the option. */
static bool find_radius(Sequence *sequence)
{
    Recipe recipe = {0};
    const bool done = filtering_recipe(sequence->arguments, &recipe);
    const char *text = json_text(recipe.options, "temporal-radius");
    const lobecl_option_info *option;
    for (size_t i = 0; !text && (option = lobecl_option_at(NULL, i)); i++)
        if (strcmp(option->key, "temporal-radius") == 0)
            text = option->default_value;
    sequence->radius =
        argument(sequence->arguments, "temporal") ? (int)g_ascii_strtod(text, NULL) : 0;
    recipe_release(&recipe);
    return done;
}

/* False if no lane took a frame. */
static bool run_round(Sequence *sequence, GArray *lanes)
{
    GPtrArray *threads = g_ptr_array_new();
    for (guint i = 0; i < sequence->targets->len; i++)
        if (g_array_index(sequence->targets, Target, i).outcome == OUTCOME_TAKEN)
            g_array_index(sequence->targets, Target, i).outcome = OUTCOME_OPEN;
    parcels_begin(sequence);
    for (guint i = 0; i < lanes->len; i++)
        g_ptr_array_add(threads, g_thread_new("lane", lane_run, &g_array_index(lanes, Lane, i)));
    bool has_worked = false;
    for (guint i = 0; i < threads->len; i++)
        has_worked |= g_thread_join(threads->pdata[i]) != NULL;
    parcels_end(sequence);
    g_ptr_array_unref(threads);
    return has_worked;
}

static bool conclude(const Sequence *sequence, double wall_ms)
{
    GString *list = g_string_new("");
    guint missing = 0;
    for (guint i = 0; i < sequence->targets->len; i++) {
        const Target *target = &g_array_index(sequence->targets, Target, i);
        if (target->outcome != OUTCOME_DONE && missing++ < MOST_LISTED)
            g_string_append_printf(list, "%s%d", list->len ? "," : "", target->number);
    }
    const double *busy = sequence->busy_ms;
    if (missing < sequence->targets->len)
        console_info(
            "%u frames in %.1f s; threads spent %.1f s reading, %.1f filtering and %.1f writing",
            sequence->targets->len - missing, wall_ms / 1e3, busy[STAGE_READ] / 1e3,
            busy[STAGE_FILTER] / 1e3, busy[STAGE_WRITE] / 1e3);
    if (missing)
        console_error("%u of %u frames were not written: %s%s", missing, sequence->targets->len,
                      list->str, missing > MOST_LISTED ? ",..." : "");
    g_string_free(list, true);
    return !missing;
}

static void warn_of_lone_frames(const Sequence *sequence)
{
    const char *input = operand(sequence->arguments, 0);
    for (guint i = 0; i < sequence->targets->len; i++) {
        const int number = g_array_index(sequence->targets, Target, i).number;
        if (!frame_exists(input, number - 1) && !frame_exists(input, number + 1)) {
            console_warning("frame %d has no frame right beside it to draw on", number);
            return;
        }
    }
}

static bool run_frames(Sequence *sequence, GArray *lanes)
{
    if (!choose_targets(sequence))
        return false;
    if (!sequence->targets->len)
        return true;
    if (!add_lanes(sequence, lanes) || !find_radius(sequence))
        return false;
    char *view_layer = sequence_view_layer(sequence);
    if (view_layer)
        arguments_add(sequence->arguments, "view-layer", view_layer);
    g_free(view_layer);
    sequence->helper_count = CLAMP(g_get_num_processors() / CORES_A_HELPER, 1, MOST_HELPERS);
    sequence->share = !sequence->radius ? 1
                      : lanes->len == 1
                          ? sequence->targets->len
                          : MIN(TEMPORAL_SHARE, sequence->targets->len / lanes->len + 1);
    console_share();
    if (sequence->radius)
        warn_of_lone_frames(sequence);
    const double start = now_ms();
    while (sequence->settled < sequence->targets->len && run_round(sequence, lanes))
        continue;
    return conclude(sequence, now_ms() - start);
}

bool sequence_run(const Arguments *arguments)
{
    Sequence sequence = {.arguments = arguments_copy(arguments),
                         .targets = g_array_new(false, false, sizeof(Target))};
    GArray *lanes = g_array_new(false, false, sizeof(Lane));
    g_array_set_clear_func(lanes, release_lane);
    g_mutex_init(&sequence.lock);
    g_cond_init(&sequence.changed);
    const bool done = run_frames(&sequence, lanes);
    g_array_unref(lanes);
    g_array_unref(sequence.targets);
    g_cond_clear(&sequence.changed);
    g_mutex_clear(&sequence.lock);
    arguments_free(sequence.arguments);
    return done;
}
