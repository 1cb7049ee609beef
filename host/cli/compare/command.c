#include "commands.h"
#include "figure.h"
#include "messages.h"
#include "page.h"
#include "setup.h"
#include "trial.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const Flag FILE_FLAGS[] = {
    {"output", 'o', "FOLDER", "gets index.html, results.csv and results.json"},
    {"reference", 'r', "FILE", "the converged picture (default: a scene folder's reference.exr)"},
    {"guide", 'g', "FILE", "large guides, to compare upsamplers in place of filters"},
    {"also", 0, "NAME=FILE",
     "a picture by another tool; {scene} and {input} stand for their names"},
    {"inputs", 0, "PATTERN", "the noisy files in a scene's folder (default: spp*)"},
    {"exposure", 0, "GAIN", "multiplies the light (default: that in scene.json, or 1)"},
    {"pixel", 0, "X,Y", "where to show footprints; give it up to 16 times"},
    {"figure", 0, "FILE", "also write the crops and the table as FILE.svg and FILE.tex"},
    {"crop", 0, "X,Y,SIDE", "a crop for that figure; give it up to 4 times"},
    {0},
};

static const Flag SEQUENCE_FLAGS[] = {
    {"frames", 0, "RANGE,...", "such as 1-100, for # in the names (default: all there are)"},
    {"temporal", 0, NULL, "filters draw on neighbouring frames; :temporal=on is for one alone"},
    {0},
};

static const Flag VARIANT_FLAGS[] = {
    {"filters", 0, "FILTER,...",
     "each NAME, FILE.cl or PRESET.json, then any :OPTION=VALUE or :label=TEXT; the names include "
     "fast, high, "
     "oidn, oidn-fast and oidn-best (default: all)"},
    {"oidn-library", 0, "FILE", "Intel's Open Image Denoise (default: the system's)"},
    {"metrics", 0, "NAME,...", "those to compute (default: all)"},
    {"sweep", 0, "OPTION=VALUE,...", "try every combination, and save the best as a preset"},
    {"best-by", 0, "METRIC", "that judges a sweep (default: psnr)"},
    {"runs", 0, "N", "to time of each filter (default: 1 to 5, by their length)"},
    JOB_FLAG("param"),
    {"device", 'd', NULL, NULL},
    {0},
};

static bool read_points(Comparison *comparison)
{
    const char *text;
    while ((text = argument_at(comparison->arguments, "pixel", comparison->point_count))) {
        char *comma, *end = NULL;
        const long x = strtol(text, &comma, 10),
                   y = *comma == ',' && comma > text ? strtol(comma + 1, &end, 10) : -1;
        if (x < 0 || y < 0 || x >= LOBECL_MAX_SIDE || y >= LOBECL_MAX_SIDE || end == comma + 1 ||
            *end)
            return REFUSE("pixel: expected X,Y, counted from 0 at the top left, not '%s'", text);
        if (comparison->point_count == MAX_POINTS)
            return REFUSE("pixel: at most %d can be given", MAX_POINTS);
        comparison->points[comparison->point_count++] = (Point){(int)x, (int)y};
    }
    return true;
}

static bool check_view_transform(const Arguments *arguments)
{
    return !has_view_transform(arguments) ||
           succeeded(lobecl_job_apply_view_transform(arguments_job(arguments), NULL, NULL, 0));
}

/* Whatever can be wrong with the command is found before the work starts. */
static bool prepare(Comparison *comparison, Sweeps **sweeps)
{
    const Arguments *arguments = comparison->arguments;
    long long runs = 0;
    if (!argument_integer(arguments, "runs", 1, MAX_TIMED_RUNS, &runs) ||
        !metrics_choose(arguments, &comparison->metrics) || !read_points(comparison) ||
        !scenes_find(comparison) || !check_view_transform(arguments) ||
        !succeeded(lobecl_context_create(argument(arguments, "device"), log_for_filter, comparison,
                                         &comparison->context)) ||
        !variants_choose(comparison) || !sweeps_plan(comparison, sweeps) ||
        !figure_plan(comparison))
        return false;
    comparison->runs = (int)runs;
    comparison->step_count += comparison->frame_count * comparison->variants->len;
    return comparison->folder[0] || REFUSE("the output folder's name is empty");
}

static bool compare(Comparison *comparison, Sweeps *sweeps)
{
    const lobecl_device_info *device = lobecl_context_device(comparison->context);
    results_begin(comparison);
    if (!page_begin(comparison) || !sweeps_run(comparison, sweeps) || !variants_record(comparison))
        return false;
    for (guint i = 0; i < comparison->scenes->len; i++)
        if (!scene_results_add(comparison, SCENE_AT(comparison, i)))
            return false;
    if (device != lobecl_context_device(comparison->context))
        return REFUSE("%s failed part of the way through: choose another with --device",
                      device->name);
    if (!results_write(comparison) || !page_end(comparison) || !figure_write(comparison) ||
        !output_files_commit(comparison))
        return false;
    console_flush();
    if (!argument(comparison->arguments, "quiet"))
        results_print(comparison);
    fflush(stdout);
    char *page = g_build_filename(comparison->folder, "index.html", NULL);
    console_info("open %s", page);
    g_free(page);
    return true;
}

static bool run(const Arguments *arguments)
{
    Comparison comparison = {.arguments = arguments,
                             .folder = argument(arguments, "output"),
                             .upsamples = argument(arguments, "guide"),
                             .hidden_folders = g_ptr_array_new_with_free_func(g_free),
                             .scenes = g_array_new(false, false, sizeof(Scene)),
                             .variants = g_array_new(false, false, sizeof(Variant)),
                             .other_names = g_ptr_array_new_with_free_func(g_free),
                             .results = cJSON_CreateObject(),
                             .pictures = cJSON_CreateArray(),
                             .output_files = g_ptr_array_new_with_free_func(output_file_release)};
    g_array_set_clear_func(comparison.scenes, scene_release);
    g_array_set_clear_func(comparison.variants, variant_release);
    Sweeps *sweeps = NULL;
    const bool done = prepare(&comparison, &sweeps) && compare(&comparison, sweeps);
    sweeps_release(sweeps);
    figure_release(comparison.figure);
    oidn_close(comparison.oidn);
    g_ptr_array_unref(comparison.hidden_folders);
    g_ptr_array_unref(comparison.output_files);
    g_array_unref(comparison.scenes);
    g_array_unref(comparison.variants);
    g_ptr_array_unref(comparison.other_names);
    g_bytes_unref(comparison.view_table);
    cJSON_Delete(comparison.results);
    cJSON_Delete(comparison.pictures);
    lobecl_context_destroy(comparison.context);
    return done;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .usage = "FILE[:LAYER]|FOLDER... -o FOLDER",
    .summary = "run filters on renders, and write a page of their pictures, errors and times",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .required_flag = "output",
    .groups = {{"Files:", FILE_FLAGS},
               {"Sequences:", SEQUENCE_FLAGS},
               {"Filters:", VARIANT_FLAGS},
               {"View transform of the page's pictures, which any of these turns on:",
                VIEW_TRANSFORM_FLAGS},
               {"Passes, as for denoise:", PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS},
               {"View, for the lobe filter:", VIEW_FLAGS},
               {"Filter options, for each filter that has them:", FILTER_OPTIONS}},
    .run = run,
};
