/* The output folder's files, none of which takes its name until all are complete. */
#include "comparison.h"

#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#ifndef O_BINARY
#define O_BINARY 0
#endif

/* The page is written throughout the run, which users often interrupt. */
static const char *volatile first_temporary;

static void tidy_and_end(int number)
{
    if (first_temporary)
        g_unlink(first_temporary); /* NOLINT(bugprone-signal-handler): it is unlink */
    signal(number, SIG_DFL);
    raise(number); /* NOLINT(bugprone-signal-handler) */
}

static bool is_listed_preset(const Comparison *comparison, const char *path)
{
    bool is_listed = false;
    for (guint i = 0; i < comparison->variants->len; i++)
        is_listed |= paths_are_same(place_parse(VARIANT_AT(comparison, i)->name).file, path);
    return is_listed;
}

FILE *draft_open(Comparison *comparison, const char *name)
{
    Draft *draft = g_new0(Draft, 1);
    g_ptr_array_add(comparison->drafts, draft);
    draft->path = g_build_filename(comparison->folder, name, NULL);
    if (is_listed_preset(comparison, draft->path)) {
        console_error("%s is an input, and writing there would lose it: choose another folder",
                      draft->path);
        return NULL;
    }
    char *temporary = g_strconcat(draft->path, ".part-XXXXXX", NULL);
    const bool is_folder = g_file_test(draft->path, G_FILE_TEST_IS_DIR);
    const int descriptor = is_folder ? -1 : g_mkstemp_full(temporary, O_WRONLY | O_BINARY, 0666);
    draft->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!draft->stream)
        console_error("%s: cannot write: %s", draft->path, strerror(is_folder ? EISDIR : errno));
    if (descriptor < 0)
        g_free(temporary);
    else
        draft->temporary = temporary;
    if (comparison->drafts->len == 1) {
        first_temporary = draft->temporary;
        signal(SIGINT, tidy_and_end);
        signal(SIGTERM, tidy_and_end);
    }
    return draft->stream;
}

bool drafts_commit(Comparison *comparison)
{
    for (guint i = 0; i < comparison->drafts->len; i++) {
        Draft *draft = comparison->drafts->pdata[i];
        const bool is_written = !ferror(draft->stream), is_closed = fclose(draft->stream) == 0;
        draft->stream = NULL;
        if (!is_written || !is_closed)
            return REFUSE("%s: cannot write: %s", draft->path, strerror(errno));
    }
    for (guint i = 0; i < comparison->drafts->len; i++) {
        Draft *draft = comparison->drafts->pdata[i];
        if (g_rename(draft->temporary, draft->path) != 0)
            return REFUSE("%s: cannot write: %s", draft->path, strerror(errno));
        first_temporary = NULL;
        g_clear_pointer(&draft->temporary, g_free);
    }
    return true;
}

void draft_release(void *item)
{
    Draft *draft = item;
    if (draft->stream)
        fclose(draft->stream);
    if (draft->temporary)
        g_remove(draft->temporary);
    first_temporary = NULL;
    g_free(draft->temporary);
    g_free(draft->path);
    g_free(draft);
}
