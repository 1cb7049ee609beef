/* A user's weight function: its parameters, and its code as a program takes it. docs/weights.md
 * describes the file. */
#ifndef LOBECL_SPEC_WEIGHT_FILE_H
#define LOBECL_SPEC_WEIGHT_FILE_H

#include "base/user_code.h"

#include <lib/params.h>

enum { PARAMETER_BYTES = 48 };

typedef struct Parameter {
    lobecl_option_info info;
    char name[PARAMETER_BYTES], initial[PARAMETER_BYTES];
    int line;
} Parameter;

typedef struct WeightFile {
    UserCode code;
    int uses; /* USES_ bits */
    int parameter_count;
    Parameter parameters[MAX_PARAMETERS];
    CustomValues values;

} WeightFile;

lobecl_status lcl_weight_file_read(const char *path, WeightFile **out);
/* NULL is allowed. */
void lcl_weight_file_free(WeightFile *file);

/* A hyphen in the name stands for an underscore. -1 if there is none, or no file. */
int lcl_parameter_find(const WeightFile *file, const char *name);

#endif
