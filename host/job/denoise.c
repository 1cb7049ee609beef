/* lobecl_job_denoise: one file, a sequence, or several files into a folder. */
#include "io/codecs/format.h"
#include "job/batch.h"
#include "job/options.h"
#include "job/outputs.h"
#include "job/sequence.h"
#include "job/single.h"

#include <string.h>

static lobecl_status denoise_sequence(lobecl_job *job, const char *input, const char *output)
{
    GArray *numbers = g_array_new(false, false, sizeof(int));
    lobecl_status status = lcl_sequence_numbers(job, input, output, numbers);
    if (status == LOBECL_OK) {
        BeautyChoice choice = lcl_sequence_beauty(job, input, numbers);
        status =
            lcl_batch_run_sequence(job, &lcl_denoising_stages, input, output, numbers, &choice);
        lcl_choice_release(&choice);
    }
    g_array_unref(numbers);
    return status;
}

static lobecl_status check_format(lobecl_job *job, const char *output)
{
    const char *key = lcl_option(job, "keep-passes")  ? "keep-passes"
                      : lcl_layers_include_light(job) ? "layers"
                                                      : NULL;
    if (key && !lcl_path_ends_in(output, ".exr"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--%s needs an .exr to hold the layers, not %s", key,
                    output);
    return lcl_output_check_format(job, output);
}

static bool is_writable_name(const char *path)
{
    const Format *format;
    return lcl_format_of_path(path, &format) == LOBECL_OK;
}

/* The input's own name, for g_free. A format that cannot be written gives way to OpenEXR. */
static char *output_in(const char *folder, const char *input)
{
    const LayerPath path = lcl_layer_path(input);
    const char *name = lcl_path_name(path.file), *dot = strrchr(name, '.');
    /* The file of a sequence's pattern does not exist, so any layer is still attached. */
    const size_t stem = dot ? (size_t)(dot - name) : strlen(name);
    char *own = g_strndup(name, stem + strcspn(name + stem, ":"));
    char *new_name =
        is_writable_name(own) ? g_strdup(own) : g_strdup_printf("%.*s.exr", (int)stem, name);
    char *output = g_build_filename(folder, new_name, NULL);
    g_free(new_name);
    g_free(own);
    return output;
}

/* `inputs_by_output` owns the outputs' names. */
static lobecl_status add_file(lobecl_job *job, const char *input, const char *folder,
                              GHashTable *inputs_by_output, GArray *tasks)
{
    char *output = output_in(folder, input);
    const char *other = g_hash_table_lookup(inputs_by_output, output);
    if (other) {
        lcl_set_error("%s and %s would both be written to %s", other, input, output);
        g_free(output);
        return LOBECL_ERROR_ARGUMENT;
    }
    g_hash_table_insert(inputs_by_output, output, (void *)input);
    g_array_append_val(tasks, ((Task){input, output, -1, TASK_OPEN}));
    if (lcl_is_sequence(job, input) || lcl_option(job, "temporal") || lcl_option(job, "weight-map"))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "a sequence, --frames, --temporal and --weight-map need a single input");
    return check_format(job, output);
}

/* Through links, one input's output may be another input. */
static lobecl_status spare_inputs(const GArray *tasks)
{
    GHashTable *inputs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < tasks->len; i++) {
        const char *input = TASK_AT(tasks, i)->input;
        const unsigned long long identity = lcl_path_identity(lcl_layer_path(input).file);
        g_hash_table_insert(inputs, g_memdup2(&identity, sizeof identity), (void *)input);
    }
    lobecl_status status = LOBECL_OK;
    for (guint i = 0; i < tasks->len && status == LOBECL_OK; i++) {
        const char *output = TASK_AT(tasks, i)->output;
        const unsigned long long identity = lcl_path_identity(output);
        const char *input = identity ? g_hash_table_lookup(inputs, &identity) : NULL;
        if (input && lcl_paths_are_same(lcl_layer_path(input).file, output))
            status = lcl_output_refuse_input(output);
    }
    g_hash_table_unref(inputs);
    return status;
}

static lobecl_status denoise_files(lobecl_job *job, const char *const *inputs, size_t count,
                                   const char *folder)
{
    if (is_writable_name(folder))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "several inputs need a folder as their output, but %s names a picture", folder);
    GArray *tasks = g_array_new(false, false, sizeof(Task));
    GHashTable *inputs_by_output = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    lobecl_status status = LOBECL_OK;
    for (size_t i = 0; i < count && status == LOBECL_OK; i++)
        status = add_file(job, inputs[i], folder, inputs_by_output, tasks);
    if (status == LOBECL_OK)
        status = spare_inputs(tasks);
    if (status == LOBECL_OK)
        status = lcl_batch_run(job, &lcl_denoising_stages, tasks, NULL);
    g_hash_table_unref(inputs_by_output);
    g_array_unref(tasks);
    return status;
}

static lobecl_status denoise_input(lobecl_job *job, const char *input, const char *output)
{
    const bool is_folder =
        output[0] && (!lcl_path_name(output)[0] ||
                      (g_file_test(output, G_FILE_TEST_IS_DIR) && !is_writable_name(output)));
    char *path = is_folder ? output_in(output, input) : g_strdup(output);
    lobecl_status status = check_format(job, path);
    if (status == LOBECL_OK)
        status = lcl_is_sequence(job, input)
                     ? denoise_sequence(job, input, path)
                     : lcl_single_run(job, &lcl_denoising_stages, input, path);
    g_free(path);
    return status;
}

lobecl_status lobecl_job_denoise(lobecl_job *job, const char *const *inputs, size_t count,
                                 const char *output)
{
    bool is_whole = job && inputs && count && output;
    for (size_t i = 0; is_whole && i < count; i++)
        is_whole = inputs[i];
    if (!is_whole)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "lobecl_job_denoise: the job, an input or the output is missing");
    job->info = (lobecl_job_info){0};
    TRY(lcl_options_check(job, RUN_DENOISE));
    if (count > 1 && !output[0])
        return FAIL(LOBECL_ERROR_ARGUMENT, "the output folder's name is empty");
    return lcl_job_end_run(job, count > 1 ? denoise_files(job, inputs, count, output)
                                          : denoise_input(job, inputs[0], output));
}
