/* Writing an image: what all formats share. */
#include "io/write.h"

#include "base/system.h"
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
    if (output->gain == 1 && !straight_alpha && !image->half && lcl_image_is_packed(image)) {
        memcpy(row, image->data + y * image->row_stride,
               (size_t)image->width * (size_t)image->channels * sizeof *row);
        return;
    }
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

lobecl_status lobecl_frame_set_color_source(lobecl_frame *frame, const lobecl_frame *source)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_color_source: frame is NULL");
    frame->color_source = source;
    return LOBECL_OK;
}

static void inherit(const lobecl_frame *like, const Format *format, Output *output)
{
    const Part *part = &like->color_picture->parts[like->color_part];
    output->straight_alpha = part->straight_alpha;
    const lobecl_frame *source = like->color_source ? like->color_source : like;
    output->deep =
        part->integer_bits > 8 || source->color_picture->parts[source->color_part].integer_bits > 8;
    output->space = output->image.channels > 1 ? &source->color_picture->space : NULL;
    output->keeps_curve = source->passes[ROLE_COLOR].heeds_tags;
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

typedef struct Guide {
    Role role;
    Image image;
} Guide;

/* The colour and its guides, as the channels of one file. */
typedef struct Stack {
    const Output *output;
    Guide guides[ROLE_COUNT];
    int guide_count;
    Overlay overlay;
} Stack;

static lobecl_status add_guide(const lobecl_pass_image *pass, Stack *stack)
{
    const Output *output = stack->output;
    Guide guide;
    TRY(lcl_role_find(pass->role, &guide.role));
    TRY(lcl_image_view(pass->role, pass->data, pass->layout, &guide.image));
    bool is_repeated = guide.role == ROLE_COLOR;
    for (int i = 0; i < stack->guide_count; i++)
        is_repeated |= stack->guides[i].role == guide.role;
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
    stack->guides[stack->guide_count++] = guide;
    return LOBECL_OK;
}

static void fill_stack(const Overlay *overlay, int y, float *row)
{
    const Stack *stack = overlay->context;
    const Image *color = &stack->output->image;
    lcl_output_row(stack->output, y, false, row);
    /* From the right, so that no colour is overwritten before it has moved to its place. */
    for (int x = color->width - 1; stack->guide_count && x >= 0; x--) {
        float *out = row + (ptrdiff_t)x * overlay->count;
        memmove(out, row + (ptrdiff_t)x * color->channels, (size_t)color->channels * sizeof *row);
        out += color->channels;
        for (int i = 0; i < stack->guide_count; i++)
            for (int c = 0; c < stack->guides[i].image.channels; c++)
                *out++ = lcl_image_sample(&stack->guides[i].image, x, y, c);
    }
}

static lobecl_status add_columns(Overlay *overlay, const char *layer, const char *letters,
                                 int count)
{
    for (int c = 0; c < count; c++)
        TRY(lcl_overlay_add(overlay, layer, (char[]){letters[c], '\0'}, NO_CHANNEL));
    return LOBECL_OK;
}

static lobecl_status build_stack(const Extras *extras, Stack *stack)
{
    const int colors = stack->output->image.channels;
    stack->overlay = (Overlay){.data = stack->output->data, .fill = fill_stack, .context = stack};
    TRY(add_columns(&stack->overlay, NULL, colors == 1 ? "Y" : "RGBA", colors));
    for (size_t i = 0; i < extras->guide_count; i++) {
        TRY(add_guide(&extras->guides[i], stack));
        const Role role = stack->guides[i].role;
        const int channels = stack->guides[i].image.channels;
        const char *letters = role == ROLE_DEPTH                ? "Z"
                              : channels == 1                   ? "Y"
                              : lcl_role_kind(role) == KIND_RGB ? "RGB"
                                                                : "XYZW";
        TRY(add_columns(&stack->overlay, lcl_role_name(role), letters, channels));
    }
    return LOBECL_OK;
}

static lobecl_status write_channels(const Format *format, const Extras *extras, Output output)
{
    if (extras->overlay_count && format->write != lcl_exr_write)
        return fail_to_write(output.path, "only .exr holds layers");
    Stack stack = {.output = &output};
    output.overlays = extras->overlay_count ? extras->overlays : &stack.overlay;
    output.overlay_count = extras->overlay_count ? extras->overlay_count : 1;
    output.kept = extras->kept;
    output.has_guides = extras->guide_count > 0;
    lobecl_status status = build_stack(extras, &stack);
    if (status == LOBECL_OK)
        status = format->write(&output);
    lcl_overlay_free(&stack.overlay);
    if (extras->kept)
        lcl_source_suspend(&extras->kept->source);
    return status;
}

static lobecl_status take_windows(const Extras *extras, Output *output)
{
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
    TRY(take_windows(extras, &output));
    TRY(write_channels(format, extras, output));
    return lcl_pending_flush(pending) ? LOBECL_OK : fail_to_write(file->path, strerror(errno));
}

lobecl_status lcl_write_files(const lobecl_image_file *first, const Extras *extras,
                              const lobecl_image_file *others, size_t other_count)
{
    const size_t count = other_count + 1;
    PendingFile *pending = calloc(count, sizeof *pending);
    if (!pending)
        return FAIL_MEMORY();
    lobecl_status status = encode(first, extras, pending);
    for (size_t i = 1; i < count && status == LOBECL_OK; i++)
        status = encode(&others[i - 1], &(Extras){0}, &pending[i]);
    for (size_t i = 0; i < count && pending[i].stream; i++) {
        if (status != LOBECL_OK)
            lcl_pending_discard(&pending[i]);
        else if (!lcl_pending_commit(&pending[i]))
            status = fail_to_write(i ? others[i - 1].path : first->path, strerror(errno));
    }
    free(pending);
    return status;
}

lobecl_status lobecl_image_write_all(const lobecl_image_file *files, size_t count)
{
    if (!files || !count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_image_write_all: no file is given");
    return lcl_write_files(files, &(Extras){0}, files + 1, count - 1);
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
    return lcl_write_files(
        &(lobecl_image_file){path, passes->data, passes->layout, like, gain},
        &(Extras){.guides = passes + 1, .guide_count = count - 1, .windows = windows}, NULL, 0);
}
