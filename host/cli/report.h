/* Figures for people and programs. */
#ifndef LOBECL_CLI_REPORT_H
#define LOBECL_CLI_REPORT_H

#include "base/json.h"
#include "console.h"

/* Of a clock that is never set. */
double now_ms(void);

/* Sorts the values. */
double median_of(double *values, int count);
/* To four decimals. */
void report_add(cJSON *report, const char *key, double value);
double report_number(const cJSON *report, const char *key);
bool report_print_json(const cJSON *report);

/* Adds an item to the report's list "frames", for the figures of one frame of a sequence. */
cJSON *report_add_frame(cJSON *report, int number);
/* Adds each figure's mean over those of the report's frames that have it. */
void report_average_frames(cJSON *report);

/* NULL after printing an error. `kind` is such as "a preset". */
cJSON *json_read(const char *path, const char *kind);
/* Bytes that are not UTF-8, as a file's name may hold, are replaced. NULL adds null. */
void json_add_text(cJSON *object, const char *key, const char *text);
/* The value of a filter's option: a number where the text is one. */
cJSON *json_option_value(const char *key, const char *text);
bool option_names_file(const char *key);

#endif
