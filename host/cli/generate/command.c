#include "commands.h"
#include "generate.h"

#include <string.h>

static bool run(const Arguments *arguments)
{
    const char *kind = operand(arguments, 0);
    if (strcmp(kind, "man") == 0)
        print_man_page();
    else if (strcmp(kind, "bash") == 0)
        print_bash_completion();
    else if (strcmp(kind, "zsh") == 0)
        print_zsh_completion();
    else
        return REFUSE("generate: expected man, bash or zsh, not '%s'", kind);
    return true;
}

const Command GENERATE_COMMAND = {
    .name = "generate",
    .usage = "man|bash|zsh",
    .summary = "print the man page, or a shell's completion script",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
