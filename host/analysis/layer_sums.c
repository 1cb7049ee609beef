#include "analysis/layer_sums.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* A relation holds for sums of pixels too, and those are fewer to multiply. */
enum { RUN_PIXELS = 8 };
/* An image counts as a mix of others if they leave at most this share of its square. That is
 * generous, since a false relation only draws layers towards the results of the colour's weights.
 */
#define MOST_UNEXPLAINED 0.01
/* Of a layer's shared result. A black layer can then still take what no other will. */
#define LEAST_SHARE 1e-4
/* The most that the colour weighs against all layers together. The layers' sum is a worse picture
 * than the colour's result, but a third of the way towards it lies a slightly better one. */
#define COLOR_WEIGHT 0.6

static int channel_in(const Image *image, int channel)
{
    return image->channels < 3 ? 0 : channel;
}

/* `rows` gets one channel of a row of each image. */
static void read_rows(const Image *images, size_t count, int y, int channel, float *rows)
{
    for (size_t i = 0; i < count; i++)
        lcl_image_row(&images[i], y, channel_in(&images[i], channel),
                      rows + i * (size_t)images->width);
}

/* Adds the products of each two images. Every run of pixels counts alike, however bright it is. */
static void add_products(const float *rows, size_t count, size_t width, double *run, double *matrix)
{
    for (size_t left = 0; left < width; left += RUN_PIXELS) {
        double square = 0;
        for (size_t i = 0; i < count; i++) {
            run[i] = 0;
            for (size_t x = left; x < left + RUN_PIXELS && x < width; x++)
                run[i] += rows[i * width + x];
            square += run[i] * run[i];
        }
        for (size_t i = 0; i < count && isfinite(square) && square > 0; i++) {
            const double factor = run[i] / square;
            for (size_t k = 0; k < count; k++)
                matrix[i * count + k] += factor * run[k];
        }
    }
}

/* One step of Gauss and Jordan's elimination. */
static void eliminate(double *matrix, size_t rows, size_t columns, size_t pivot)
{
    double *own = matrix + pivot * columns;
    const double scale = 1 / own[pivot];
    for (size_t k = 0; k < columns; k++)
        own[k] *= scale;
    for (double *other = matrix; other < matrix + rows * columns; other += columns) {
        const double factor = other[pivot];
        for (size_t k = 0; k < columns && other != own; k++)
            other[k] -= factor * own[k];
    }
}

/* Fits each dependent image to the independent ones by least squares. `squares` has room for the
 * matrix's diagonal. Gives the number of relations. */
static size_t find_relations(double *matrix, size_t count, double *squares, double *factors)
{
    for (size_t i = 0; i < count; i++)
        squares[i] = matrix[i * count + i];
    for (size_t i = 0; i < count; i++) {
        if (matrix[i * count + i] > MOST_UNEXPLAINED * squares[i]) {
            eliminate(matrix, count, count, i);
            squares[i] = -1; /* marks it as independent */
        }
    }
    size_t found = 0;
    for (size_t dependent = 0; dependent < count; dependent++) {
        if (squares[dependent] <= 0)
            continue;
        for (size_t i = 0; i < count; i++)
            *factors++ = i == dependent ? -1 : squares[i] < 0 ? matrix[i * count + dependent] : 0;
        found++;
    }
    return found;
}

lobecl_status lcl_layer_sums_find(const Image *images, size_t count, LayerSums *sums)
{
    const size_t width = (size_t)images->width;
    float *rows = malloc(count * width * sizeof *rows);
    bool has_memory = rows;
    sums->image_count = count;
    for (int channel = 0; channel < 3 && has_memory; channel++) {
        double *matrix = calloc((count + 1) * count, sizeof *matrix);
        sums->factors[channel] = calloc(count * count, sizeof *matrix);
        has_memory = matrix && sums->factors[channel];
        for (int y = 0; y < images->height && has_memory; y++) {
            read_rows(images, count, y, channel, rows);
            add_products(rows, count, width, matrix + count * count, matrix);
        }
        if (has_memory)
            sums->counts[channel] =
                find_relations(matrix, count, matrix + count * count, sums->factors[channel]);
        free(matrix);
    }
    free(rows);
    return has_memory ? LOBECL_OK : FAIL_MEMORY();
}

/* One channel of one pixel. The colour counts as a layer. */
typedef struct Pixel {
    size_t layers, relations;
    const double *factors;
    double *values, *shared, *weights; /* for each layer */
    double *equations;                 /* for each relation, its row and its right-hand side */
} Pixel;

