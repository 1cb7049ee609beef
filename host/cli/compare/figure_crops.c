/* The figure's images, and the choice of its crops. */
#include "figure.h"

#include "base/srgb.h"
#include "report.h"
#include "setup.h"

#include <glib/gstdio.h>
#include <stdlib.h>

enum { USUAL_CROPS = 2, SMALLEST_SIDE = 24, LARGEST_SIDE = 96 };
/* Viewers blur small images, so a crop's pixels are repeated up to this many a side. */
enum { LEAST_IMAGE_SIDE = 256, BORDER = 4 };

/* Linear orange, blue, green and purple, which colour-blind readers can tell apart. */
static const float COLOURS[MAX_CROPS][3] = {
    {0.79F, 0.35F, 0}, {0.09F, 0.46F, 0.81F}, {0, 0.34F, 0.17F}, {0.6F, 0.19F, 0.39F}};

/* The sum of the steps between neighbouring pixels, as they are displayed. */
static double detail_of(const FloatImage *picture, double exposure, Crop crop)
{
    const size_t width = picture->layout.width;
    double sum = 0;
    for (int y = crop.y + 1; y < crop.y + crop.side; y++) {
        for (int x = crop.x + 1; x < crop.x + crop.side; x++) {
            const size_t own = (size_t)y * width + (size_t)x, at[3] = {own, own - 1, own - width};
            double shown[3];
            for (int i = 0; i < 3; i++)
                shown[i] = sqrt(fmin(fmax(exposure * image_sample(picture, at[i], 1), 0), 1));
            sum += fabs(shown[0] - shown[1]) + fabs(shown[0] - shown[2]);
        }
    }
    return sum;
}

int crops_choose(const FloatImage *picture, double exposure, Crop crops[MAX_CROPS])
{
    const int width = (int)picture->layout.width, height = (int)picture->layout.height;
    const int shorter = MIN(width, height), usual = CLAMP(shorter / 6, SMALLEST_SIDE, LARGEST_SIDE);
    const int side = MIN(usual, shorter), step = (side + 1) / 2;
    for (int count = 0; count < USUAL_CROPS; count++) {
        double most = -1;
        for (Crop crop = {0, 0, side}; crop.y + side <= height; crop.y += step) {
            for (crop.x = 0; crop.x + side <= width; crop.x += step) {
                bool is_apart = true;
                for (int i = 0; i < count; i++)
                    is_apart &=
                        MAX(abs(crop.x - crops[i].x), abs(crop.y - crops[i].y)) >= 3 * side / 2;
                const double detail = is_apart ? detail_of(picture, exposure, crop) : -1;
                if (detail > most) {
                    most = detail;
                    crops[count] = crop;
                }
            }
        }
        if (most < 0)
            return count;
    }
    return USUAL_CROPS;
}

/* RGB pixels of its own. */
typedef struct Canvas {
    float *pixels;
    int width, height;
} Canvas;

/* Shows a window of the picture, with each pixel repeated, within a margin that is left black. The
 * pixels are linear, and their sRGB values are what a display shows. */
static bool paint(const Trial *trial, const FloatImage *picture, lobecl_window window, int repeats,
                  int margin, Canvas *canvas)
{
    *canvas = (Canvas){.width = window.width * repeats + 2 * margin,
                       .height = window.height * repeats + 2 * margin};
    const size_t count = (size_t)canvas->width * (size_t)canvas->height;
    if (!(canvas->pixels = calloc(count, 3 * sizeof(float))))
        return REFUSE("out of memory");
    for (int y = 0; y < window.height * repeats; y++) {
        float *to = canvas->pixels + 3 * ((size_t)(y + margin) * canvas->width + margin);
        const size_t first = (size_t)(window.y + y / repeats) * picture->layout.width + window.x;
        for (int i = 0; i < 3 * window.width * repeats; i++) {
            const float light = image_sample(picture, first + i / 3 / repeats, i % 3);
            to[i] = (float)fmin(fmax(trial->scene->exposure * light, 0), 1e6);
        }
    }
    const Arguments *arguments = trial->comparison->arguments;
    if (!has_view_transform(arguments))
        return true;
    if (!succeeded(lobecl_job_apply_view_transform(arguments_job(arguments), trial->render.noisy,
                                                   canvas->pixels, count)))
        return false;
    for (size_t i = 0; i < 3 * count; i++)
        canvas->pixels[i] = srgb_to_linear(canvas->pixels[i]);
    return true;
}

