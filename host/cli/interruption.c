/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for realpath */
#define _DEFAULT_SOURCE
#include "interruption.h"

#ifdef _WIN32

/* The system deletes the library's unfinished files, however the process ends. */
void interruption_prepare(void)
{
}

void interruption_watch(const char *path)
{
    (void)path;
}

#else

#include "paths.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The library writes to .lobecl-PID-N.part beside the target, with the lowest N that is free. Four
 * writers with two files each, and four readers that check a path, stay well below this. */
enum { MOST_UNFINISHED = 32 };

/* The list only grows, so that a handler can walk it without a lock. */
typedef struct Folder {
    struct Folder *_Atomic next;
    char prefix[]; /* of the unfinished files' paths, up to N */
} Folder;

static Folder *_Atomic folders;

/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): POSIX allows these calls in a handler */
static void remove_unfinished(const Folder *folder)
{
    static const char ENDING[] = ".part";
    char path[PATH_BYTES + sizeof "99" + sizeof ENDING];
    const size_t length = strlen(folder->prefix);
    memcpy(path, folder->prefix, length + 1);
    for (int number = 0; number < MOST_UNFINISHED; number++) {
        char *end = path + length;
        if (number >= 10)
            *end++ = (char)('0' + number / 10);
        *end++ = (char)('0' + number % 10);
        memcpy(end, ENDING, sizeof ENDING);
        unlink(path);
    }
}

static void tidy_and_end(int number)
{
    for (const Folder *folder = folders; folder; folder = folder->next)
        remove_unfinished(folder);
    signal(number, SIG_DFL);
    raise(number);
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

void interruption_prepare(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU};
    /* A signal that is ignored, as under nohup, stays so. */
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], tidy_and_end) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

void interruption_watch(const char *path)
{
    static GMutex lock;
    static GHashTable *watched;
    static Folder *_Atomic *end = &folders;
    /* A symbolic link is written through. */
    char *real = realpath(path, NULL), prefix[PATH_BYTES];
    const char *target = real ? real : path;
    g_snprintf(prefix, sizeof prefix, "%.*s.lobecl-%ld-", (int)(path_name(target) - target), target,
               (long)getpid());
    free(real);
    g_mutex_lock(&lock);
    if (!watched)
        watched = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(watched, prefix)) {
        Folder *folder = g_malloc0(sizeof *folder + strlen(prefix) + 1);
        memcpy(folder->prefix, prefix, strlen(prefix) + 1);
        g_hash_table_add(watched, folder->prefix);
        *end = folder;
        end = &folder->next;
    }
    g_mutex_unlock(&lock);
}

#endif
