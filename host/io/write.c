/* Writing an image: what all formats share. */
#include "base/system.h"
#include "io/format.h"
#include "io/frame.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void lcl_output_row(const Output *output, int y, bool straight_alpha, float *row)
{
    const Image *image = &output->image;
    const int colors = image->channels == 1 ? 1 : 3;
    for (int x = 0; x < image->width; x++, row += image->channels) {
        float scale = output->gain;
        if (image->channels == 4) {
            row[3] = lcl_image_sample(image, x, y, 3);
            if (straight_alpha && row[3] >= FLT_MIN)
                scale /= row[3];
        }
        for (int c = 0; c < colors; c++)
            row[c] = scale * lcl_image_sample(image, x, y, c);
    }
}

static lobecl_status fail_to_write(const char *path, const char *cause)
{
    return FAIL(LOBECL_ERROR_FILE, "%s: cannot write: %s", path, cause);
}

lobecl_status lcl_output_fail(const Output *output, const char *detail)
{
    return fail_to_write(output->path, ferror(output->stream) ? strerror(errno) : detail);
}

static lobecl_status begin(const char *path, const Format **format, PendingFile *file)
{
    if (!path)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the output's path is NULL");
    TRY(lcl_format_of_path(path, format));
    return lcl_pending_open(path, file) ? LOBECL_OK : fail_to_write(path, strerror(errno));
}

lobecl_status lobecl_image_check_path(const char *path)
{
    const Format *format;
    PendingFile file;
    TRY(begin(path, &format, &file));
    lcl_pending_discard(&file);
    return LOBECL_OK;
}

static void inherit(const lobecl_frame *like, const Format *format, Output *output)
{
    const Part *part = &like->color_picture->parts[like->color_part];
    output->straight_alpha = part->straight_alpha;
    output->deep = part->integer_bits > 8;
    const lobecl_windows *windows = &like->info.windows;
    if (windows->data.width == output->image.width &&
        windows->data.height == output->image.height) {
        output->data = windows->data;
        output->display = windows->display;
    }
    if (like->color_picture->format == format) {
        output->like = like->color_picture;
        output->like_part = like->color_part;
    }
}

/* What lobecl_passes_write has beyond the colour. */
typedef struct Extras {
    const lobecl_pass_image *guides;
    size_t count;
    const lobecl_windows *windows;
} Extras;

static lobecl_status add_guide(const lobecl_pass_image *pass, Output *output)
{
    Guide guide;
    TRY(lcl_role_find(pass->role, &guide.role));
    TRY(lcl_image_view(pass->role, pass->data, pass->layout, &guide.image));
    bool is_repeated = guide.role == ROLE_COLOR;
    for (int i = 0; i < output->guide_count; i++)
        is_repeated |= output->guides[i].role == guide.role;
    if (is_repeated)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s is given twice", pass->role);
    TRY(lcl_check_same_size(pass->role, &guide.image, "the colour", &output->image));
    const RoleKind kind = lcl_role_kind(guide.role);
    if (guide.image.channels < lcl_fewest_values(guide.role))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s needs %d channels", pass->role,
                    lcl_fewest_values(guide.role));
    if (kind == KIND_MOTION)
        guide.image.channels = guide.image.channels < 4 ? 2 : 4;
    else
        guide.image.channels = kind == KIND_SCALAR || guide.image.channels < 3 ? 1 : 3;
    output->guides[output->guide_count++] = guide;
    return LOBECL_OK;
}

static lobecl_status add_extras(const Extras *extras, Output *output)
{
    for (size_t i = 0; i < extras->count; i++)
        TRY(add_guide(&extras->guides[i], output));
    if (!extras->windows)
        return LOBECL_OK;
    output->data = extras->windows->data;
    output->display = extras->windows->display;
    TRY(lcl_check_window("the data window", output->data));
    TRY(lcl_check_window("the display window", output->display));
    if (output->data.width != output->image.width || output->data.height != output->image.height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the data window is %dx%d, but color is %dx%d",
                    output->data.width, output->data.height, output->image.width,
                    output->image.height);
    return LOBECL_OK;
}

/* The caller commits or discards `pending` if it has a stream, also after a failure. */
static lobecl_status encode(const lobecl_image_file *file, const Extras *extras,
                            PendingFile *pending)
{
    Output output = {.path = file->path};
    TRY(lcl_image_view("the image to write", file->data, file->layout, &output.image));
    if (output.image.channels == 2)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the image to write has 2 channels, expected 1, 3 or 4");
    if (!(fabs(file->gain) <= FLT_MAX))
        return FAIL(LOBECL_ERROR_ARGUMENT, "the gain is %g, expected a finite number", file->gain);
    output.gain = (float)file->gain;
    output.data = output.display = (Window){0, 0, output.image.width, output.image.height};

    const Format *format;
    TRY(begin(file->path, &format, pending));
    output.stream = pending->stream;
    if (file->like)
        inherit(file->like, format, &output);
    TRY(add_extras(extras, &output));
    TRY(format->write(&output));
    return lcl_pending_flush(pending) ? LOBECL_OK : fail_to_write(file->path, strerror(errno));
}

static lobecl_status write_all(const lobecl_image_file *files, size_t count, const Extras *extras)
{
    PendingFile *pending = calloc(count, sizeof *pending);
    if (!pending)
        return FAIL_MEMORY();
    lobecl_status status = LOBECL_OK;
    for (size_t i = 0; i < count && status == LOBECL_OK; i++)
        status = encode(&files[i], extras, &pending[i]);
    for (size_t i = 0; i < count && pending[i].stream; i++) {
        if (status != LOBECL_OK)
            lcl_pending_discard(&pending[i]);
        else if (!lcl_pending_commit(&pending[i]))
            status = fail_to_write(files[i].path, strerror(errno));
    }
    free(pending);
    return status;
}

lobecl_status lobecl_image_write_all(const lobecl_image_file *files, size_t count)
{
    if (!files || !count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_image_write_all: no file is given");
    return write_all(files, count, &(Extras){0});
}

lobecl_status lobecl_image_write(const char *path, const void *data, const lobecl_layout *layout,
                                 const lobecl_frame *like, double gain)
{
    return lobecl_image_write_all(&(lobecl_image_file){path, data, layout, like, gain}, 1);
}

lobecl_status lobecl_passes_write(const char *path, const lobecl_pass_image *passes, size_t count,
                                  const lobecl_frame *like, const lobecl_windows *windows,
                                  double gain)
{
    if (!passes || !count || !passes->role || strcmp(passes->role, "color") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_passes_write: the first pass must be the color");
    return write_all(&(lobecl_image_file){path, passes->data, passes->layout, like, gain}, 1,
                     &(Extras){passes + 1, count - 1, windows});
}