/* Around the crop, as far as the canvas reaches. */
static void draw_box(const Canvas *canvas, Crop crop, int thickness, const float colour[3])
{
    const int right = crop.x + crop.side, bottom = crop.y + crop.side;
    for (int y = MAX(crop.y - thickness, 0); y < MIN(bottom + thickness, canvas->height); y++)
        for (int x = MAX(crop.x - thickness, 0); x < MIN(right + thickness, canvas->width); x++)
            for (int i = 0; i < 3 && (x < crop.x || x >= right || y < crop.y || y >= bottom); i++)
                canvas->pixels[3 * ((size_t)y * canvas->width + x) + i] = colour[i];
}

/* The library encodes only to files. */
static bool add_png(const Canvas *canvas, cJSON *image)
{
    const lobecl_layout layout =
        lobecl_packed_layout((uint32_t)canvas->width, (uint32_t)canvas->height, 3);
    char *path = NULL, *bytes = NULL;
    gsize size = 0;
    GError *error = NULL;
    const int file = g_file_open_tmp("lobecl-XXXXXX.png", &path, &error);
    const bool done = file >= 0 && g_close(file, &error) &&
                      succeeded(lobecl_image_write(path, canvas->pixels, &layout, NULL, 1)) &&
                      g_file_get_contents(path, &bytes, &size, &error);
    if (error)
        console_error("figure: %s", error->message);
    if (path)
        g_remove(path);
    char *text = g_base64_encode((const guchar *)bytes, size);
    cJSON_AddStringToObject(image, "png", text);
    g_free(text);
    g_free(bytes);
    g_free(path);
    g_clear_error(&error);
    return done;
}

bool crops_add_overview(const Trial *trial, const FloatImage *picture, const Crop *crops, int count,
                        cJSON *image)
{
    const lobecl_window whole = {0, 0, trial->scene->window.width, trial->scene->window.height};
    Canvas canvas;
    bool done = paint(trial, picture, whole, 1, 0, &canvas);
    for (int i = 0; done && i < count; i++)
        draw_box(&canvas, crops[i], 1 + whole.width / 200, COLOURS[i]);
    done = done && add_png(&canvas, image);
    free(canvas.pixels);
    return done;
}

static FloatImage view_of(const FloatImage *picture, Crop crop)
{
    const size_t channels = picture->layout.channels, row = picture->layout.width * channels;
    FloatImage view = {picture->data + (size_t)crop.y * row + (size_t)crop.x * channels,
                       picture->layout};
    view.layout.width = view.layout.height = (uint32_t)crop.side;
    view.layout.row_stride = (int64_t)(row * sizeof(float));
    return view;
}

bool crops_add_one(const Trial *trial, const FloatImage *picture, const Crop *crops, int index,
                   cJSON *image)
{
    const Crop crop = crops[index];
    if (trial->reference.data && picture != &trial->reference) {
        const FloatImage own = view_of(picture, crop), reference = view_of(&trial->reference, crop);
        double psnr;
        if (lobecl_measure("psnr", own.data, &own.layout, reference.data, &reference.layout,
                           trial->scene->exposure, &psnr, NULL, NULL) == LOBECL_OK)
            cJSON_AddNumberToObject(image, "psnr", psnr);
    }
    const int repeats = (LEAST_IMAGE_SIDE + crop.side - 1) / crop.side;
    Canvas canvas;
    bool done = paint(trial, picture, (lobecl_window){crop.x, crop.y, crop.side, crop.side},
                      repeats, BORDER, &canvas);
    if (done)
        draw_box(&canvas, (Crop){BORDER, BORDER, crop.side * repeats}, BORDER, COLOURS[index]);
    done = done && add_png(&canvas, image);
    free(canvas.pixels);
    return done;
}
