/* A user's weight function: its parameters, and its code as a program takes it. docs/weights.md
 * describes the file. */
#ifndef LOBECL_CUSTOM_WEIGHT_FILE_H
#define LOBECL_CUSTOM_WEIGHT_FILE_H

#include "base/text.h"

#include <params.h>

/* The user's file, as compilers' messages name it. */
#define WEIGHT_FILE_MARK "users_weight_file"

enum { PARAMETER_BYTES = 48 };

typedef struct Parameter {
    lobecl_option_info info;
    char name[PARAMETER_BYTES], initial[PARAMETER_BYTES];
    int line;
} Parameter;

typedef struct WeightFile {
    Text path, code; /* the code goes after a program's own */
    int uses;        /* USES_ bits */
    int parameter_count;
    Parameter parameters[MAX_PARAMETERS];
    CustomValues values;
    /* Where the code cannot be compiled for vectors of pixels, and why; else 0. */
    int scalar_line;
    char scalar_cause[48];
    bool is_reported;
} WeightFile;

lobecl_status lcl_weight_file_read(const char *path, WeightFile **out);
/* NULL is allowed. */
void lcl_weight_file_free(WeightFile *file);

/* A hyphen in the name stands for an underscore. -1 if there is none, or no file. */
int lcl_parameter_find(const WeightFile *file, const char *name);

/* The line of the user's file that a compiler's message names, with `cause` at the rest of the
 * message; 0 if it names none. */
int lcl_weight_file_blame(const char *message, const char **cause);

#endif
