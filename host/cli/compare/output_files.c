/* The output folder's files, none of which takes its name until all are complete. */
#include "comparison.h"

#include "base/paths.h"
#include "base/system.h"
#include "cleanup.h"

#include <errno.h>
#include <string.h>

typedef struct OutputFile {
    char *path;
    PendingFile pending;
} OutputFile;

static bool is_listed_preset(const Comparison *comparison, const char *path)
{
    bool is_listed = false;
    for (guint i = 0; i < comparison->variants->len; i++)
        is_listed |= lcl_paths_are_same(lcl_layer_path(VARIANT_AT(comparison, i)->name).file, path);
    return is_listed;
}

static bool refuse_write(const char *path)
{
    return REFUSE("%s: cannot write: %s", path, strerror(errno));
}

bool output_file_check(const char *path)
{
    PendingFile file;
    if (!lcl_pending_open(path, &file))
        return refuse_write(path);
    lcl_pending_discard(&file);
    return true;
}

FILE *output_file_open_at(Comparison *comparison, const char *path)
{
    OutputFile *file = g_new0(OutputFile, 1);
    g_ptr_array_add(comparison->output_files, file);
    file->path = g_strdup(path);
    if (is_listed_preset(comparison, path))
        console_error("%s is an input, and writing there would lose it: choose another folder",
                      path);
    else if (cleanup_make_folders(path) && !lcl_pending_open(path, &file->pending))
        refuse_write(path);
    return file->pending.stream;
}

FILE *output_file_open(Comparison *comparison, const char *name)
{
    char *path = g_build_filename(comparison->folder, name, NULL);
    FILE *stream = output_file_open_at(comparison, path);
    g_free(path);
    return stream;
}

bool output_files_commit(const Comparison *comparison)
{
    OutputFile **files = (OutputFile **)comparison->output_files->pdata;
    for (guint i = 0; i < comparison->output_files->len; i++)
        if (!lcl_pending_flush(&files[i]->pending))
            return refuse_write(files[i]->path);
    for (guint i = 0; i < comparison->output_files->len; i++)
        if (!lcl_pending_commit(&files[i]->pending))
            return refuse_write(files[i]->path);
    return true;
}

void output_file_release(void *item)
{
    OutputFile *file = item;
    if (file->pending.stream)
        lcl_pending_discard(&file->pending);
    g_free(file->path);
    g_free(file);
}
