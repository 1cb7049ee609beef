#include "arguments.h"

#include "cleanup.h"

#include <glib.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_BYTES = 256, WIDEST_CHOICES = 24, USAGE_STATUS = 2 };

struct Arguments {
    poptContext parser;
    const char *command, **words, **operands;
    int word_count, operand_count, flag_count;
    const char *names[MAX_FLAGS];
    GPtrArray *values[MAX_FLAGS]; /* NULL for a flag that was not given */
    bool is_list[MAX_FLAGS], is_switch[MAX_FLAGS];
    bool is_for_job[MAX_FLAGS];
    lobecl_job *job;
    /* What the parser points into: */
    char help[MAX_FLAGS][HELP_BYTES];
    struct poptOption rows[MAX_FLAGS + MAX_GROUPS + 1], tables[MAX_GROUPS + 2];
    int row_count, table_count;
};

const Flag FILTER_OPTIONS[] = {{0}}, UPSAMPLER_OPTIONS[] = {{0}}, PASS_FLAGS[] = {{0}};

static const Flag COMMON_FLAGS[] = {
    {"quiet", 'q', NULL, "print only errors"},
    {"verbose", 'v', NULL, "also print each stage's time, builds and compiler logs"},
    {"help", 'h', NULL, "show this help"},
    {0},
};
const FlagGroup COMMON_GROUP = {"Messages:", COMMON_FLAGS};

static void add_flag(Arguments *arguments, const Flag *flag, bool is_for_job)
{
    arguments->is_for_job[arguments->flag_count] = is_for_job;
    arguments->is_switch[arguments->flag_count] = !flag->value_name;
    arguments->is_list[arguments->flag_count] =
        flag->value_name && strstr(flag->value_name, ",...");
    arguments->names[arguments->flag_count++] = flag->name;
    arguments->rows[arguments->row_count++] =
        (struct poptOption){.longName = flag->name,
                            .shortName = flag->letter,
                            .argInfo = flag->value_name ? POPT_ARG_STRING : POPT_ARG_NONE,
                            .val = arguments->flag_count,
                            .descrip = flag->help,
                            .argDescrip = flag->value_name};
}

static void add_options(Arguments *arguments, bool of_filters)
{
    const lobecl_option_info *option;
    for (size_t i = 0;
         (option = of_filters ? lobecl_option_at(NULL, i) : lobecl_upsampler_option_at(i)); i++) {
        char *help = arguments->help[arguments->flag_count];
        /* The widest flag sets the column of all help. */
        const bool is_wide = option->choices && strlen(option->choices) > WIDEST_CHOICES;
        char *choices = g_strdelimit(g_strdup(is_wide ? option->choices : ""), "|", ' ');
        snprintf(help, HELP_BYTES, "%s%s%s (default: %s)", option->help,
                 is_wide ? ", one of: " : "", choices, option->default_value);
        g_free(choices);
        const char *value = option->type == LOBECL_OPTION_PATH   ? "FILE"
                            : option->type == LOBECL_OPTION_SIZE ? "SIZE"
                                                                 : "N";
        add_flag(arguments,
                 &(Flag){option->key, 0,
                         is_wide           ? "NAME"
                         : option->choices ? option->choices
                                           : value,
                         help},
                 true);
    }
}

/* The option that the flag names, or with PASS_FLAGS, every pass. */
static void add_job_options(Arguments *arguments, const Flag *flag)
{
    const lobecl_job_option_info *option;
    for (size_t i = 0; (option = lobecl_job_option_at(i)); i++)
        if (flag == PASS_FLAGS ? g_strcmp0(option->value_name, "PASS") == 0
                               : strcmp(option->key, flag->name) == 0)
            add_flag(arguments,
                     &(Flag){option->key, flag->letter, option->value_name, option->help}, true);
}

