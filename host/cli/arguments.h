/* Commands, and their arguments. */
#ifndef LOBECL_CLI_ARGUMENTS_H
#define LOBECL_CLI_ARGUMENTS_H

#include "console.h"

#include <lobecl/lobecl_job.h>

typedef struct Flag {
    const char *name; /* NULL ends a list */
    char letter;
    const char *value_name; /* NULL for a switch; a final ",..." makes repeats add to a list */
    const char *help;       /* NULL for an option of jobs, which the library describes */
} Flag;

// clang-format off
#define JOB_FLAG(name) {name, 0, NULL, NULL}
// clang-format on

/* These stand for the options in the library's tables. */
extern const Flag FILTER_OPTIONS[], UPSAMPLER_OPTIONS[], PASS_FLAGS[];

typedef struct FlagGroup {
    const char *title;
    const Flag *flags;
} FlagGroup;

/* The flags that every command takes beside its own. */
extern const FlagGroup COMMON_GROUP;

/* Gives each flag as the parser sees it, the library's options included. It lasts for the call. */
void group_visit_flags(const FlagGroup *group, void (*visit)(const Flag *flag));

enum { MAX_GROUPS = 10, MAX_FLAGS = 128 };

typedef struct Arguments Arguments;

typedef struct Command {
    const char *name, *usage, *summary;
    int fewest_operands, most_operands;
    const char *required_flag; /* or NULL */
    bool runs_a_program;       /* the first operand names it, and all later words are its own */
    FlagGroup groups[MAX_GROUPS];
    bool (*run)(const Arguments *arguments);
} Command;

/* Parses the words after the command's name and runs it. Gives the exit status: 1 for a failure,
 * 2 for wrong usage. */
int command_run(const Command *command, int count, const char **words);

/* A job that has every flag which comes from the library's tables. */
lobecl_job *arguments_job(const Arguments *arguments);

/* The whole command, quoted for a POSIX shell; for g_free. */
char *arguments_command_line(const Arguments *arguments);

/* Each value of a repeated flag; NULL past the last. */
const char *argument_at(const Arguments *arguments, const char *flag, int index);
/* NULL if the flag was not given, and "" for a switch that was. NULL arguments have no flags. */
const char *argument(const Arguments *arguments, const char *flag);
/* NULL past the last. */
const char *operand(const Arguments *arguments, int index);
const char *const *operands(const Arguments *arguments, size_t *count);

/* These leave `value` alone if the flag was not given. */
bool argument_number(const Arguments *arguments, const char *flag, double least, double most,
                     double *value);
bool argument_integer(const Arguments *arguments, const char *flag, long long least, long long most,
                      long long *value);

#endif
