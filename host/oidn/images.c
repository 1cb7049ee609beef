/* Setting a filter's images. */
#include "oidn/filter.h"

#include <stdlib.h>
#include <string.h>

const char *const SLOT_NAMES[SLOT_COUNT] = {"color", "albedo", "normal", "output"};

/* The arguments that describe an image. */
typedef struct Description {
    OidnBuffer *buffer;
    unsigned char *memory; /* the buffer's, if there is one */
    int format;
    size_t width, height, offset, pixel_stride, row_stride;
} Description;

static OidnError find_layout(const char *key, const Description *given, lobecl_layout *layout)
{
    const bool is_half = given->format > OIDN_HALVES;
    const int channels = given->format - (is_half ? OIDN_HALVES : OIDN_FLOATS);
    if (channels < 1 || channels > 4)
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: %d is not a format", key, given->format);
    if (given->width > LOBECL_MAX_SIDE || given->height > LOBECL_MAX_SIDE)
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: %zux%zu is past the limit of %d pixels a side", key,
                    given->width, given->height, LOBECL_MAX_SIDE);
    *layout = lobecl_packed_layout(given->width, given->height, channels);
    layout->sample_type = is_half ? LOBECL_FLOAT16 : LOBECL_FLOAT32;
    /* A program that stores the bottom row first may pass a negative stride as a size_t. */
    layout->pixel_stride = (ptrdiff_t)given->pixel_stride;
    layout->row_stride = (ptrdiff_t)given->row_stride;
    return OIDN_OK;
}

static bool fits_buffer(const Image *view, size_t offset, size_t size)
{
    const Extent extent = lcl_image_extent(view);
    return offset <= size && (size_t)-extent.first <= offset && (size_t)extent.end <= size - offset;
}

static OidnError find_view(const char *key, const Description *given, Image *view)
{
    lobecl_layout layout;
    TRY(find_layout(key, given, &layout));
    if (!layout.width || !layout.height) {
        *view =
            (Image){.width = layout.width, .height = layout.height, .channels = layout.channels};
        return OIDN_OK;
    }
    if (!given->memory)
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: has pixels, but no memory", key);
    if (lcl_image_view(key, given->memory, &layout, view) != LOBECL_OK)
        return OIDN_INVALID_ARGUMENT;
    if (!lcl_image_is_writable(view))
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: its strides make pixels overlap", key);
    if (given->buffer && !fits_buffer(view, given->offset, given->buffer->size))
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: does not fit its buffer of %zu bytes", key,
                    given->buffer->size);
    view->data += given->offset;
    return OIDN_OK;
}

/* A NULL description unsets the image. `replaced` gets the buffer that the image was in. */
static OidnError replace(OidnFilter *filter, const char *key, const Description *given,
                         OidnBuffer **replaced)
{
    Image view = {0};
    if (given && given->buffer && given->buffer->device != filter->device)
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: its buffer belongs to another device", key);
    if (given)
        TRY(find_view(key, given, &view));
    Slot slot = 0;
    while (slot < SLOT_COUNT && strcmp(key, SLOT_NAMES[slot]) != 0)
        slot++;
    if (slot == SLOT_COUNT)
        return ignore_key(filter->device, key);
    FilterImage *image = &filter->images[slot];
    *replaced = image->buffer;
    free(image->scratch.data);
    *image = (FilterImage){given != NULL, view, given ? given->buffer : NULL, {0}};
    if (image->buffer)
        oidnRetainBuffer(image->buffer);
    return OIDN_OK;
}

static void set_image(OidnFilter *filter, const char *key, const Description *given)
{
    if (!filter_lock(filter, key))
        return;
    OidnBuffer *replaced = NULL;
    filter_unlock_changed(filter, replace(filter, key, given, &replaced));
    if (replaced)
        oidnReleaseBuffer(replaced);
}

void oidnSetFilterImage(OidnFilter *filter, const char *key, OidnBuffer *buffer, int format,
                        size_t width, size_t height, size_t offset, size_t pixel_stride,
                        size_t row_stride)
{
    if (buffer)
        set_image(filter, key,
                  &(Description){buffer, buffer->bytes, format, width, height, offset, pixel_stride,
                                 row_stride});
    else if (is_handle(filter, "filter"))
        succeeded(filter->device, FAIL(OIDN_INVALID_ARGUMENT, "an image's buffer is NULL"));
}

void oidnSetSharedFilterImage(OidnFilter *filter, const char *key, void *memory, int format,
                              size_t width, size_t height, size_t offset, size_t pixel_stride,
                              size_t row_stride)
{
    const Description given = {NULL,   memory, format,       width,
                               height, offset, pixel_stride, row_stride};
    set_image(filter, key, memory || (width && height) ? &given : NULL);
}

void oidnUnsetFilterImage(OidnFilter *filter, const char *key)
{
    set_image(filter, key, NULL);
}
