/* Setting and reading a job's options, which options.def lists. */
#ifndef LOBECL_JOB_OPTIONS_H
#define LOBECL_JOB_OPTIONS_H

#include "job/state.h"

typedef enum RunKind { RUN_DENOISE = 1, RUN_UPSAMPLE = 2, ANY_RUN = 3 } RunKind;

/* Refuses an option that this kind of run would ignore. */
lobecl_status lcl_options_check(const lobecl_job *job, RunKind kind);

/* NULL if the option is not set, if it is a switch that is off, or if `job` is NULL. */
const char *lcl_option(const lobecl_job *job, const char *key);
double lcl_option_number(const lobecl_job *job, const char *key, double usual);
/* The same for an option of the filter, which the preset may supply. */
const char *lcl_filter_option(const lobecl_job *job, const char *key);

/* The options that name passes, each of which is called after its role; NULL past the last. */
const char *lcl_pass_option_at(size_t index);

#endif
