/* Reads a frame's passes, aligned to its colour. A band of rows at a time is decoded and combined,
 * so a file is decompressed once and its dozens of channels are never all in memory. */
#include "io/format.h"
#include "io/frame.h"

#include <stdlib.h>

typedef struct Sweep {
    lobecl_frame *frame;
    Input *input;
    int band_rows;
    Pass **passes; /* those that it reads */
    size_t count;
    bool *needed;   /* by channel */
    float **planes; /* by channel: one band, or NULL */
} Sweep;

static bool same_size(Window a, Window b)
{
    return a.width == b.width && a.height == b.height;
}

/* Where the colour's data window lies, counted from the corner of the part's; false if the two are
 * not images of one frame. Display windows are what correspond; a format without windows may
 * instead hold just the colour's crop. */
static bool locate(const lobecl_frame *frame, const Part *part, Window *area)
{
    const lobecl_windows *color = &frame->info.windows;
    *area = (Window){0, 0, color->data.width, color->data.height};
    if (!same_size(part->display, color->display))
        return same_size(part->data, color->data);
    const int64_t x = (int64_t)color->data.x - color->display.x + part->display.x - part->data.x;
    const int64_t y = (int64_t)color->data.y - color->display.y + part->display.y - part->data.y;
    /* Any larger distance leaves just as little overlap, and might not fit an int. */
    area->x = llabs(x) < LOBECL_MAX_SIDE ? (int)x : LOBECL_MAX_SIDE;
    area->y = llabs(y) < LOBECL_MAX_SIDE ? (int)y : LOBECL_MAX_SIDE;
    return true;
}

lobecl_status lcl_frame_check_fit(const lobecl_frame *frame, const Input *input,
                                  const Recipe *recipe, Role role)
{
    const Part *part = lcl_recipe_part(recipe, &input->picture);
    Window area;
    if (locate(frame, part, &area))
        return LOBECL_OK;
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s is %dx%d, but the color in %s is %dx%d",
                input->picture.source.name, lcl_role_name(role), part->data.width,
                part->data.height, frame->color_picture->source.name, area.width, area.height);
}

static lobecl_status allocate(Sweep *sweep)
{
    lobecl_frame *frame = sweep->frame;
    const Picture *picture = &sweep->input->picture;
    const size_t row_bytes = frame->info.width * sizeof(float);
    sweep->needed = calloc((size_t)picture->channel_count, sizeof *sweep->needed);
    sweep->planes = calloc((size_t)picture->channel_count, sizeof *sweep->planes);
    sweep->passes = calloc(ROLE_COUNT + 1 + 2 * frame->light_count, sizeof(Pass *));
    if (!sweep->needed || !sweep->planes || !sweep->passes)
        return FAIL_MEMORY();
    Pass *pass;
    for (size_t i = 0; (pass = lcl_frame_pass(frame, i)); i++) {
        Window area;
        if (pass->input != sweep->input || pass->pixels ||
            !locate(frame, lcl_recipe_part(&pass->recipe, picture), &area))
            continue;
        sweep->passes[sweep->count++] = pass;
        lcl_recipe_mark(&pass->recipe, pass->role, sweep->needed);
        pass->pixels = calloc(frame->info.height,
                              row_bytes * (size_t)lcl_recipe_channels(&pass->recipe, pass->role));
        if (!pass->pixels)
            return FAIL_MEMORY();
    }
    for (int c = 0; c < picture->channel_count; c++) {
        sweep->planes[c] = sweep->needed[c] ? calloc((size_t)sweep->band_rows, row_bytes) : NULL;
        if (sweep->needed[c] && !sweep->planes[c])
            return FAIL_MEMORY();
    }
    return LOBECL_OK;
}

static bool part_is_needed(const Sweep *sweep, const Part *part)
{
    for (int c = 0; c < part->channel_count; c++)
        if (sweep->needed[part->first_channel + c])
            return true;
    return false;
}

