#include "io/passes/denoised.h"

#include "io/passes/load.h"

#include <math.h>

/* Tiles of the picture are sampled. Each has a margin for the differences that are taken in it. */
enum { TILE = 16, MARGIN = 2, SIDE = TILE + 2 * MARGIN, MAX_TILES = 1000, LEAST_DETAILED = 32 };

typedef struct Tile {
    float grey[SIDE][SIDE];
} Tile;

/* Sums over a tile's pixels. */
typedef struct Measures {
    double light;
    double fine, coarse; /* of the differences between pixels that lie one and two apart */
} Measures;

static const Selection *color_layer(const lobecl_frame *frame)
{
    return &frame->passes[ROLE_COLOR].formula.terms[0].layer;
}

Selection lcl_frame_result_layer(const lobecl_frame *frame)
{
    const Span name = lcl_span(color_layer(frame)->name);
    Selection combined;
    if (!frame->passes[ROLE_COLOR].assigned && lcl_name_in(lcl_span_tail(name), "Noisy Image") &&
        lcl_layers_find(&frame->inputs->layers, lcl_span_head(name), lcl_span("Combined"),
                        &combined))
        return combined;
    return *color_layer(frame);
}

static float grey_at(const Image *image, int x, int y)
{
    float values[3];
    lcl_image_triple(image, x, y, values);
    const float grey = values[0] + values[1] + values[2];
    return isfinite(grey) && grey > 0 ? grey : 0;
}

/* The second difference across, of the second difference down. It is 0 on slopes and straight
 * edges, and on white noise it is the same at any spacing. */
static double difference_at(const Tile *tile, int x, int y, int spacing)
{
    double sum = 0;
    for (int row = -1; row <= 1; row++) {
        const float *at = &tile->grey[y + row * spacing][x];
        sum += (row ? 1 : -2) * ((double)at[-spacing] - 2.0 * at[0] + at[spacing]);
    }
    return fabs(sum);
}

static Measures measure_tile(const Image *image, int left, int top)
{
    Tile tile;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            tile.grey[y][x] = grey_at(image, left + x, top + y);
    Measures sums = {0};
    for (int y = MARGIN; y < MARGIN + TILE; y++) {
        for (int x = MARGIN; x < MARGIN + TILE; x++) {
            sums.light += tile.grey[y][x];
            sums.fine += difference_at(&tile, x, y, 1);
            sums.coarse += difference_at(&tile, x, y, 2);
        }
    }
    return sums;
}

/* A pixel filter weakens a scene's finest detail, but not the noise. So a tile is noisy if its fine
 * differences come near its coarse ones. In Blender's renders that holds for 17% or more of the
 * detailed tiles at 64 samples, for 2% or more when converged, and mostly for under 0.5% once Open
 * Image Denoise has run. A picture in doubt counts as noisy. */
static bool lacks_noise(const Image *image)
{
    const int columns = (image->width - 2 * MARGIN) / TILE;
    const int count = columns * ((image->height - 2 * MARGIN) / TILE);
    const int visits = MIN(count, MAX_TILES);
    int detailed = 0, noisy = 0;
    for (int i = 0; i < visits && 100 * noisy < visits; i++) {
        /* Steps of a prime past any count scatter the visits, and never repeat a tile. */
        const int index = (int)(i * 15485863LL % count);
        const Measures sums = measure_tile(image, index % columns * TILE, index / columns * TILE);
        /* Fainter differences may be no more than the rounding of halves. */
        detailed += sums.coarse > 0.01 * sums.light;
        noisy += sums.fine > 0.01 * sums.light && sums.fine > 0.7 * sums.coarse;
    }
    return detailed >= LEAST_DETAILED && 100 * noisy < detailed;
}

/* The sum of the pixels' greys, and that of the relative steps between neighbours, in about 64
 * rows.
 */
static Measures measure_rows(const Image *image)
{
    Measures sums = {0};
    for (int y = 0; y < image->height; y += image->height / 64 + 1) {
        double left = grey_at(image, 0, y);
        for (int x = 0; x < image->width; x++) {
            const double grey = grey_at(image, x, y);
            sums.light += grey;
            sums.fine += grey == left ? 0 : fabs(grey - left) / (grey + left);
            left = grey;
        }
    }
    return sums;
}

/* A denoiser that failed or was cancelled leaves a copy of the noise, or a black picture. */
static lobecl_status compare_with_noisy(lobecl_frame *frame, Selection layer, bool *is_denoised)
{
    const Formula formula = formula_of(layer);
    lcl_pass_set(&frame->denoised, ROLE_COLOR, frame->inputs, &formula);
    const lobecl_status status = lcl_pass_load(frame, &frame->denoised);
    if (status == LOBECL_OK) {
        const Measures noisy = measure_rows(&frame->passes[ROLE_COLOR].image);
        const Measures finished = measure_rows(&frame->denoised.image);
        *is_denoised = finished.fine < 0.98 * noisy.fine && finished.light > noisy.light / 2;
    }
    lcl_image_free(&frame->resources, &frame->denoised.image);
    frame->denoised = (Pass){0};
    return status;
}

lobecl_status lobecl_frame_find_denoised(lobecl_frame *frame, const char **layer)
{
    if (!frame || !layer)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_find_denoised: frame or layer is NULL");
    *layer = NULL;
    Pass *color = &frame->passes[ROLE_COLOR];
    if (!color->input || color->assigned || frame->inputs->found.renderer != RENDERER_BLENDER)
        return LOBECL_OK;
    TRY(lcl_pass_load(frame, color));
    const Selection result = lcl_frame_result_layer(frame);
    bool is_denoised = false;
    if (result.count && result.layer != color_layer(frame)->layer)
        TRY(compare_with_noisy(frame, result, &is_denoised));
    /* A lossy compression takes out fine noise too. */
    else if (!lcl_name_in(lcl_span_tail(lcl_span(result.name)), "Noisy Image") &&
             !frame->color_file->parts[frame->color_part].is_lossy)
        is_denoised = lacks_noise(&color->image);
    if (is_denoised)
        *layer = frame->inputs->layers.items[result.layer].name;
    return LOBECL_OK;
}
