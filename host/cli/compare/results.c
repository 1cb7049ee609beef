/* The figures of a comparison: as JSON, as CSV and on the terminal. */
#include "comparison.h"

#include "report.h"

#include <math.h>
#include <string.h>

enum { RESULTS_VERSION = 1 };

static const char *figure_at(size_t index)
{
    static const char *const TIMES[] = {"device_ms", "total_ms", NULL};
    size_t metrics = 0;
    while (metric_at(metrics))
        metrics++;
    return index < metrics ? metric_at(index)->name : TIMES[index - metrics];
}

void results_begin(Comparison *comparison)
{
    cJSON *results = comparison->results;
    const lobecl_device_info *device = lobecl_context_device(comparison->context);
    char *command = arguments_command_line(comparison->arguments);
    cJSON_AddNumberToObject(results, "lobecl_results", RESULTS_VERSION);
    json_add_text(results, "version", lobecl_version());
    json_add_text(results, "device", device->name);
    json_add_text(results, "platform", device->platform);
    json_add_text(results, "driver", device->driver);
    json_add_text(results, "command", command);
    g_free(command);
    static const char *const LISTS[] = {"filters", "scenes", "results", "means", "sweeps"};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        cJSON_AddArrayToObject(results, LISTS[i]);
}

cJSON *results_add_row(const Comparison *comparison, const Scene *scene, const char *name,
                       const char *kind, const Preset *preset)
{
    cJSON *row = add_object(results_list(comparison, "results"));
    json_add_text(row, "scene", scene->name);
    json_add_text(row, "set", scene->set);
    json_add_text(row, "filter", name);
    json_add_text(row, "kind", kind);
    cJSON_AddItemToObject(row, "options", preset_typed_options(preset ? preset : &(Preset){0}));
    return row;
}

void results_average(const GPtrArray *rows, cJSON *mean)
{
    const char *key;
    int most = 0;
    for (size_t i = 0; (key = figure_at(i)); i++) {
        double sum = 0;
        int count = 0;
        for (guint k = 0; k < rows->len; k++) {
            const double value = report_number(rows->pdata[k], key);
            count += isfinite(value) != 0;
            sum += isfinite(value) ? value : 0;
        }
        if (count)
            cJSON_AddNumberToObject(mean, key, sum / count);
        most = MAX(most, count);
    }
    cJSON_AddNumberToObject(mean, "scenes", most);
}

bool results_have(const cJSON *rows, const char *key)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, rows)
        if (cJSON_HasObjectItem(row, key))
            return true;
    return false;
}

/* For each set and filter, in the order in which they first appear. */
static void add_means(const Comparison *comparison)
{
    GHashTable *by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    cJSON *row;
    cJSON_ArrayForEach (row, results_list(comparison, "results")) {
        if (strcmp(lcl_json_text(row, "kind"), "sweep") == 0)
            continue;
        char *key = g_strconcat(lcl_json_text(row, "set"), "/", lcl_json_text(row, "filter"), NULL);
        GPtrArray *rows = g_hash_table_lookup(by_key, key);
        if (!rows)
            g_ptr_array_add(groups, rows = g_ptr_array_new());
        g_hash_table_insert(by_key, key, rows);
        g_ptr_array_add(rows, row);
    }
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *rows = groups->pdata[i];
        cJSON *mean = add_object(results_list(comparison, "means"));
        static const char *const NAMES[] = {"set", "filter", "kind"};
        for (size_t k = 0; k < COUNT_OF(NAMES); k++)
            json_add_text(mean, NAMES[k], lcl_json_text(rows->pdata[0], NAMES[k]));
        results_average(rows, mean);
    }
    g_ptr_array_unref(groups);
    g_hash_table_unref(by_key);
}

/* As KEY=VALUE KEY=VALUE, for g_free. */
static char *options_text(const cJSON *options)
{
    GString *text = g_string_new("");
    const cJSON *option;
    cJSON_ArrayForEach (option, options) {
        g_string_append_printf(text, "%s%s=", text->len ? " " : "", option->string);
        if (cJSON_IsNumber(option))
            g_string_append_printf(text, "%.15g", option->valuedouble);
        else
            g_string_append(text, option->valuestring);
    }
    return g_string_free(text, false);
}

/* Spreadsheets take some first characters for the start of a formula, unless an apostrophe leads.
 */
static void write_text_cell(FILE *stream, const char *text, const char *ending)
{
    GString *cell = g_string_new(text);
    const char first = cell->str[strspn(cell->str, " ")];
    if (first && strchr("=+-@\t\r\n", first))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    fprintf(stream, strpbrk(cell->str, "\",;\t\r\n") ? "\"%s\"%s" : "%s%s", cell->str, ending);
    g_string_free(cell, true);
}

