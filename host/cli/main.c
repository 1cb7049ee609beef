#include "base/startup.h"
#include "cleanup.h"
#include "commands.h"
#include "crash.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Command *const COMMANDS[] = {&DENOISE_COMMAND,    &UPSAMPLE_COMMAND,
                                   &ACCUMULATE_COMMAND, &JITTER_COMMAND,
                                   &AS_OIDN_COMMAND,    &COMPARE_COMMAND,
                                   &METRICS_COMMAND,    &FILTERS_COMMAND,
                                   &INSPECT_COMMAND,    &DEVICES_COMMAND,
                                   &SELFTEST_COMMAND,   &BENCH_COMMAND,
                                   &GENERATE_COMMAND,   NULL};

static void print_help(FILE *stream)
{
    fputs("lobecl cleans noisy renders on any OpenCL device.\n\n"
          "    lobecl denoise render.exr -o clean.exr\n\nCommands:\n",
          stream);
    for (size_t i = 0; COMMANDS[i]; i++)
        fprintf(stream, "  %-15s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\nFilters:\n", stream);
    const lobecl_filter_info *filter;
    for (size_t i = 0; (filter = lobecl_filter_at(i)); i++)
        fprintf(stream, "  %-15s%s\n", filter->name, filter->summary);
    fputs(
        "\nlobecl COMMAND --help lists a command's options; lobecl --version gives the version.\n",
        stream);
}

static int dispatch(int count, const char **words)
{
    if (count < 2) {
        print_help(stderr);
        return 2;
    }
    const char *name = words[1];
    if (strcmp(name, "--version") == 0) {
        printf("lobecl %s\n", lobecl_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        if (count == 2) {
            print_help(stdout);
            return EXIT_SUCCESS;
        }
        name = words[2];
        words[2] = "--help";
    }
    for (size_t i = 0; COMMANDS[i]; i++)
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return command_run(COMMANDS[i], count - 1, words + 1);
    console_error("unknown command '%s' (see lobecl --help)", name);
    return 2;
}

int main(int count, char **words)
{
    lcl_command_start();
#ifdef SIGXFSZ
    /* Past a limit on file sizes, a write then fails and is tidied up. */
    signal(SIGXFSZ, SIG_IGN);
#endif
    cleanup_catch_signals();
    crash_explain();
    g_set_prgname(words[0]); /* the self-test runs it again */
    const int status = dispatch(count, (const char **)words);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    console_error("cannot write to standard output");
    return EXIT_FAILURE;
}
