/* Tries one change of tuning after another. Each is tried on all kernels at once, as their steps
 * are timed apart, and kept for those that it makes faster. */
#include "base/paths.h"
#include "workload.h"

#include <string.h>

enum { MAX_KERNELS = 24, PAIRS = 9, MOST_LOSSES = 1 };

static const char *const GPU_CHANGES[] = {"tiled=0",         "bakes=0",
                                          "rows=1",          "rows=4",
                                          "layer_rows=2",    "layer_rows=4",
                                          "layer_rows=16",   "layer_items=0",
                                          "group_width=16",  "group_width=64",
                                          "group_height=2",  "group_height=4",
                                          "group_height=16", NULL};
static const char *const CPU_CHANGES[] = {
    "lanes=4",      "lanes=8", "lanes=16", "layer_rows=1", "layer_rows=2", "layer_rows=3",
    "layer_rows=4", "rows=2",  "bakes=1",  "span=32",      "span=512",     "turns=4",
    "turns=64",     NULL};

typedef struct Search {
    Workload workload;
    const char *kernels[MAX_KERNELS];
    int kernel_count;
    GPtrArray *words; /* of the best tuning so far, each KERNEL.FIELD=VALUE */
} Search;

typedef struct Timings {
    int losses;
    double least_before, least_after; /* ms */
} Timings;

/* A smaller gain is taken for noise. */
static bool is_faster(double ms, double other_ms)
{
    return ms < 0.97 * other_ms;
}

/* -1 past the most that are tuned. */
static int kernel_index(Search *search, const char *kernel)
{
    for (int i = 0; i < search->kernel_count; i++)
        if (strcmp(search->kernels[i], kernel) == 0)
            return i;
    if (search->kernel_count == MAX_KERNELS)
        return -1;
    search->kernels[search->kernel_count] = kernel;
    return search->kernel_count++;
}

/* The first words, the best so far, and then the change. */
static bool apply(const Search *search, const char *first, const char *change)
{
    GString *text = g_string_new(first);
    for (guint i = 0; i < search->words->len; i++)
        g_string_append_printf(text, "%s ", (const char *)search->words->pdata[i]);
    g_string_append(text, change);
    const bool done = succeeded(
        lobecl_context_set_tuning(search->workload.bench->context, g_strchomp(text->str)));
    g_string_free(text, true);
    return done;
}

static bool time_kernels(Search *search, const char *change, double ms[MAX_KERNELS])
{
    if (!apply(search, TIMES_STEPS, change) || workload_run(&search->workload) != LOBECL_OK)
        return false;
    memset(ms, 0, MAX_KERNELS * sizeof *ms);
    const lobecl_step_info *step;
    for (size_t i = 0; (step = workload_step_at(&search->workload, i)); i++) {
        const int kernel = kernel_index(search, step->kernel);
        if (kernel >= 0)
            ms[kernel] += step->device_ms;
    }
    return true;
}

/* The kernel's words that begin as `word` does, for `start` characters, give way to it. NULL only
 * removes them. */
static void replace(Search *search, int kernel, const char *word, size_t start)
{
    const char *name = lcl_path_name(search->kernels[kernel]);
    const int length = (int)strcspn(name, ".");
    char *prefix = g_strdup_printf("%.*s.%.*s", length, name, (int)start, word ? word : "");
    for (guint i = search->words->len; i-- > 0;)
        if (g_str_has_prefix(search->words->pdata[i], prefix))
            g_ptr_array_remove_index(search->words, i);
    if (word)
        g_ptr_array_add(search->words, g_strdup_printf("%.*s.%s", length, name, word));
    g_free(prefix);
}

/* In turns with the best so far, since a machine's speed drifts. A change must win nearly every
 * pair, and by the least times too, which other programs disturb least. */
static void try_change(Search *search, const char *change)
{
    const Workload *workload = &search->workload;
    double before[MAX_KERNELS], after[MAX_KERNELS];
    if (!time_kernels(search, change, after) ||
        !bench_agrees(&workload->bench->frame, workload->result, workload->expected)) {
        console_warning("%s fails or gives a wrong picture on this device, and is left out",
                        change);
        return;
    }
    Timings timings[MAX_KERNELS] = {{0}};
    bool has_hope = true;
    for (int pair = 0; pair < PAIRS && has_hope; pair++) {
        if (!time_kernels(search, "", before) || !time_kernels(search, change, after))
            return;
        has_hope = false;
        for (int i = 0; i < search->kernel_count; i++) {
            Timings *timing = &timings[i];
            timing->losses += !is_faster(after[i], before[i]);
            timing->least_before = pair ? MIN(timing->least_before, before[i]) : before[i];
            timing->least_after = pair ? MIN(timing->least_after, after[i]) : after[i];
            has_hope |= timing->losses <= MOST_LOSSES;
        }
    }
    for (int i = 0; i < search->kernel_count; i++)
        if (timings[i].losses <= MOST_LOSSES &&
            is_faster(timings[i].least_after, timings[i].least_before))
            replace(search, i, change, strcspn(change, "=") + 1);
}

/* Other kernels keep the words that they have. */
static bool search_all(Search *search)
{
    const lobecl_context *context = search->workload.bench->context;
    char **kept = g_strsplit_set(lobecl_context_tuning(context), " ,", 0);
    for (char **word = kept; *word; word++)
        if (strchr(*word, '.'))
            g_ptr_array_add(search->words, g_strdup(*word));
    g_strfreev(kept);
    double unused[MAX_KERNELS];
    if (!time_kernels(search, "", unused))
        return succeeded(LOBECL_ERROR_DEVICE);
    for (int i = 0; i < search->kernel_count; i++)
        replace(search, i, NULL, 0);
    const char *const *changes =
        lobecl_context_device(context)->type == LOBECL_DEVICE_CPU ? CPU_CHANGES : GPU_CHANGES;
    for (size_t i = 0; changes[i]; i++) {
        console_progress(i, g_strv_length((char **)changes), "trying %s", changes[i]);
        try_change(search, changes[i]);
    }
    return apply(search, "", "");
}

bool tune_for(Bench *bench, Work work)
{
    Search search = {.words = g_ptr_array_new_with_free_func(g_free)};
    const bool done = workload_open(bench, work, &search.workload) && search_all(&search);
    workload_close(&search.workload);
    g_ptr_array_unref(search.words);
    return done;
}
