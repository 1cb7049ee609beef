/* Each thread decodes a band of rows and at once computes that band of every pass. So a file is
 * decoded once, and its dozens of channels are never all in memory. */
#include "io/passes/load.h"

#include "io/codecs/format.h"
#include "io/codecs/rows.h"
#include "io/parallel.h"

#include <stdlib.h>
#include <string.h>

typedef struct Target {
    const lobecl_frame *frame;
    Pass *pass;
    int halves[4]; /* the file's channels that a pass in halves is a copy of */
} Target;

/* The passes that are loaded from one file. */
typedef struct Loading {
    ImageFile *file;
    Window window; /* that they all fill */
    GArray *targets;
    bool *wanted, *as_floats; /* by channel: whether it is decoded, and whether it is converted */
    Window *areas;            /* by part: where `window` lies in it; empty if it is not read */
    int band_rows;
} Loading;

typedef struct LoadingThread {
    RowReader reader;
    float **rows; /* by channel: one row in floats, or NULL */
} LoadingThread;

/* Only channels that have the frame's very pixels are copied, and a tint is needed as floats. */
static bool stays_half(const Loading *loading, Target *target)
{
    const Pass *pass = target->pass;
    const bool is_tint = pass->role == ROLE_ALBEDO && pass != &target->frame->passes[ROLE_ALBEDO];
    if (!target->frame->resources.allows_half || is_tint || lcl_pass_has_curves(pass) ||
        !lcl_formula_copies_halves(&pass->formula, pass->role, loading->file, target->halves))
        return false;
    for (int c = 0; c < lcl_formula_channels(&pass->formula, pass->role); c++) {
        const Part *part = &loading->file->parts[loading->file->channels[target->halves[c]].part];
        Window area;
        if (!lcl_frame_locate(target->frame, part, &area) || area.x || area.y ||
            area.width != part->data.width || area.height != part->data.height)
            return false;
    }
    return true;
}

static lobecl_status add_targets(Loading *loading, lobecl_frame *frame)
{
    Pass *pass;
    for (size_t i = 0; (pass = lcl_frame_pass(frame, i)); i++) {
        Window area;
        if (!pass->input || pass->input->file != loading->file || pass->image.data ||
            !lcl_frame_locate(frame, lcl_formula_part(&pass->formula, loading->file), &area))
            continue;
        Target target = {.frame = frame, .pass = pass};
        const bool half = stays_half(loading, &target);
        TRY(lcl_image_allocate(&frame->resources, loading->window,
                               lcl_formula_channels(&pass->formula, pass->role), half,
                               &pass->image));
        g_array_append_val(loading->targets, target);
        lcl_formula_mark(&pass->formula, pass->role, loading->wanted);
        if (!half)
            lcl_formula_mark(&pass->formula, pass->role, loading->as_floats);
    }
    return LOBECL_OK;
}

/* Formats that cannot decode a band at a time have their parts decoded here. */
static lobecl_status choose_parts(Loading *loading, const lobecl_frame *frame)
{
    ImageFile *file = loading->file;
    for (int c = 0; c < file->channel_count; c++) {
        const int part = file->channels[c].part;
        Window area;
        if (!loading->wanted[c] || !lcl_frame_locate(frame, &file->parts[part], &area))
            continue;
        loading->areas[part] = area;
        loading->band_rows = MAX(loading->band_rows, lcl_part_band_rows(&file->parts[part]));
        if (!file->format->read_rows)
            TRY(lcl_part_hold(file, part, loading->wanted, 1));
    }
    return LOBECL_OK;
}

/* Some programs save a picture with an alpha of 0 throughout, which then means nothing. A frame
 * that is really empty has one colour throughout. The part must be held. */
static bool has_void_alpha(const Pass *pass)
{
    const ImageFile *file = pass->input->file;
    const Part *part = lcl_formula_part(&pass->formula, file);
    const Selection *layer = &pass->formula.terms[0].layer;
    if (!part->straight_alpha || !part->held || !lcl_role_is_light(pass->role) ||
        layer->alpha == NO_CHANNEL)
        return false;
    const size_t count = (size_t)part->data.width * (size_t)part->data.height;
    const float *alpha = (const float *)lcl_held_row(file, layer->alpha, 0);
    for (size_t i = 0; i < count; i++)
        if (alpha[i] != 0)
            return false;
    for (int c = 0; c < layer->count; c++) {
        const float *values = (const float *)lcl_held_row(file, layer->values[c], 0);
        for (size_t i = 1; i < count; i++)
            if (values[i] != values[0])
                return true;
    }
    return false;
}

