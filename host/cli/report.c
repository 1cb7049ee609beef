#include "report.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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