static void add_group(Arguments *arguments, const FlagGroup *group)
{
    arguments->tables[arguments->table_count++] =
        (struct poptOption){.argInfo = POPT_ARG_INCLUDE_TABLE,
                            .arg = &arguments->rows[arguments->row_count],
                            .descrip = group->title};
    if (group->flags == FILTER_OPTIONS || group->flags == UPSAMPLER_OPTIONS)
        add_options(arguments, group->flags == FILTER_OPTIONS);
    if (group->flags == PASS_FLAGS)
        add_job_options(arguments, PASS_FLAGS);
    for (const Flag *flag = group->flags; flag->name; flag++) {
        if (flag->help)
            add_flag(arguments, flag, false);
        else
            add_job_options(arguments, flag);
    }
    arguments->row_count++; /* an empty row ends the table */
}

void group_visit_flags(const FlagGroup *group, void (*visit)(const Flag *flag))
{
    Arguments *arguments = g_new0(Arguments, 1);
    add_group(arguments, group);
    for (const struct poptOption *row = arguments->rows; row->longName; row++)
        visit(&(Flag){row->longName, row->shortName, row->argDescrip, row->descrip});
    g_free(arguments);
}

/* --fireflies may stand alone. popt's optional values would take a file's name for its value. */
static void complete_fireflies(int count, const char **words)
{
    for (int i = 1; i < count && strcmp(words[i], "--") != 0; i++) {
        const char *next = i + 1 < count ? words[i + 1] : "";
        if (strcmp(words[i], "--fireflies") == 0 && strcmp(next, "off") != 0 &&
            strcmp(next, "replace") != 0 && strcmp(next, "spread") != 0)
            words[i] = "--fireflies=spread";
    }
}

static void add_value(Arguments *arguments, int flag, const char *value)
{
    if (!arguments->values[flag])
        arguments->values[flag] = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arguments->values[flag], g_strdup(value));
}

static void take_value(Arguments *arguments, int flag)
{
    const GPtrArray *values = arguments->values[flag];
    char *given = poptGetOptArg(arguments->parser);
    char *list = arguments->is_list[flag] && values
                     ? g_strconcat(values->pdata[values->len - 1], ",", given, NULL)
                     : NULL;
    add_value(arguments, flag, list ? list : given ? given : "");
    g_free(list);
    free(given);
}

static bool parse(Arguments *arguments, const Command *command)
{
    int code;
    while ((code = poptGetNextOpt(arguments->parser)) > 0)
        take_value(arguments, code - 1);
    if (code < -1)
        return REFUSE("%s: %s (see lobecl %s --help)",
                      poptBadOption(arguments->parser, POPT_BADOPTION_NOALIAS), poptStrerror(code),
                      command->name);
    arguments->operands = poptGetArgs(arguments->parser);
    while (arguments->operands && arguments->operands[arguments->operand_count])
        arguments->operand_count++;
    if (argument(arguments, "help"))
        return true;
    if (command->fewest_operands && !operand(arguments, command->fewest_operands - 1))
        return REFUSE("a %s is missing: lobecl %s %s",
                      command->runs_a_program            ? "program"
                      : g_ascii_islower(*command->usage) ? "word"
                                                         : "file",
                      command->name, command->usage);
    if (command->required_flag && !argument(arguments, command->required_flag))
        return REFUSE("--%s is missing: lobecl %s %s", command->required_flag, command->name,
                      command->usage);
    const char *extra = operand(arguments, command->most_operands);
    return !extra || REFUSE("unexpected '%s': lobecl %s %s", extra, command->name, command->usage);
}

static bool make_job(Arguments *arguments)
{
    bool done = succeeded(lobecl_job_create(console_log, NULL, &arguments->job)) &&
                succeeded(lobecl_job_set_output_listener(arguments->job, cleanup_watch, NULL));
    for (int i = 0; done && i < arguments->flag_count; i++) {
        const char *name = arguments->names[i], *value = argument(arguments, name);
        if (value && arguments->is_for_job[i] && strcmp(name, "param") != 0)
            done = succeeded(
                lobecl_job_set(arguments->job, name, arguments->is_switch[i] ? "on" : value));
    }
    /* These come last, so that they override the flags of the same names. */
    const char *parameters = argument(arguments, "param");
    return done && (!parameters || succeeded(lobecl_job_set(arguments->job, "param", parameters)));
}

