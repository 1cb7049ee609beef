/* Runs a program with the drop-in library in place of Open Image Denoise. */
#define _GNU_SOURCE      /* NOLINT(bugprone-reserved-identifier): for dladdr */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "commands.h"

#include <glib.h>
#include <limits.h>

#ifdef _WIN32

/* A program's own folder comes before any that another process can name. */
static bool run(const Arguments *arguments)
{
    (void)arguments;
    return REFUSE("as-oidn: Windows loads the OpenImageDenoise.dll that lies beside a program, so "
                  "rename that file, and copy the one from lobecl's folder lobecl-oidn in its "
                  "place (see docs/oidn.md)");
}

#else

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define DROP_IN "libOpenImageDenoise.2.lobecl.dylib"
#else
#define DROP_IN "libOpenImageDenoise.so.2.lobecl"
#endif

/* The folder lies beside liblobecl, both where that is built and where it is installed. */
static char *find_folder(void)
{
    Dl_info library = {0};
    dladdr(lobecl_version(), &library); /* the text is among that library's constants */
    char *real = library.dli_fname ? realpath(library.dli_fname, NULL) : NULL;
    char *parent = g_path_get_dirname(real ? real : ".");
    char *folder = g_build_filename(parent, "lobecl-oidn", NULL);
    g_free(parent);
    free(real);
    return folder;
}

static void add_to_list(const char *variable, const char *item, bool comes_first)
{
    const char *others = g_getenv(variable);
    char *list = !others || !*others ? g_strdup(item)
                 : comes_first       ? g_strconcat(item, ":", others, NULL)
                                     : g_strconcat(others, ":", item, NULL);
    g_setenv(variable, list, true);
    g_free(list);
}

static bool put_drop_in_first(const char *folder, const char *library)
{
    if (!g_file_test(library, G_FILE_TEST_IS_REGULAR))
        return REFUSE("as-oidn: %s is missing: build lobecl by CMake, with LOBECL_OIDN on",
                      library);
    if (strpbrk(folder, ":;"))
        return REFUSE("as-oidn: %s: the system cannot search a folder whose path has : or ;",
                      folder);
    add_to_list("PATH", folder, true);
#ifdef __APPLE__
    add_to_list("DYLD_LIBRARY_PATH", folder, true);
#else
    /* A program's RPATH is searched before this variable, but not for a soname that is loaded
     * already. LD_PRELOAD splits at spaces, so for such a path it gets the file's name alone. */
    add_to_list("LD_LIBRARY_PATH", folder, true);
    add_to_list("LD_PRELOAD", strchr(library, ' ') ? DROP_IN : library, false);
#endif
    return true;
}

/* Programs seldom say why their denoiser did nothing, so a missing device is found out here. */
static bool check_device(void)
{
    const char *choice = g_getenv("LOBECL_OIDN_DEVICE");
    lobecl_context *context;
    if (!succeeded(
            lobecl_context_create(choice && *choice ? choice : NULL, console_log, NULL, &context)))
        return false;
    console_info("standing in for Open Image Denoise, on %s", lobecl_context_device(context)->name);
    lobecl_context_destroy(context);
    return true;
}

static bool run(const Arguments *arguments)
{
    if (argument(arguments, "device"))
        g_setenv("LOBECL_OIDN_DEVICE", argument(arguments, "device"), true);
    if (argument(arguments, "verbose"))
        g_setenv("OIDN_VERBOSE", "2", false);
    char *folder = find_folder(), *library = g_build_filename(folder, DROP_IN, NULL);
    const bool is_ready = check_device() && put_drop_in_first(folder, library);
    g_free(library);
    g_free(folder);
    if (!is_ready)
        return false;

    size_t count;
    const char *const *words = operands(arguments, &count);
    char *program = g_find_program_in_path(words[0]);
    if (!program)
        return REFUSE("as-oidn: %s: there is no such program", words[0]);
    console_flush();
    signal(SIGXFSZ, SIG_DFL); /* the program would inherit that we ignore it */
    execvp(program, (char *const *)words);
    console_error("as-oidn: cannot run %s: %s", program, g_strerror(errno));
    g_free(program);
    return false;
}

#endif

static const Flag FLAGS[] = {
    {"device", 'd', "gpu|cpu|N", "as lobecl devices numbers them (default: the best)"},
    {0},
};

const Command AS_OIDN_COMMAND = {
    .name = "as-oidn",
    .usage = "PROGRAM [ARGUMENT...]",
    .summary = "run a program with lobecl in place of its Open Image Denoise",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .runs_a_program = true,
    .groups = {{"Options:", FLAGS}},
    .run = run,
};
