/* Completion for bash and zsh. What a value may be is read from its name in the help. */
#include "commands.h"
#include "generate.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static bool names_files(const char *value_name)
{
    return strstr(value_name, "FILE") || strstr(value_name, "FOLDER") ||
           strstr(value_name, "PASS") || strstr(value_name, "PROGRAM");
}

/* Capitals stand for something else: "gpu|cpu|N" offers two words. */
static void print_choices(const char *value_name)
{
    char **words = g_strsplit_set(value_name, "|[] ", -1);
    for (char **word = words; *word; word++)
        if (g_ascii_isalnum(**word) && !strpbrk(*word, G_CSET_A_2_Z))
            printf("%s ", *word);
    g_strfreev(words);
}

static void print_filters(void)
{
    const lobecl_filter_info *filter;
    for (size_t i = 0; (filter = lobecl_filter_at(i)); i++)
        printf("%s ", filter->name);
}

static void print_values(const Flag *flag)
{
    if (g_str_has_prefix(flag->name, "filter") && !strchr(flag->value_name, '|'))
        print_filters();
    else
        print_choices(flag->value_name);
}

static void print_operands(const Command *command)
{
    if (command == &FILTERS_COMMAND)
        print_filters();
    else
        print_choices(command->usage);
}

static void visit_flags(const Command *command, void (*visit)(const Flag *flag))
{
    for (const FlagGroup *group = command->groups; group->title; group++)
        group_visit_flags(group, visit);
    group_visit_flags(&COMMON_GROUP, visit);
}

/* ---- bash ---- */

/* It needs neither the bash-completion package nor a bash later than 3.2, which macOS has. */
static const char BASH_OPENING[] =
    "# Completion for lobecl, made by `lobecl generate bash`.\n"
    "_lobecl() {\n"
    "    local word=$2 before=$3 flags='' words='' files=''\n"
    "    # Bash splits --flag=value into three words.\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    local command=${COMP_WORDS[1]}\n"
    "    ((COMP_CWORD == 1)) && command=help\n"
    "    case $command in\n";

static const char BASH_CLOSING[] = "    esac\n"
                                   "    [[ $word == -* ]] && words=$flags files=''\n"
                                   "    [[ $files ]] || compopt +o default 2>/dev/null\n"
                                   "    # shellcheck disable=SC2207\n"
                                   "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                                   "}\n"
                                   "complete -o default -F _lobecl lobecl\n";

static void print_bash_name(const Flag *flag)
{
    printf("--%s ", flag->name);
}

static void print_bash_value(const Flag *flag)
{
    if (!flag->value_name)
        return;
    printf("        --%s", flag->name);
    if (flag->letter)
        printf(" | -%c", flag->letter);
    fputs(") words='", stdout);
    print_values(flag);
    printf("'%s ;;\n", names_files(flag->value_name) ? " files=yes" : "");
}

void print_bash_completion(void)
{
    fputs(BASH_OPENING, stdout);
    for (size_t i = 0; COMMANDS[i]; i++) {
        printf("    %s)\n        flags='", COMMANDS[i]->name);
        visit_flags(COMMANDS[i], print_bash_name);
        puts("'\n        case $before in");
        visit_flags(COMMANDS[i], print_bash_value);
        fputs("        *) words='", stdout);
        print_operands(COMMANDS[i]);
        printf("'%s ;;\n        esac ;;\n", names_files(COMMANDS[i]->usage) ? " files=yes" : "");
    }
    fputs("    help) flags='--help --version' words='", stdout);
    for (size_t i = 0; COMMANDS[i]; i++)
        printf("%s ", COMMANDS[i]->name);
    puts("' ;;");
    fputs(BASH_CLOSING, stdout);
}

/* ---- zsh ---- */

/* Within single quotes, and within a field of an _arguments specification. */
static void print_zsh_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void print_zsh_flag(const Flag *flag)
{
    fputs(" \\\n        '*'", stdout); /* any flag may be repeated */
    if (flag->letter)
        printf("{-%c%s,", flag->letter, flag->value_name ? "+" : "");
    printf("--%s%s%s'[", flag->name, flag->value_name ? "=" : "", flag->letter ? "}" : "");
    print_zsh_text(flag->help);
    putchar(']');
    if (flag->value_name) {
        putchar(':');
        print_zsh_text(flag->value_name);
        if (names_files(flag->value_name)) {
            fputs(":_files", stdout);
        } else {
            fputs(":(", stdout);
            print_values(flag);
            putchar(')');
        }
    }
    putchar('\'');
}

void print_zsh_completion(void)
{
    puts("#compdef lobecl\n"
         "# Made by `lobecl generate zsh`.\n"
         "local -a commands=(");
    for (size_t i = 0; COMMANDS[i]; i++) {
        printf("    '%s:", COMMANDS[i]->name);
        print_zsh_text(COMMANDS[i]->summary);
        puts("'");
    }
    puts(")\n"
         "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
         "    [[ $PREFIX == -* ]] && commands=(--help --version)\n"
         "    _describe command commands\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (size_t i = 0; COMMANDS[i]; i++) {
        printf("%s)\n    _arguments -S", COMMANDS[i]->name);
        visit_flags(COMMANDS[i], print_zsh_flag);
        if (names_files(COMMANDS[i]->usage)) {
            fputs(" '*:file:_files'", stdout);
        } else if (COMMANDS[i]->most_operands) {
            fputs(" ':name:(", stdout);
            print_operands(COMMANDS[i]);
            fputs(")'", stdout);
        }
        puts(" ;;");
    }
    puts("esac");
}