static int parse_and_run(Arguments *arguments, const Command *command)
{
    if (!parse(arguments, command))
        return USAGE_STATUS;
    if (argument(arguments, "help")) {
        printf("lobecl %s: %s.\n", command->name, command->summary);
        poptPrintHelp(arguments->parser, stdout, 0);
        return EXIT_SUCCESS;
    }
    if (argument(arguments, "quiet"))
        console_set_level(LOBECL_LOG_ERROR);
    if (argument(arguments, "verbose"))
        console_set_level(LOBECL_LOG_DEBUG);
    const bool done = make_job(arguments) && command->run(arguments);
    if (!done)
        cleanup_remove_empty_folders();
    console_flush();
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_run(const Command *command, int count, const char **words)
{
    Arguments *arguments = g_new0(Arguments, 1);
    for (const FlagGroup *group = command->groups; group->title; group++)
        add_group(arguments, group);
    add_group(arguments, &COMMON_GROUP);
    char usage[256];
    unsigned parsing = POPT_CONTEXT_NO_EXEC;
    if (command->runs_a_program) {
        snprintf(usage, sizeof usage, "%s [OPTION...] %s", command->name, command->usage);
        parsing |= POPT_CONTEXT_POSIXMEHARDER;
    } else {
        snprintf(usage, sizeof usage, "%s %s [OPTION...]", command->name, command->usage);
        complete_fireflies(count, words);
    }
    words[0] = "lobecl";
    arguments->command = command->name;
    arguments->words = words;
    arguments->word_count = count;
    arguments->parser = poptGetContext(NULL, count, words, arguments->tables, parsing);
    poptSetOtherOptionHelp(arguments->parser, usage);
    const int status = parse_and_run(arguments, command);
    poptFreeContext(arguments->parser);
    lobecl_job_destroy(arguments->job);
    for (int i = 0; i < arguments->flag_count; i++)
        g_clear_pointer(&arguments->values[i], g_ptr_array_unref);
    g_free(arguments);
    return status;
}

lobecl_job *arguments_job(const Arguments *arguments)
{
    return arguments->job;
}

char *arguments_command_line(const Arguments *arguments)
{
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@%";
    GString *line = g_string_new("lobecl ");
    g_string_append(line, arguments->command);
    for (int i = 1; i < arguments->word_count; i++) {
        const char *word = arguments->words[i];
        char *quoted = word[0] && !word[strspn(word, PLAIN)] ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(line, " %s", quoted);
        g_free(quoted);
    }
    return g_string_free(line, false);
}

static const GPtrArray *values_of(const Arguments *arguments, const char *flag)
{
    for (int i = 0; arguments && i < arguments->flag_count; i++)
        if (strcmp(arguments->names[i], flag) == 0)
            return arguments->values[i];
    return NULL;
}

const char *argument_at(const Arguments *arguments, const char *flag, int index)
{
    const GPtrArray *values = values_of(arguments, flag);
    return values && (guint)index < values->len ? values->pdata[index] : NULL;
}

const char *argument(const Arguments *arguments, const char *flag)
{
    const GPtrArray *values = values_of(arguments, flag);
    return values ? values->pdata[values->len - 1] : NULL;
}

const char *operand(const Arguments *arguments, int index)
{
    return arguments->operands && index < arguments->operand_count ? arguments->operands[index]
                                                                   : NULL;
}

const char *const *operands(const Arguments *arguments, size_t *count)
{
    *count = (size_t)arguments->operand_count;
    return arguments->operands;
}

bool argument_number(const Arguments *arguments, const char *flag, double least, double most,
                     double *value)
{
    const char *text = argument(arguments, flag);
    if (!text)
        return true;
    char *end;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= least && *value <= most) ||
           REFUSE("%s: expected a number from %g to %g, not '%s'", flag, least, most, text);
}

bool argument_integer(const Arguments *arguments, const char *flag, long long least, long long most,
                      long long *value)
{
    const char *text = argument(arguments, flag);
    if (!text)
        return true;
    char *end;
    *value = strtoll(text, &end, 10);
    return (end != text && !*end && *value >= least && *value <= most) ||
           REFUSE("%s: expected a whole number from %lld to %lld, not '%s'", flag, least, most,
                  text);
}
