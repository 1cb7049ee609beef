/* Small jobs that between them run every kernel that touches a picture. */
#ifndef LOBECL_CLI_SELFTEST_CHECKS_H
#define LOBECL_CLI_SELFTEST_CHECKS_H

#include "sample.h"

/* For sample_make. */
enum { CHECK_STEP = 5 };

typedef struct Check Check;

/* What a check works with. It fills `result`, which is like the frame's colour. */
typedef struct CheckRun {
    const Check *check;
    lobecl_context *context;
    const Sample *frame;
    float *result;
} CheckRun;

struct Check {
    const char *name;
    bool (*run)(const CheckRun *run); /* false after printing an error */
    const char *filter;
    const char *key, *value; /* of an option, or NULL */
};

/* The last has no name. */
extern const Check CHECKS[];

#endif
