/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for realpath */
#define _DEFAULT_SOURCE
#include "cleanup.h"

#include "base/paths.h"
#include "console.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A list that only grows, at its head, so that a signal's handler can walk it without a lock. */
typedef struct Watched {
    const struct Watched *next;
    char path[];
} Watched;

static const Watched *_Atomic new_folders; /* inner ones first */

static void add_once(const Watched *_Atomic *list, const char *path)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(known, path))
        return;
    Watched *item = g_malloc(sizeof *item + strlen(path) + 1);
    memcpy(item->path, path, strlen(path) + 1);
    g_hash_table_add(known, item->path);
    item->next = *list;
    *list = item;
}

void cleanup_remove_empty_folders(void)
{
    for (const Watched *folder = new_folders; folder; folder = folder->next)
        g_rmdir(folder->path); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is rmdir */
}

#ifdef _WIN32

/* The system deletes unfinished files, however the process ends. */
void cleanup_catch_signals(void)
{
}

static void watch_unfinished(const char *path)
{
    (void)path;
}

#else

#include <unistd.h>

/* An unfinished file is .lobecl-PID-N.part beside its target, with the lowest N that is free. No
 * command has nearly this many at once. */
enum { MOST_UNFINISHED = 100 };

static const Watched *_Atomic unfinished_prefixes; /* each path up to its N */

/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): POSIX allows these calls in a handler */
static void remove_unfinished(const char *prefix)
{
    static const char ENDING[] = ".part";
    char path[PATH_BYTES + sizeof "99" + sizeof ENDING];
    const size_t length = strlen(prefix);
    memcpy(path, prefix, length + 1);
    for (int number = 0; number < MOST_UNFINISHED; number++) {
        char *end = path + length;
        if (number >= 10)
            *end++ = (char)('0' + number / 10);
        *end++ = (char)('0' + number % 10);
        memcpy(end, ENDING, sizeof ENDING);
        unlink(path);
    }
}

static void clean_up_and_end(int number)
{
    for (const Watched *prefix = unfinished_prefixes; prefix; prefix = prefix->next)
        remove_unfinished(prefix->path);
    cleanup_remove_empty_folders();
    signal(number, SIG_DFL);
    raise(number);
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

void cleanup_catch_signals(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU};
    /* A signal that is ignored, as under nohup, stays so. */
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], clean_up_and_end) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

static void watch_unfinished(const char *path)
{
    /* A symbolic link is written through. */
    char *real = realpath(path, NULL), prefix[PATH_BYTES];
    const char *target = real ? real : path;
    g_snprintf(prefix, sizeof prefix, "%.*s.lobecl-%ld-", (int)(lcl_path_name(target) - target),
               target, (long)getpid());
    free(real);
    add_once(&unfinished_prefixes, prefix);
}

#endif

void cleanup_watch(void *unused, const char *path)
{
    (void)unused;
    watch_unfinished(path);
    GPtrArray *missing = lcl_missing_folders(path);
    for (guint i = 0; i < missing->len; i++)
        add_once(&new_folders, missing->pdata[i]);
    g_ptr_array_unref(missing);
}

bool cleanup_make_folders(const char *path)
{
    cleanup_watch(NULL, path);
    char *folder = g_path_get_dirname(path);
    const int cause = g_mkdir_with_parents(folder, 0777) == 0 ? 0 : errno;
    g_free(folder);
    return !cause || REFUSE("%s: cannot write: %s", path, g_strerror(cause));
}
