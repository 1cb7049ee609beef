#include "commands.h"
#include "generate.h"

#include <stdio.h>

static const char OPENING[] =
    ".SH NAME\n"
    "lobecl \\- remove the noise from path-traced renders on any OpenCL device\n"
    ".SH SYNOPSIS\n"
    ".B lobecl\n.I COMMAND\n.RI [ FILE ...]\n.RI [ OPTION ...]\n.br\n"
    ".B lobecl\n.BR \\-\\-help \" | \" \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "lobecl finds a renderer's passes by their names, and filters on a GPU or the CPU.\n"
    "This is usually all that it needs:\n"
    ".PP\n.RS\n.B lobecl denoise render.exr \\-o clean.exr\n.RE\n.PP\n"
    "A value follows its flag after a space or =.\n"
    "The first run on a device compiles kernels; later runs use a cache.\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone, perhaps with warnings.\n"
    ".TP\n.B 1\nA file, a value or every allowed device was at fault.\n"
    ".TP\n.B 2\nWrong usage.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B LOBECL_CACHE_DIR\n"
    "The folder of compiled kernels, by default\n.IR \\(ti/.cache/lobecl ;\n"
    "empty turns the cache off.\n"
    ".TP\n.B LOBECL_OIDN_DEVICE\n"
    "The device of the library that stands in for Open Image Denoise: gpu, cpu or a number.\n"
    ".SH SEE ALSO\n"
    "The manual, which starts at\n.I share/doc/lobecl/README.md\nunder the installation's "
    "prefix.\n";

/* roff would take a leading dot for a request, and typeset hyphens and quotes that are code. */
static void print_text(const char *before, const char *text, const char *after)
{
    printf("%s\\&", before);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                                             : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*text);
    }
    fputs(after, stdout);
}

static void print_flag(const Flag *flag)
{
    puts(".TP");
    if (flag->letter)
        printf("\\fB\\-%c\\fR, ", flag->letter);
    print_text("\\fB\\-\\-", flag->name, "\\fR");
    if (flag->value_name)
        print_text("=\\fI", flag->value_name, "\\fR");
    print_text("\n", flag->help, "\n");
}

static const Command *first_to_take(const Flag *flags)
{
    for (size_t i = 0; COMMANDS[i]; i++)
        for (const FlagGroup *group = COMMANDS[i]->groups; group->title; group++)
            if (group->flags == flags)
                return COMMANDS[i];
    return NULL;
}

static void print_command(const Command *command)
{
    printf(".SS lobecl %s", command->name);
    print_text(" ", command->usage, "\n");
    print_text("", command->summary, "\n");
    for (const FlagGroup *group = command->groups; group->title; group++) {
        print_text(".PP\n", group->title, "\n.RS 2\n");
        const Command *first = first_to_take(group->flags);
        if (first == command)
            group_visit_flags(group, print_flag);
        else
            printf("See\n.BR \"lobecl %s\" .\n", first->name);
        puts(".RE");
    }
}

void print_man_page(void)
{
    /* No date, so that builds are reproducible; no hyphenation, which would split flags. */
    printf(".TH LOBECL 1 \"\" \"lobecl %s\" \"User Commands\"\n.nh\n.ad l\n", lobecl_version());
    fputs(OPENING, stdout);
    puts(".SH OPTIONS\nEvery command takes these.");
    group_visit_flags(&COMMON_GROUP, print_flag);
    puts(".SH COMMANDS");
    for (size_t i = 0; COMMANDS[i]; i++)
        print_command(COMMANDS[i]);
    puts(".SH FILTERS");
    const lobecl_filter_info *filter;
    for (size_t i = 0; (filter = lobecl_filter_at(i)); i++) {
        print_text(".TP\n.B ", filter->name, "\n");
        print_text("", filter->summary, "\n");
    }
    fputs(CLOSING, stdout);
}