/* Samples are 0 where the channel's part has no pixels. */
static void convert_row(const Loading *loading, const LoadingThread *thread, int channel, int y)
{
    const Channel *own = &loading->file->channels[channel];
    const Window area = loading->areas[own->part], data = loading->file->parts[own->part].data;
    const int left = MAX(area.x, 0), right = MIN(area.x + area.width, data.width);
    const bool is_inside = area.y + y >= 0 && area.y + y < data.height && left < right;
    float *row = thread->rows[channel];
    if (!is_inside || right - left < loading->window.width)
        memset(row, 0, (size_t)loading->window.width * sizeof *row);
    if (is_inside)
        lcl_samples_to_floats(own->sample,
                              lcl_fetched_row(loading->file, &thread->reader, channel, area.y + y) +
                                  (size_t)left * lcl_sample_bytes(own->sample),
                              right - left, row + (left - area.x));
}

static inline void interleave(const uint16_t *const *from, int channels, int width,
                              uint16_t *restrict to)
{
    for (int x = 0; x < width; x++)
        for (int c = 0; c < channels; c++)
            *to++ = from[c][x];
}

static void copy_halves(const Loading *loading, const LoadingThread *thread, const Target *target,
                        int y)
{
    const Image *image = &target->pass->image;
    const uint16_t *from[4] = {0};
    for (int c = 0; c < image->channels; c++)
        from[c] =
            (const void *)lcl_fetched_row(loading->file, &thread->reader, target->halves[c], y);
    uint16_t *to = (void *)(image->data + y * image->row_stride);
    /* With a constant count, the compiler unrolls and vectorises the loops. */
    if (image->channels == 1)
        interleave(from, 1, image->width, to);
    else if (image->channels == 3)
        interleave(from, 3, image->width, to);
    else if (image->channels == 4)
        interleave(from, 4, image->width, to);
    else
        interleave(from, image->channels, image->width, to);
}

/* A curve applies to the straight colour, and the formula has left light premultiplied. */
static void apply_curves(const Pass *pass, float *const *rows, float *pixel)
{
    const Selection *layer = &pass->formula.terms[0].layer;
    const ColorSpace *space = lcl_pass_space(pass);
    const bool has_alpha =
        lcl_role_is_light(pass->role) && layer->count && layer->alpha != NO_CHANNEL;
    for (int x = 0; x < pass->image.width; x++, pixel += pass->image.channels) {
        const float alpha = has_alpha && rows[layer->alpha][x] > 0 ? rows[layer->alpha][x] : 1;
        for (int c = 0; c < 3; c++)
            pixel[c] = alpha * lcl_space_decode(space, c, pixel[c] / alpha);
    }
}

static void compute_floats(const Loading *loading, const LoadingThread *thread,
                           const Target *target, int y)
{
    const lobecl_frame *frame = target->frame;
    const Pass *pass = target->pass;
    const Window row = {loading->window.x, loading->window.y + y, loading->window.width, 1};
    float *pixels = (float *)(pass->image.data + y * pass->image.row_stride);
    lcl_formula_apply(&pass->formula, pass->role, loading->file, thread->rows, (size_t)row.width,
                      pixels);
    if (lcl_pass_has_curves(pass))
        apply_curves(pass, thread->rows, pixels);
    lcl_decode(&(Encoded){.encoding = pass->formula.encoding,
                          .pixels = pixels,
                          .channels = pass->image.channels,
                          .window = row,
                          .camera = lobecl_frame_camera(frame),
                          .view = frame->color_file->parts[frame->color_part].data});
}

static lobecl_status load_band(void *shared, void *local, int index)
{
    const Loading *loading = shared;
    LoadingThread *thread = local;
    ImageFile *file = loading->file;
    if (!thread->rows)
        thread->rows = g_new0(float *, file->channel_count);
    for (int c = 0; c < file->channel_count; c++)
        if (loading->as_floats[c] && !thread->rows[c] &&
            !(thread->rows[c] = malloc((size_t)loading->window.width * sizeof(float))))
            return FAIL_MEMORY();

    const int top = index * loading->band_rows;
    const int bottom = MIN(top + loading->band_rows, loading->window.height);
    for (int part = 0; part < file->part_count; part++) {
        const Window area = loading->areas[part];
        const int first = MAX(area.y + top, 0);
        const int end = MIN(area.y + bottom, file->parts[part].data.height);
        if (area.width && first < end)
            TRY(lcl_rows_fetch(file, &thread->reader, part, first, end - first, loading->wanted));
    }
    for (int y = top; y < bottom; y++) {
        for (int c = 0; c < file->channel_count; c++)
            if (loading->as_floats[c])
                convert_row(loading, thread, c, y);
        for (guint i = 0; i < loading->targets->len; i++) {
            const Target *target = &g_array_index(loading->targets, Target, i);
            (target->pass->image.half ? copy_halves : compute_floats)(loading, thread, target, y);
        }
    }
    return LOBECL_OK;
}

