#include "report.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double now_ms(void)
{
    return (double)g_get_monotonic_time() / 1e3;
}

static int ascending(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[count / 2];
}

void report_add(cJSON *report, const char *key, double value)
{
    cJSON_AddNumberToObject(report, key, round(value * 1e4) / 1e4);
}

double report_number(const cJSON *report, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(report, key));
}

bool report_print_json(const cJSON *report)
{
    char *text = cJSON_Print(report);
    if (!text)
        return REFUSE("out of memory");
    puts(text);
    cJSON_free(text);
    return true;
}

cJSON *report_add_frame(cJSON *report, int number)
{
    cJSON *frames = cJSON_GetObjectItem(report, "frames"), *frame = cJSON_CreateObject();
    cJSON_AddItemToArray(frames ? frames : cJSON_AddArrayToObject(report, "frames"), frame);
    cJSON_AddNumberToObject(frame, "frame", number);
    return frame;
}

static double mean_of(const cJSON *frames, const char *key)
{
    double sum = 0, count = 0;
    const cJSON *frame;
    cJSON_ArrayForEach (frame, frames) {
        if (cJSON_HasObjectItem(frame, key)) {
            sum += report_number(frame, key);
            count++;
        }
    }
    return sum / count;
}

void report_average_frames(cJSON *report)
{
    const cJSON *frames = cJSON_GetObjectItem(report, "frames"), *frame, *figure;
    cJSON_ArrayForEach (frame, frames) {
        cJSON_ArrayForEach (figure, frame) {
            const char *key = figure->string;
            if (strcmp(key, "frame") != 0 && !cJSON_HasObjectItem(report, key))
                cJSON_AddNumberToObject(report, key, mean_of(frames, key));
        }
    }
}

cJSON *json_read(const char *path, const char *kind)
{
    char problem[JSON_PROBLEM_BYTES];
    cJSON *root = lcl_json_read(path, kind, problem);
    if (!root)
        console_error("%s: %s", path, problem);
    return root;
}

static cJSON *valid_text(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    cJSON *value = cJSON_CreateString(valid);
    g_free(valid);
    return value;
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, text ? valid_text(text) : cJSON_CreateNull());
}

bool option_names_file(const char *key)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++)
        if (strcmp(option->key, key) == 0)
            return option->type == LOBECL_OPTION_PATH;
    return false;
}

cJSON *json_option_value(const char *key, const char *text)
{
    char *end;
    const double number = g_ascii_strtod(text, &end);
    const bool is_number = end != text && !*end && isfinite(number) && !option_names_file(key);
    return is_number ? cJSON_CreateNumber(number) : valid_text(text);
}