/* A curve applies to the straight colour, and the recipe has left light premultiplied. */
static void apply_curves(const Pass *pass, float *const *planes, size_t count, float *pixel)
{
    const Selection *layer = &pass->recipe.terms[0].layer;
    const bool has_alpha =
        lcl_role_is_light(pass->role) && layer->count && layer->alpha != NO_CHANNEL;
    const int channels = lcl_recipe_channels(&pass->recipe, pass->role);
    for (size_t i = 0; i < count; i++, pixel += channels) {
        const float alpha = has_alpha && planes[layer->alpha][i] > 0 ? planes[layer->alpha][i] : 1;
        for (int c = 0; c < 3; c++)
            pixel[c] = alpha * lcl_space_decode(&pass->input->picture.space, c, pixel[c] / alpha);
    }
}

static lobecl_status load_band(const Sweep *sweep, int top, int rows)
{
    Picture *picture = &sweep->input->picture;
    for (int i = 0; i < picture->part_count; i++) {
        const Part *part = &picture->parts[i];
        Window area;
        if (!part_is_needed(sweep, part) || !locate(sweep->frame, part, &area))
            continue;
        area.y += top;
        area.height = rows;
        TRY(lcl_picture_read(picture, i, area, sweep->planes + part->first_channel));
    }
    const size_t width = sweep->frame->info.width;
    for (size_t i = 0; i < sweep->count; i++) {
        const Pass *pass = sweep->passes[i];
        const size_t row_size = width * (size_t)lcl_recipe_channels(&pass->recipe, pass->role);
        float *pixels = pass->pixels + row_size * (size_t)top;
        lcl_recipe_apply(&pass->recipe, pass->role, picture, sweep->planes, width * (size_t)rows,
                         pixels);
        if (lcl_pass_has_curves(pass))
            apply_curves(pass, sweep->planes, width * (size_t)rows, pixels);
    }
    return LOBECL_OK;
}

static void decode(const lobecl_frame *frame, const Pass *pass)
{
    lcl_decode(&(Encoded){.encoding = pass->recipe.encoding,
                          .pixels = pass->pixels,
                          .channels = lcl_recipe_channels(&pass->recipe, pass->role),
                          .window = frame->info.windows.data,
                          .camera = lobecl_frame_camera(frame),
                          .view = frame->color_picture->parts[frame->color_part].data});
}

static lobecl_status load(lobecl_frame *frame, const Pass *wanted)
{
    Input *input = wanted->input;
    TRY(lcl_frame_check_fit(frame, input, &wanted->recipe, wanted->role));
    const int height = (int)frame->info.height;
    const bool in_bands = input->picture.format->reads_bands && height > BAND_ROWS;
    Sweep sweep = {.frame = frame, .input = input, .band_rows = in_bands ? BAND_ROWS : height};

    lobecl_status status = allocate(&sweep);
    for (int top = 0; status == LOBECL_OK && top < height; top += sweep.band_rows)
        status =
            load_band(&sweep, top, height - top < sweep.band_rows ? height - top : sweep.band_rows);

    for (size_t i = 0; i < sweep.count; i++) {
        if (status == LOBECL_OK)
            decode(frame, sweep.passes[i]);
        else
            lcl_pass_forget(sweep.passes[i]);
    }
    for (int c = 0; sweep.planes && c < input->picture.channel_count; c++)
        free(sweep.planes[c]);
    free(sweep.planes);
    free(sweep.needed);
    free(sweep.passes);
    lcl_source_suspend(&input->picture.source);
    return status;
}

lobecl_status lcl_pass_read(lobecl_frame *frame, Pass *pass, const float **data,
                            lobecl_layout *layout)
{
    *data = NULL;
    *layout = lobecl_packed_layout(0, 0, 0);
    if (!pass->input)
        return LOBECL_OK;
    if (!pass->pixels)
        TRY(load(frame, pass));
    *data = pass->pixels;
    *layout = lobecl_packed_layout(frame->info.width, frame->info.height,
                                   (uint32_t)lcl_recipe_channels(&pass->recipe, pass->role));
    return LOBECL_OK;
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
