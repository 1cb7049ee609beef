/* Radiance's RGBE pictures, through stb_image. */
#include "io/codecs/format.h"

#include <stb_image.h>
#include <string.h>

/* A run of 127 samples takes two bytes, and a pixel has four samples. */
enum { MOST_PIXELS_PER_BYTE = 16, PIXEL_BYTES = 4 };

typedef struct Reader {
    Source *source;
    uint64_t offset;
} Reader;

/* stb_image does not notice the end of a file, and would decode runs of no length for ever. So the
 * end is noted here, and followed by line feeds, which finish both a header and a row. */
static int read_bytes(void *user, char *to, int size)
{
    Reader *reader = user;
    const uint64_t left =
        reader->offset < reader->source->size ? reader->source->size - reader->offset : 0;
    /* It asks for one pixel when it needs that, and otherwise fills a buffer ahead of need. */
    const size_t needed =
        size > PIXEL_BYTES && left && left < (uint64_t)size ? (size_t)left : (size_t)size;
    const size_t count = lcl_source_read(reader->source, reader->offset, to, needed);
    memset(to + count, '\n', needed - count);
    reader->offset += needed;
    return (int)needed;
}

static void skip_bytes(void *user, int count)
{
    ((Reader *)user)->offset += (uint64_t)count;
}

static int is_at_end(void *user)
{
    (void)user;
    return 0;
}

static const stbi_io_callbacks CALLBACKS = {read_bytes, skip_bytes, is_at_end};

static lobecl_status read_size(Source *source, Window *window)
{
    *window = (Window){0};
    if (!stbi_info_from_callbacks(&CALLBACKS, &(Reader){source, 0}, &window->width, &window->height,
                                  NULL) ||
        window->width < 1 || window->height < 1)
        return lcl_source_fail(source, "Radiance", "expected RGBE pixels, top row first");
    return LOBECL_OK;
}

lobecl_status lcl_radiance_open(ImageFile *file)
{
    Source *source = &file->source;
    Window window;
    TRY(read_size(source, &window));
    TRY(lcl_image_file_add_part(file, "", (Part){.data = window, .display = window}));
    source->ran_out |=
        (uint64_t)window.width * (uint64_t)window.height / MOST_PIXELS_PER_BYTE > source->size;
    if (source->ran_out)
        return lcl_source_fail(source, "Radiance", "");
    return lcl_image_file_add_colors(file, 3, false, "RGBE");
}

lobecl_status lcl_radiance_read(ImageFile *file, const PartPlanes *target)
{
    Source *source = &file->source;
    const Window data = file->parts->data;
    int width = 0, height = 0;
    float *pixels =
        stbi_loadf_from_callbacks(&CALLBACKS, &(Reader){source, 0}, &width, &height, NULL, 3);
    const bool is_whole =
        pixels && !source->ran_out && width == data.width && height == data.height;
    for (size_t c = 0; is_whole && c < 3; c++)
        for (size_t i = 0; target->planes[c] && i < (size_t)width * (size_t)height; i++)
            target->planes[c][i] = pixels[3 * i + c];
    const char *cause = pixels ? "it has changed since it was opened" : stbi_failure_reason();
    stbi_image_free(pixels);
    return is_whole ? LOBECL_OK : lcl_source_fail(source, "Radiance", cause);
}
