#include "page.h"

#include "folder_names.h"
#include "setup.h"

#include <compare_page.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void write_files(const Comparison *comparison, const char *ending, const char *before,
                        const char *after)
{
    fputs(before, comparison->page);
    for (const struct compare_page_file *file = compare_page; file->name; file++)
        if (g_str_has_suffix(file->name, ending))
            fputs((const char *)file->bytes, comparison->page);
    fputs(after, comparison->page);
}

bool page_begin(Comparison *comparison)
{
    comparison->page = output_file_open(comparison, "index.html");
    if (!comparison->page)
        return false;
    write_files(comparison, "head.html", "", "");
    write_files(comparison, ".css", "<style>\n", "</style>\n");
    write_files(comparison, "body.html", "", "");
    return true;
}

static int code_of(float value, Coding coding)
{
    value = value > 0 ? fminf(value, 1e6F) : 0;
    return (int)lroundf(coding == CODING_LIGHT     ? 64 * log2f(1 + 256 * value)
                        : coding == CODING_DISPLAY ? 1020 * fminf(value, 1)
                        : coding == CODING_SHARE   ? 127 * fminf(value, 1)
                                                   : 12 * log2f(fmaxf(value, 1)));
}

/* Later channels are taken less the first. Each code is then taken less the mean of those to its
 * left and above it, and folded so that small steps either way are small numbers. */
static void fold_plane(const int16_t *codes, size_t width, size_t count, unsigned char *low,
                       unsigned char *high)
{
    for (size_t i = 0, x = 0; i < count; i++, x = x + 1 < width ? x + 1 : 0) {
        const int above = i >= width ? codes[i - width] : i ? codes[i - 1] : 0;
        const int left = x ? codes[i - 1] : above;
        const int step = codes[i] - (int)floor((left + above) / 2.0);
        const int folded = step < 0 ? -2 * step - 1 : 2 * step;
        low[i] = (unsigned char)folded;
        high[i] = (unsigned char)(folded >> 8);
    }
}

static void fold(const FloatImage *picture, Coding coding, float gain, size_t planes,
                 int16_t *codes, unsigned char *bytes)
{
    const size_t count = image_pixels(picture);
    int16_t *first = codes + count;
    for (size_t plane = 0; plane < planes; plane++) {
        for (size_t i = 0; i < count; i++) {
            const int code = code_of(gain * image_sample(picture, i, plane), coding);
            codes[i] = (int16_t)(plane ? code - first[i] : code);
        }
        if (!plane)
            memcpy(first, codes, count * sizeof *codes);
        fold_plane(codes, picture->layout.width, count, bytes + plane * count,
                   bytes + (planes + plane) * count);
    }
}

bool page_add(Comparison *comparison, const FloatImage *picture, Coding coding, double gain,
              cJSON *entry, const char *key)
{
    const size_t count = image_pixels(picture),
                 planes = coding == CODING_LIGHT || coding == CODING_DISPLAY ? 3 : 1;
    const uLong size = (uLong)(2 * planes * count);
    uLongf packed_size = compressBound(size);
    int16_t *codes = calloc(count, 2 * sizeof *codes);
    unsigned char *bytes = malloc(size), *packed = malloc(packed_size);
    bool done = codes && bytes && packed;
    if (done) {
        fold(picture, coding, (float)gain, planes, codes, bytes);
        done = compress2(packed, &packed_size, bytes, size, 4) == Z_OK;
    }
    if (done) {
        char *text = g_base64_encode(packed, packed_size);
        fprintf(comparison->page,
                "<script type=\"text/plain\" id=\"blob%d\" data-width=\"%u\" data-planes=\"%zu\">%s"
                "</script>\n",
                comparison->blob_count, picture->layout.width, planes, text);
        cJSON_AddNumberToObject(entry, key, comparison->blob_count++);
        g_free(text);
    }
    free(codes);
    free(bytes);
    free(packed);
    return done || REFUSE("out of memory");
}

/* The nodes of a view's table are every 16th code of light, which is a quarter of a stop. One lies
 * at a light of 1, where plain views clip, and the last at 256. page/pictures.js has the same
 * numbers.
 */
enum { NODES = 65, CODES_A_NODE = 16, TABLE_PIXELS = NODES * NODES * NODES };

/* Red changes fastest, and blue slowest. For g_free. */
static float *light_at_nodes(void)
{
    float light[NODES], *table = g_new(float, (size_t)3 * TABLE_PIXELS), *next = table;
    for (int node = 0; node < NODES; node++)
        light[node] = (exp2f((float)(node * CODES_A_NODE) / 64) - 1) / 256;
    for (int i = 0; i < TABLE_PIXELS; i++)
        for (int c = 0, rest = i; c < 3; c++, rest /= NODES)
            *next++ = light[rest % NODES];
    return table;
}

bool page_add_view(Comparison *comparison, const lobecl_frame *frame, cJSON *entry)
{
    if (!has_view_transform(comparison->arguments))
        return true;
    float *table = light_at_nodes();
    bool done = succeeded(lobecl_job_apply_view_transform(arguments_job(comparison->arguments),
                                                          frame, table, TABLE_PIXELS));
    /* Scenes in one colour space share a table. */
    GBytes *bytes = g_bytes_new_take(table, sizeof *table * 3 * TABLE_PIXELS);
    if (done && comparison->view_table && g_bytes_equal(bytes, comparison->view_table)) {
        cJSON_AddNumberToObject(entry, "view", comparison->view_blob);
    } else if (done) {
        const FloatImage picture = {table, lobecl_packed_layout(NODES, NODES * NODES, 3)};
        comparison->view_blob = comparison->blob_count;
        done = page_add(comparison, &picture, CODING_DISPLAY, 1, entry, "view");
    }
    g_bytes_unref(comparison->view_table);
    comparison->view_table = bytes;
    return done;
}

/* Without a <, no name can end the element. */
static bool write_json(const Comparison *comparison, const char *id, const cJSON *value)
{
    cJSON *copy = cJSON_Duplicate(value, true);
    if (copy)
        folder_names_hide(comparison->hidden_folders, copy);
    char *text = cJSON_PrintUnformatted(copy);
    cJSON_Delete(copy);
    if (!text)
        return REFUSE("out of memory");
    fprintf(comparison->page, "<script type=\"application/json\" id=\"%s\">", id);
    for (const char *next = text; *next; next++) {
        if (*next == '<')
            fputs("\\u003c", comparison->page);
        else
            fputc(*next, comparison->page);
    }
    fputs("</script>\n", comparison->page);
    cJSON_free(text);
    return true;
}

bool page_end(const Comparison *comparison)
{
    cJSON *ramp = cJSON_CreateArray();
    for (int stop = 0; stop < RAMP_STOPS; stop++)
        cJSON_AddItemToArray(ramp, cJSON_CreateIntArray(RAMP[stop], 3));
    const bool done = write_json(comparison, "results-data", comparison->results) &&
                      write_json(comparison, "pictures-data", comparison->pictures) &&
                      write_json(comparison, "ramp-data", ramp);
    cJSON_Delete(ramp);
    write_files(comparison, ".js", "<script>\n'use strict';\n", "</script>\n</body>\n</html>\n");
    return done;
}
