#include "footprints.h"

#include "page.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 3, ROWS = 2, EDGE_DISTANCE = 3, SEARCH_REACH = 20 };

/* Pixels this far apart share a layer. */
enum { LEAST_GAP = 3 * FOOTPRINT_REACH };

/* Against the four pixels that far away. */
static float contrast_at(const FloatImage *guide, Point point, int distance)
{
    const int width = (int)guide->layout.width, height = (int)guide->layout.height;
    const size_t channels = guide->layout.channels;
    const float *own = guide->data + ((size_t)point.y * (size_t)width + (size_t)point.x) * channels;
    float sum = 0;
    for (int side = 0; side < 4; side++) {
        const int x = CLAMP(point.x + ((side == 0) - (side == 1)) * distance, 0, width - 1);
        const int y = CLAMP(point.y + ((side == 2) - (side == 3)) * distance, 0, height - 1);
        const float *other = guide->data + ((size_t)y * (size_t)width + (size_t)x) * channels;
        for (size_t channel = 0; channel < channels; channel++)
            sum += fabsf(own[channel] - other[channel]);
    }
    return sum;
}

/* Beside an edge of the guide, yet not on it. */
static Point near_edge(const FloatImage *guide, Point start)
{
    Point best = start;
    float most = 0;
    for (int y = MAX(start.y - SEARCH_REACH, 0);
         y < MIN(start.y + SEARCH_REACH, (int)guide->layout.height); y++) {
        for (int x = MAX(start.x - SEARCH_REACH, 0);
             x < MIN(start.x + SEARCH_REACH, (int)guide->layout.width); x++) {
            const Point point = {x, y};
            const float interest =
                contrast_at(guide, point, EDGE_DISTANCE) - 8 * contrast_at(guide, point, 1);
            if (interest > most) {
                most = interest;
                best = point;
            }
        }
    }
    return best;
}

bool footprints_choose(const Trial *trial, Points *points)
{
    const Comparison *comparison = trial->comparison;
    const int width = (int)trial->result.layout.width, height = (int)trial->result.layout.height;
    points->count = comparison->point_count;
    memcpy(points->at, comparison->points, sizeof points->at);
    if (points->count || comparison->upsamples)
        return true;
    FloatImage guide;
    if (!succeeded(lobecl_frame_read(trial->render.noisy, "normal", &guide.data, &guide.layout)))
        return false;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const Point middle = {width * (2 * (i % COLUMNS) + 1) / (2 * COLUMNS),
                              height * (2 * (i / COLUMNS) + 1) / (2 * ROWS)};
        points->at[points->count++] = guide.data ? near_edge(&guide, middle) : middle;
    }
    return true;
}

/* Gives each point the first layer in which it is far from all others, and the count of layers. */
static int assign_layers(const Points *points, int layers[MAX_POINTS])
{
    int count = 0;
    for (int i = 0; i < points->count; i++) {
        bool is_taken[MAX_POINTS] = {false};
        for (int k = 0; k < i; k++)
            is_taken[layers[k]] |= abs(points->at[k].x - points->at[i].x) < LEAST_GAP &&
                                   abs(points->at[k].y - points->at[i].y) < LEAST_GAP;
        for (layers[i] = 0; layers[i] < i && is_taken[layers[i]];)
            layers[i]++;
        count = MAX(count, layers[i] + 1);
    }
    return count;
}

/* Leaves the root of each weight against the largest. */
static void cut_out(const FloatImage *layer, Point point, float *footprint, cJSON *figures)
{
    const int width = (int)layer->layout.width, height = (int)layer->layout.height;
    double sum = 0, squares = 0;
    float peak = 1e-30F;
    for (int i = 0; i < FOOTPRINT_SIDE * FOOTPRINT_SIDE; i++) {
        const int x = point.x + i % FOOTPRINT_SIDE - FOOTPRINT_REACH;
        const int y = point.y + i / FOOTPRINT_SIDE - FOOTPRINT_REACH;
        const bool is_inside = x >= 0 && x < width && y >= 0 && y < height;
        footprint[i] = is_inside ? fmaxf(layer->data[(size_t)y * (size_t)width + (size_t)x], 0) : 0;
        sum += footprint[i];
        squares += (double)footprint[i] * footprint[i];
        peak = fmaxf(peak, footprint[i]);
    }
    for (int i = 0; i < FOOTPRINT_SIDE * FOOTPRINT_SIDE; i++)
        footprint[i] = sqrtf(footprint[i] / peak);
    report_add(figures, "peak", peak);
    report_add(figures, "sum", sum);
    report_add(figures, "pixels", squares > 0 ? sum * sum / squares : 0);
}

static bool filter_layers(const Trial *trial, const Points *points, const int layers[MAX_POINTS],
                          int layer_count, float *memory)
{
    const lobecl_layout layout =
        lobecl_packed_layout(trial->result.layout.width, trial->result.layout.height, 1);
    const size_t pixels = image_pixels(&trial->result);
    for (int i = 0; i < points->count; i++)
        memory[(size_t)layers[i] * pixels + (size_t)points->at[i].y * layout.width +
               (size_t)points->at[i].x] = 1;
    for (size_t i = 0; i < (size_t)layer_count; i++)
        if (!succeeded(lobecl_filter_layer(trial->runner.filter, i, memory + i * pixels, &layout,
                                           memory + i * pixels, &layout)))
            return false;
    /* A footprint is what the colour's weights make of one pixel. Only auto has other weights. */
    (void)lobecl_filter_set(trial->runner.filter, "layer-weights", "shared");
    return succeeded(lobecl_filter_run(trial->runner.filter)) &&
           succeeded(lobecl_filter_layer(trial->runner.filter, 0, NULL, NULL, NULL, NULL));
}

bool footprints_add(const Trial *trial, const Points *points, cJSON *entry)
{
    int layers[MAX_POINTS];
    const int layer_count = assign_layers(points, layers);
    const size_t pixels = image_pixels(&trial->result),
                 area = (size_t)FOOTPRINT_SIDE * FOOTPRINT_SIDE;
    float *memory = calloc(pixels * (size_t)layer_count + area * MAX_POINTS, sizeof(float));
    if (!memory)
        return REFUSE("out of memory");
    float *strip = memory + pixels * (size_t)layer_count;
    bool done = filter_layers(trial, points, layers, layer_count, memory);
    cJSON *figures = cJSON_AddArrayToObject(entry, "footprint_figures");
    for (int i = 0; done && i < points->count; i++)
        cut_out(&(FloatImage){memory + (size_t)layers[i] * pixels, trial->result.layout},
                points->at[i], strip + (size_t)i * area, add_object(figures));
    const FloatImage picture = {
        strip, lobecl_packed_layout(FOOTPRINT_SIDE, FOOTPRINT_SIDE * (uint32_t)points->count, 1)};
    done = done && page_add(trial->comparison, &picture, CODING_SHARE, 1, entry, "footprints");
    free(memory);
    return done;
}
