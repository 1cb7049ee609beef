/* Writing an image: what all formats share. */
#include "io/passes/write.h"

#include "io/codecs/format.h"
#include "io/passes/frame.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static lobecl_status begin(const char *path, const Format **format, PendingFile *file)
{
    if (!path)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the output's path is NULL");
    TRY(lcl_format_of_path(path, format));
    return lcl_pending_open(path, file) ? LOBECL_OK : lcl_fail_to_write(path, strerror(errno));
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

PixelSource lcl_pixel_source(const lobecl_frame *like)
{
    static const ColorSpace SRGB = {0};
    if (!like)
        return (PixelSource){0};
    const lobecl_frame *source = like->color_source ? like->color_source : like;
    const Part *part = &source->color_file->parts[source->color_part];
    const Pass *color = &source->passes[ROLE_COLOR];
    return (PixelSource){.space = &part->space,
                         .curve = lcl_pass_has_curves(color) ? &part->space
                                  : color->formula.srgb      ? &SRGB
                                                             : NULL,
                         .heeds_tags = color->heeds_tags ||
                                       (!color->formula.srgb && !part->space.has_curve_tag),
                         .is_integer = part->integer_bits > 0};
}

static void inherit(const lobecl_frame *like, const Format *format, Output *output)
{
    const Part *part = &like->color_file->parts[like->color_part];
    output->straight_alpha = part->straight_alpha;
    const lobecl_frame *source = like->color_source ? like->color_source : like;
    const Part *source_part = &source->color_file->parts[source->color_part];
    output->deep = part->integer_bits > 8 || source_part->integer_bits > 8;
    output->space = output->image.channels > 1 ? &source_part->space : NULL;
    output->keeps_curve = source->passes[ROLE_COLOR].heeds_tags && source_part->integer_bits;
    const lobecl_windows *windows = &like->info.windows;
    if (windows->data.width == output->image.width &&
        windows->data.height == output->image.height) {
        output->data = windows->data;
        output->display = windows->display;
    }
    if (like->color_file->format == format) {
        output->like = like->color_file;
        output->like_part = like->color_part;
    }
}

typedef struct Guide {
    Role role;
    Image image;
} Guide;

/* The colour and its guides, as the channels of one file. */
typedef struct ColorAndGuides {
    const Output *output;
    Guide guides[ROLE_COUNT];
    int guide_count;
    ChannelSet set;
} ColorAndGuides;

static lobecl_status add_guide(const lobecl_pass_image *pass, ColorAndGuides *passes)
{
    const Output *output = passes->output;
    Guide guide;
    TRY(lcl_role_find(pass->role, &guide.role));
    TRY(lcl_image_view(pass->role, pass->data, pass->layout, &guide.image));
    bool is_repeated = guide.role == ROLE_COLOR;
    for (int i = 0; i < passes->guide_count; i++)
        is_repeated |= passes->guides[i].role == guide.role;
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
    passes->guides[passes->guide_count++] = guide;
    return LOBECL_OK;
}

static void fill_passes(const ChannelSet *set, int y, float *row)
{
    const ColorAndGuides *passes = set->context;
    const Image *color = &passes->output->image;
    lcl_output_row(passes->output, y, false, row);
    /* From the right, so that no colour is overwritten before it has moved to its place. */
    for (int x = color->width - 1; passes->guide_count && x >= 0; x--) {
        float *out = row + (ptrdiff_t)x * set->count;
        memmove(out, row + (ptrdiff_t)x * color->channels, (size_t)color->channels * sizeof *row);
        out += color->channels;
        for (int i = 0; i < passes->guide_count; i++)
            for (int c = 0; c < passes->guides[i].image.channels; c++)
                *out++ = lcl_image_sample(&passes->guides[i].image, x, y, c);
    }
}

static void add_channels(ChannelSet *set, const char *layer, const char *letters, int count)
{
    for (int c = 0; c < count; c++)
        lcl_channel_set_add(set, layer, (char[]){letters[c], '\0'}, NO_CHANNEL)->needs_float =
            layer;
}

static lobecl_status list_channels(const WriteOptions *options, ColorAndGuides *passes)
{
    const int colors = passes->output->image.channels;
    passes->set =
        (ChannelSet){.data = passes->output->data, .fill = fill_passes, .context = passes};
    add_channels(&passes->set, NULL, colors == 1 ? "Y" : "RGBA", colors);
    for (size_t i = 0; i < options->guide_count; i++) {
        TRY(add_guide(&options->guides[i], passes));
        const Role role = passes->guides[i].role;
        const int channels = passes->guides[i].image.channels;
        const char *letters = role == ROLE_DEPTH                ? "Z"
                              : channels == 1                   ? "Y"
                              : lcl_role_kind(role) == KIND_RGB ? "RGB"
                                                                : "XYZW";
        add_channels(&passes->set, lcl_role_name(role), letters, channels);
    }
    return LOBECL_OK;
}

static lobecl_status write_channels(const Format *format, const WriteOptions *options,
                                    Output output)
{
    if (options->set_count && format->write != lcl_exr_write)
        return lcl_fail_to_write(output.path, "only .exr holds layers");
    ColorAndGuides passes = {.output = &output};
    output.sets = options->set_count ? options->sets : &passes.set;
    output.set_count = options->set_count ? options->set_count : 1;
    output.kept = options->kept;
    output.has_guides = options->guide_count > 0;
    output.storage = options->storage;
    lobecl_status status = options->set_count ? LOBECL_OK : list_channels(options, &passes);
    if (status == LOBECL_OK)
        status = format->write(&output);
    lcl_channel_set_free(&passes.set);
    if (options->kept)
        lcl_source_suspend(&options->kept->source);
    return status;
}

static lobecl_status write_through_view(const lobecl_image_file *file, const Format *format,
                                        const WriteOptions *options, Output output)
{
    const PixelSource source = lcl_pixel_source(file->like);
    ViewTransform transform;
    lobecl_status status = lcl_view_transform_begin(options->view, &source, file->gain, &transform);
    output.view = &transform;
    output.gain = 1;
    output.deep |= transform.is_hdr;
    /* A view may give grey a colour. */
    if (output.image.channels == 1) {
        output.image.channels = 3;
        output.image.channel_stride = 0;
    }
    if (status == LOBECL_OK)
        status = write_channels(format, options, output);
    lcl_view_transform_release(&transform);
    return status;
}

static lobecl_status take_windows(const WriteOptions *options, Output *output)
{
    if (!options->windows)
        return LOBECL_OK;
    output->data = options->windows->data;
    output->display = options->windows->display;
    TRY(lcl_check_window("the data window", output->data));
    TRY(lcl_check_window("the display window", output->display));
    if (output->data.width != output->image.width || output->data.height != output->image.height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the data window is %dx%d, but color is %dx%d",
                    output->data.width, output->data.height, output->image.width,
                    output->image.height);
    return LOBECL_OK;
}

/* The caller commits or discards `pending` if it has a stream, also after a failure. */
static lobecl_status encode(const lobecl_image_file *file, const WriteOptions *options,
                            PendingFile *pending)
{
    Output output = {.path = file->path};
    if (options->set_count)
        output.image = (Image){.width = options->sets->data.width,
                               .height = options->sets->data.height,
                               .channels = 3};
    else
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
    TRY(take_windows(options, &output));
    TRY(options->view ? write_through_view(file, format, options, output)
                      : write_channels(format, options, output));
    return lcl_pending_flush(pending) ? LOBECL_OK : lcl_fail_to_write(file->path, strerror(errno));
}

lobecl_status lcl_write_files(const lobecl_image_file *first, const WriteOptions *options,
                              const lobecl_image_file *others, size_t other_count)
{
    const size_t count = other_count + 1;
    PendingFile *pending = calloc(count, sizeof *pending);
    if (!pending)
        return FAIL_MEMORY();
    lobecl_status status = encode(first, options, pending);
    for (size_t i = 1; i < count && status == LOBECL_OK; i++)
        status = encode(&others[i - 1],
                        &(WriteOptions){.storage.threads = options->storage.threads}, &pending[i]);
    for (size_t i = 0; i < count && pending[i].stream; i++) {
        if (status != LOBECL_OK)
            lcl_pending_discard(&pending[i]);
        else if (!lcl_pending_commit(&pending[i]))
            status = lcl_fail_to_write(i ? others[i - 1].path : first->path, strerror(errno));
    }
    free(pending);
    return status;
}

lobecl_status lobecl_image_write_all(const lobecl_image_file *files, size_t count)
{
    if (!files || !count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_image_write_all: no file is given");
    return lcl_write_files(files, &(WriteOptions){0}, files + 1, count - 1);
}

lobecl_status lobecl_image_write(const char *path, const void *data, const lobecl_layout *layout,
                                 const lobecl_frame *like, double gain)
{
    return lobecl_image_write_all(&(lobecl_image_file){path, data, layout, like, gain}, 1);
}

lobecl_status lcl_passes_write(const char *path, const lobecl_pass_image *passes, size_t count,
                               const lobecl_frame *like, WriteOptions options, double gain)
{
    if (!passes || !count || !passes->role || strcmp(passes->role, "color") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the first pass to write must be the color");
    options.guides = passes + 1;
    options.guide_count = count - 1;
    return lcl_write_files(&(lobecl_image_file){path, passes->data, passes->layout, like, gain},
                           &options, NULL, 0);
}

lobecl_status lobecl_passes_write(const char *path, const lobecl_pass_image *passes, size_t count,
                                  const lobecl_frame *like, const lobecl_windows *windows,
                                  double gain)
{
    return lcl_passes_write(path, passes, count, like, (WriteOptions){.windows = windows}, gain);
}