/* Programs may count the columns, so new ones go at the end. */
static const char *const COLUMNS[] = {"scene",    "filter", "kind",    "options", "psnr",
                                      "ssim",     "relmse", "flip",    "energy",  "device_ms",
                                      "total_ms", "note",   "hdrflip", "flicker"};

static void write_line(FILE *stream, const cJSON *row, const cJSON *figures)
{
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        const char *ending = i + 1 < COUNT_OF(COLUMNS) ? "," : "\r\n";
        const cJSON *own = cJSON_GetObjectItem(row, COLUMNS[i]);
        const double value = report_number(figures, COLUMNS[i]);
        char *options = cJSON_IsObject(own) ? options_text(own) : NULL;
        if (isfinite(value))
            fprintf(stream, "%.8g%s", value, ending);
        else
            write_text_cell(stream, options ? options : cJSON_GetStringValue(own), ending);
        g_free(options);
    }
}

/* With a line for each row, or for each frame of each row. */
static bool write_table(Comparison *comparison, bool by_frame)
{
    FILE *stream = output_file_open(comparison, by_frame ? "frames.csv" : "results.csv");
    if (!stream)
        return false;
    fputs(by_frame ? "frame," : "", stream);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        write_text_cell(stream, COLUMNS[i], i + 1 < COUNT_OF(COLUMNS) ? "," : "\r\n");
    const cJSON *row, *frame;
    cJSON_ArrayForEach (row, results_list(comparison, "results")) {
        const cJSON *frames = by_frame ? cJSON_GetObjectItem(row, "frames") : NULL;
        if (!by_frame)
            write_line(stream, row, row);
        cJSON_ArrayForEach (frame, frames) {
            fprintf(stream, "%.0f,", report_number(frame, "frame"));
            write_line(stream, row, frame);
        }
    }
    return true;
}

bool results_write(Comparison *comparison)
{
    add_means(comparison);
    if (!write_table(comparison, false) ||
        (results_have(results_list(comparison, "scenes"), "frames") &&
         !write_table(comparison, true)))
        return false;
    FILE *json = output_file_open(comparison, "results.json");
    if (!json)
        return false;
    char *text = cJSON_Print(comparison->results);
    if (!text)
        return REFUSE("out of memory");
    fprintf(json, "%s\n", text);
    cJSON_free(text);
    return true;
}

static void print_means(const cJSON *means, int width)
{
    const char *key, *set = NULL;
    double scenes = 0;
    const cJSON *mean;
    cJSON_ArrayForEach (mean, means) {
        if (g_strcmp0(set, lcl_json_text(mean, "set")) != 0) {
            printf("%s", set ? "\n" : "");
            console_print_cell(set = lcl_json_text(mean, "set"), width);
            for (size_t i = 0; (key = figure_at(i)); i++)
                if (results_have(means, key))
                    printf("%10s", key);
            putchar('\n');
        }
        console_print_cell(lcl_json_text(mean, "filter"), width);
        for (size_t i = 0; (key = figure_at(i)); i++) {
            const double value = report_number(mean, key);
            if (isfinite(value))
                printf(" %9.*f", i == 0 || g_str_has_suffix(key, "_ms") ? 2 : 4, value);
            else if (results_have(means, key))
                printf("%10s", "-");
        }
        /* A set starts with its input. */
        if (strcmp(lcl_json_text(mean, "kind"), "input") == 0)
            scenes = report_number(mean, "scenes");
        if (report_number(mean, "scenes") < scenes)
            printf("  (only %.0f of %.0f scenes)", report_number(mean, "scenes"), scenes);
        putchar('\n');
    }
}

void results_print(const Comparison *comparison)
{
    const cJSON *means = results_list(comparison, "means"), *item;
    size_t width = 0;
    cJSON_ArrayForEach (item, means)
        width = MAX(width,
                    MAX(strlen(lcl_json_text(item, "filter")), strlen(lcl_json_text(item, "set"))));
    print_means(means, (int)MIN(width, 48));
    cJSON_ArrayForEach (item, results_list(comparison, "sweeps")) {
        if (!lcl_json_text(item, "preset"))
            continue;
        char *options =
            options_text(cJSON_GetObjectItem(cJSON_GetObjectItem(item, "best"), "options"));
        char *preset = g_build_filename(comparison->folder, lcl_json_text(item, "preset"), NULL);
        char *line = g_strdup_printf("%s is best by %s at %s: %s", lcl_json_text(item, "filter"),
                                     lcl_json_text(item, "best_by"), options, preset);
        putchar('\n');
        console_print_cell(line, 0);
        putchar('\n');
        g_free(line);
        g_free(preset);
        g_free(options);
    }
}
