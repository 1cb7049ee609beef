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
