/* The figure's table: the mean scores and times, with the best of each column marked. */
#include "figure.h"

#include "report.h"

#include <math.h>
#include <string.h>

typedef struct Column {
    const char *key, *title;
    int decimals;
} Column;

static const Column COLUMNS[] = {
    {"psnr", "PSNR", 2},     {"ssim", "SSIM", 4},           {"relmse", "relMSE", 4},
    {"flip", "FLIP", 4},     {"hdrflip", "HDR-FLIP", 4},    {"flicker", "Flicker", 4},
    {"energy", "Energy", 3}, {"device_ms", "Time (ms)", 2},
};

static void add_cell(cJSON *cells, const char *text, bool is_best)
{
    cJSON *cell = add_object(cells);
    json_add_text(cell, "text", text);
    cJSON_AddBoolToObject(cell, "is_best", is_best);
}

static bool are_of_one_set(const cJSON *a, const cJSON *b)
{
    return strcmp(lcl_json_text(a, "set"), lcl_json_text(b, "set")) == 0;
}

static double scenes_in_set(const cJSON *means, const cJSON *mean)
{
    double most = 0;
    const cJSON *other;
    cJSON_ArrayForEach (other, means)
        most = fmax(most, are_of_one_set(mean, other) ? report_number(other, "scenes") : 0);
    return most;
}

/* From the printed value to the ideal, so that equal numbers are equally bold. It is NaN for the
 * input and for a mean that misses a scene, which are not ranked. */
static double gap_of(const cJSON *means, const cJSON *mean, const Column *column)
{
    const char *key = column->key;
    if (strcmp(lcl_json_text(mean, "kind"), "input") == 0 ||
        report_number(mean, "scenes") < scenes_in_set(means, mean))
        return NAN;
    const double unit = pow(10, column->decimals);
    return fabs(rint(unit * report_number(mean, key)) -
                unit * (metric_bit(key) ? metric_named("", key)->ideal : 0));
}

static bool is_best(const cJSON *means, const cJSON *mean, const Column *column)
{
    const double gap = gap_of(means, mean, column);
    const cJSON *other;
    cJSON_ArrayForEach (other, means)
        if (are_of_one_set(mean, other) && gap_of(means, other, column) < gap)
            return false;
    return isfinite(gap);
}

static void add_row(cJSON *table, const cJSON *means, const cJSON *mean, bool is_heading)
{
    cJSON *row = add_object(table), *cells = cJSON_AddArrayToObject(row, "cells");
    cJSON_AddBoolToObject(row, "is_heading", is_heading);
    GString *name = g_string_new(lcl_json_text(mean, is_heading ? "set" : "filter"));
    const double scenes = report_number(mean, "scenes"), all = scenes_in_set(means, mean);
    if (!is_heading && scenes && scenes < all)
        g_string_append_printf(name, " (%.0f of %.0f scenes)", scenes, all);
    add_cell(cells, name->str, false);
    g_string_free(name, true);
    for (const Column *column = COLUMNS; column < COLUMNS + COUNT_OF(COLUMNS); column++) {
        if (!results_have(means, column->key))
            continue;
        const double value = report_number(mean, column->key);
        char text[32] = "";
        if (isfinite(value))
            g_snprintf(text, sizeof text, value < 1e6 ? "%.*f" : "%.*g", column->decimals, value);
        add_cell(cells, is_heading ? column->title : text,
                 !is_heading && is_best(means, mean, column));
    }
}

cJSON *figure_table(const cJSON *means)
{
    cJSON *table = cJSON_CreateArray();
    const cJSON *mean, *previous = NULL;
    cJSON_ArrayForEach (mean, means) {
        if (!previous || !are_of_one_set(mean, previous))
            add_row(table, means, mean, true);
        add_row(table, means, mean, false);
        previous = mean;
    }
    return table;
}