/* The least change of the values that restores the relations. A layer's change counts by its
 * square over its weight. */
static void project(const Pixel *pixel)
{
    const size_t layers = pixel->layers, relations = pixel->relations, columns = relations + 1;
    for (size_t row = 0; row < relations; row++) {
        const double *own = pixel->factors + row * layers;
        for (size_t column = 0; column < columns; column++) {
            const double *other = pixel->factors + column * layers;
            double sum = 0;
            for (size_t i = 0; i < layers; i++)
                sum += own[i] * (column < relations ? other[i] * pixel->weights[i]
                                                    : pixel->values[i] - pixel->shared[i]);
            pixel->equations[row * columns + column] = sum;
        }
    }
    for (size_t row = 0; row < relations; row++)
        if (pixel->equations[row * columns + row] > 0)
            eliminate(pixel->equations, relations, columns, row);
    for (size_t row = 0; row < relations; row++)
        for (size_t i = 0; i < layers && pixel->equations[row * columns + row] > 0; i++)
            pixel->values[i] -= pixel->weights[i] * pixel->factors[row * layers + i] *
                                pixel->equations[row * columns + relations];
}

/* A denoiser's error grows with the light, so the bright layers make up the difference. */
static void reconcile(const Pixel *pixel)
{
    double brightest = 0;
    for (size_t i = 0; i < pixel->layers; i++)
        brightest = fmax(brightest, fmax(fabs(pixel->values[i]), fabs(pixel->shared[i])));
    if (!pixel->relations || brightest == 0)
        return;
    for (size_t i = 0; i < pixel->layers; i++) {
        const double share = fabs(pixel->values[i]) + LEAST_SHARE * fabs(pixel->shared[i]);
        pixel->weights[i] = share * share / (brightest * brightest);
    }
    double *color = &pixel->weights[pixel->layers - 1], others = 0;
    for (const double *weight = pixel->weights; weight < color; weight++)
        others += *weight;
    *color = fmin(*color, COLOR_WEIGHT * others);
    project(pixel);
    /* Any point on the way to the shared results keeps the sums, and those are not negative. */
    double back = 0;
    for (size_t i = 0; i < pixel->layers; i++)
        if (pixel->values[i] < 0 && pixel->shared[i] >= 0)
            back = fmax(back, pixel->values[i] / (pixel->values[i] - pixel->shared[i]));
    for (size_t i = 0; i < pixel->layers && back > 0; i++) {
        const double value = pixel->values[i] + back * (pixel->shared[i] - pixel->values[i]);
        pixel->values[i] = pixel->shared[i] >= 0 ? fmax(value, 0) : value;
    }
}

/* `rows` holds the row of each layer's own result, and then that of each shared one. */
static void keep_in_row(const Pixel *pixel, const float *rows, const Image *results, int y,
                        int channel)
{
    const size_t width = (size_t)results->width;
    for (size_t x = 0; x < width; x++) {
        for (size_t i = 0; i < pixel->layers; i++) {
            pixel->values[i] = rows[i * width + x];
            pixel->shared[i] = rows[(pixel->layers + i) * width + x];
        }
        reconcile(pixel);
        for (size_t i = 0; i < pixel->layers; i++)
            if (channel_in(&results[i], channel) == channel)
                lcl_image_store(&results[i], (int)x, y, channel, (float)pixel->values[i]);
    }
}

lobecl_status lcl_layer_sums_keep(const LayerSums *sums, const Image *own, const Image *results)
{
    const size_t layers = sums->image_count, width = (size_t)own->width;
    float *rows = malloc(2 * layers * width * sizeof *rows);
    double *memory = malloc((layers + 5) * (layers + 1) * sizeof *memory);
    const lobecl_status status = rows && memory ? LOBECL_OK : FAIL_MEMORY();
    for (int y = 0; y < own->height && rows && memory; y++) {
        /* A grey result is written by its first channel, and so that one comes last. */
        for (int channel = 3; channel-- > 0;) {
            const Pixel pixel = {
                layers,          sums->counts[channel], sums->factors[channel], memory,
                memory + layers, memory + 2 * layers,   memory + 3 * layers};
            read_rows(own, layers, y, channel, rows);
            read_rows(results, layers, y, channel, rows + layers * width);
            keep_in_row(&pixel, rows, results, y, channel);
        }
    }
    free(rows);
    free(memory);
    return status;
}

void lcl_layer_sums_release(LayerSums *sums)
{
    for (int channel = 0; channel < 3; channel++)
        free(sums->factors[channel]);
}
