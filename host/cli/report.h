/* Figures for people and programs. */
#ifndef LOBECL_CLI_REPORT_H
#define LOBECL_CLI_REPORT_H

#include "console.h"

#include <cjson/cJSON.h>

/* Of a clock that is never set. */
double now_ms(void);

/* Sorts the values. */
double median_of(double *values, int count);
/* To four decimals. */
void report_add(cJSON *report, const char *key, double value);
double report_number(const cJSON *report, const char *key);
bool report_print_json(const cJSON *report);

#endif