static void release_thread(void *shared, void *local)
{
    const ImageFile *file = ((Loading *)shared)->file;
    LoadingThread *thread = local;
    lcl_row_reader_release(file, &thread->reader);
    for (int c = 0; thread->rows && c < file->channel_count; c++)
        free(thread->rows[c]);
    g_free(thread->rows);
}

/* The first frame decides the windows. */
static lobecl_status load_targets(Loading *loading, lobecl_frame *const *frames, size_t count)
{
    const lobecl_windows *windows = &frames[0]->info.windows;
    for (size_t i = 0; i < count; i++)
        if (memcmp(&frames[i]->info.windows, windows, sizeof *windows) == 0)
            TRY(add_targets(loading, frames[i]));
    TRY(lcl_source_resume(&loading->file->source));
    TRY(choose_parts(loading, frames[0]));
    for (guint i = 0; i < loading->targets->len; i++) {
        Pass *pass = g_array_index(loading->targets, Target, i).pass;
        pass->formula.skips_alpha = has_void_alpha(pass);
    }
    return lcl_parallel_run(
        &(ParallelLoop){.count = (loading->window.height - 1) / loading->band_rows + 1,
                        .threads = frames[0]->resources.threads,
                        .shared = loading,
                        .local_size = sizeof(LoadingThread),
                        .step = load_band,
                        .release = release_thread});
}

/* The pass is of the first frame. */
static lobecl_status load(lobecl_frame *const *frames, size_t count, const Pass *pass)
{
    if (!pass->input || pass->image.data)
        return LOBECL_OK;
    TRY(lcl_frame_check_fit(frames[0], pass->input, &pass->formula, pass->role));
    ImageFile *file = pass->input->file;
    Loading loading = {.file = file,
                       .window = frames[0]->info.windows.data,
                       .targets = g_array_new(false, false, sizeof(Target)),
                       .wanted = g_new0(bool, file->channel_count),
                       .as_floats = g_new0(bool, file->channel_count),
                       .areas = g_new0(Window, file->part_count),
                       .band_rows = 1};
    const lobecl_status status = load_targets(&loading, frames, count);
    for (guint i = 0; status != LOBECL_OK && i < loading.targets->len; i++) {
        const Target *target = &g_array_index(loading.targets, Target, i);
        lcl_image_free(&target->frame->resources, &target->pass->image);
    }
    for (int part = 0; !file->format->read_rows && part < file->part_count; part++)
        lcl_part_release(&file->parts[part]);
    lcl_source_suspend(&file->source);
    g_array_unref(loading.targets);
    g_free(loading.wanted);
    g_free(loading.as_floats);
    g_free(loading.areas);
    return status;
}

lobecl_status lcl_frames_load(lobecl_frame *const *frames, size_t count)
{
    const Pass *pass;
    for (size_t first = 0; first < count; first++)
        for (size_t i = 0; (pass = lcl_frame_pass(frames[first], i)); i++)
            TRY(load(frames + first, count - first, pass));
    return LOBECL_OK;
}

lobecl_status lcl_pass_load(lobecl_frame *frame, Pass *pass)
{
    return load(&frame, 1, pass);
}

lobecl_status lcl_pass_read(lobecl_frame *frame, Pass *pass, const float **data,
                            lobecl_layout *layout)
{
    const lobecl_status status = lcl_pass_load(frame, pass);
    *data = (const float *)pass->image.data;
    *layout = lcl_image_layout(&pass->image);
    return status;
}

lobecl_status lobecl_frame_read(lobecl_frame *frame, const char *role, const float **data,
                                lobecl_layout *layout)
{
    if (!frame || !data || !layout)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_read: frame, data or layout is NULL");
    *data = NULL;
    *layout = lobecl_packed_layout(0, 0, 0);
    Role wanted;
    TRY(lcl_role_find(role, &wanted));
    return lcl_pass_read(frame, &frame->passes[wanted], data, layout);
}
