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

static bool refuse_write(const OutputFile *file)
{
    return REFUSE("%s: cannot write: %s", file->path, strerror(errno));
}

FILE *output_file_open(Comparison *comparison, const char *name)
{
    OutputFile *file = g_new0(OutputFile, 1);
    g_ptr_array_add(comparison->output_files, file);
    file->path = g_build_filename(comparison->folder, name, NULL);
    if (is_listed_preset(comparison, file->path))
        console_error("%s is an input, and writing there would lose it: choose another folder",
                      file->path);
    else if (cleanup_make_folders(file->path) && !lcl_pending_open(file->path, &file->pending))
        refuse_write(file);
    return file->pending.stream;
}

bool output_files_commit(const Comparison *comparison)
{
    OutputFile **files = (OutputFile **)comparison->output_files->pdata;
    for (guint i = 0; i < comparison->output_files->len; i++)
        if (!lcl_pending_flush(&files[i]->pending))
            return refuse_write(files[i]);
    for (guint i = 0; i < comparison->output_files->len; i++)
        if (!lcl_pending_commit(&files[i]->pending))
            return refuse_write(files[i]);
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
