#include "base/image.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ptrdiff_t sample_bytes(const Image *image)
{
    return image->half ? 2 : 4;
}

static unsigned char *address(const Image *image, int x, int y, int channel)
{
    return image->data + y * image->row_stride + x * image->pixel_stride +
           channel * image->channel_stride;
}

lobecl_status lcl_check_size(const char *what, int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: a size of %lldx%lld holds no pixels", what,
                    (long long)width, (long long)height);
    if (width > LOBECL_MAX_SIDE || height > LOBECL_MAX_SIDE || width * height > LOBECL_MAX_PIXELS)
        return FAIL(LOBECL_ERROR_LIMIT,
                    "%s: %lldx%lld is past the limit of %d pixels a side and %d in all", what,
                    (long long)width, (long long)height, LOBECL_MAX_SIDE, LOBECL_MAX_PIXELS);
    return LOBECL_OK;
}

lobecl_status lcl_check_same_size(const char *what, const Image *image, const char *other,
                                  const Image *expected)
{
    if (!image->data || (image->width == expected->width && image->height == expected->height))
        return LOBECL_OK;
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s is %dx%d, but %s is %dx%d", what, image->width,
                image->height, other, expected->width, expected->height);
}

/* So that no sum of the three offsets overflows. */
static bool is_addressable(int64_t stride, uint32_t count)
{
    const int64_t longest = PTRDIFF_MAX / 4 / count;
    return stride >= -longest && stride <= longest;
}

static lobecl_status refuse_stride(const char *what)
{
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: a stride is longer than any memory", what);
}

lobecl_status lcl_image_view(const char *what, const void *data, const lobecl_layout *layout,
                             Image *image)
{
    if (!data || !layout || layout->struct_size < sizeof *layout)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: needs data and a layout whose struct_size is sizeof(lobecl_layout)", what);
    if (layout->sample_type > LOBECL_FLOAT16 || layout->flags)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: unknown sample type %u or flags %u", what,
                    layout->sample_type, layout->flags);
    if (layout->channels < 1 || layout->channels > 4)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: has %u channels, expected 1 to 4", what,
                    layout->channels);
    TRY(lcl_check_size(what, layout->width, layout->height));
    if (!is_addressable(layout->channel_stride, layout->channels) ||
        !is_addressable(layout->pixel_stride, layout->width) ||
        !is_addressable(layout->row_stride, layout->height))
        return refuse_stride(what);

    Image view = {.data = (unsigned char *)data,
                  .width = (int)layout->width,
                  .height = (int)layout->height,
                  .channels = (int)layout->channels,
                  .half = layout->sample_type == LOBECL_FLOAT16};
    view.channel_stride = layout->channel_stride ? layout->channel_stride : sample_bytes(&view);
    view.pixel_stride =
        layout->pixel_stride ? layout->pixel_stride : view.channels * sample_bytes(&view);
    view.row_stride = layout->row_stride ? layout->row_stride : view.width * view.pixel_stride;
    if (!is_addressable(view.row_stride, layout->height))
        return refuse_stride(what);
    *image = view;
    return LOBECL_OK;
}

Image lcl_image_packed_like(const Image *image, void *data)
{
    Image packed = *image;
    packed.data = data;
    packed.memory = NULL;
    packed.offset = 0;
    packed.channel_stride = sample_bytes(image);
    packed.pixel_stride = packed.channels * packed.channel_stride;
    packed.row_stride = packed.width * packed.pixel_stride;
    return packed;
}

Area lcl_area_overlap(Area a, Area b)
{
    const int left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
    const int right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    const int bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return (Area){left, top, right > left ? right - left : 0, bottom > top ? bottom - top : 0};
}

Image lcl_image_crop(const Image *image, Area area)
{
    Image part = *image;
    if (!image->data)
        return part;
    const ptrdiff_t shift = area.x * image->pixel_stride + area.y * image->row_stride;
    if (image->memory)
        part.offset += shift;
    else
        part.data += shift;
    part.width = area.width;
    part.height = area.height;
    return part;
}

Extent lcl_image_extent(const Image *image)
{
    const ptrdiff_t spans[] = {image->channel_stride * (image->channels - 1),
                               image->pixel_stride * (image->width - 1),
                               image->row_stride * (image->height - 1)};
    Extent extent = {0, sample_bytes(image)};
    for (int axis = 0; axis < 3; axis++)
        *(spans[axis] < 0 ? &extent.first : &extent.end) += spans[axis];
    return extent;
}

bool lcl_images_overlap(const Image *a, const Image *b)
{
    if (!a->data || !b->data || a->memory != b->memory)
        return false;
    const Extent first = lcl_image_extent(a), second = lcl_image_extent(b);
    const ptrdiff_t gap =
        a->memory ? b->offset - a->offset : (ptrdiff_t)((uintptr_t)b->data - (uintptr_t)a->data);
    return gap + second.first < first.end && first.first < gap + second.end;
}

size_t lcl_image_packed_bytes(const Image *image)
{
    return (size_t)lcl_image_packed_like(image, NULL).row_stride * (size_t)image->height;
}

static bool rows_are_packed(const Image *image)
{
    return (image->channels == 1 || image->channel_stride == sample_bytes(image)) &&
           image->pixel_stride == image->channels * sample_bytes(image);
}

bool lcl_image_is_packed(const Image *image)
{
    return rows_are_packed(image) && image->row_stride == image->width * image->pixel_stride;
}

bool lcl_image_is_writable(const Image *image)
{
    const ptrdiff_t strides[] = {image->channel_stride, image->pixel_stride, image->row_stride};
    const int counts[] = {image->channels, image->width, image->height};
    /* Each stride must step over all that the shorter ones cover. */
    for (int axis = 0; axis < 3; axis++) {
        long long covered = sample_bytes(image);
        for (int other = 0; other < 3; other++)
            if (other != axis && llabs(strides[other]) <= llabs(strides[axis]))
                covered += llabs(strides[other]) * (counts[other] - 1);
        if (counts[axis] > 1 && llabs(strides[axis]) < covered)
            return false;
    }
    return true;
}

static void copy_row(const Image *from, const Image *to, int y)
{
    if (rows_are_packed(from) && rows_are_packed(to)) {
        memcpy(address(to, 0, y, 0), address(from, 0, y, 0),
               (size_t)(from->width * from->pixel_stride));
        return;
    }
    for (int channel = 0; channel < from->channels; channel++) {
        for (int x = 0; x < from->width; x++) {
            if (from->half)
                memcpy(address(to, x, y, channel), address(from, x, y, channel), 2);
            else
                memcpy(address(to, x, y, channel), address(from, x, y, channel), 4);
        }
    }
}

void lcl_image_copy(const Image *from, const Image *to)
{
    for (int y = 0; y < from->height; y++)
        copy_row(from, to, y);
}

double lcl_unmarked(double value)
{
    return fabs(value) < 1e10 && fabs(value) != 65504 ? value : 0;
}

float lcl_half_to_float(uint16_t bits)
{
    const uint32_t magnitude = bits & 0x7fffU, sign = (uint32_t)(bits & 0x8000) << 16;
    if (magnitude < 0x400)
        return (float)magnitude * (sign ? -0x1p-24F : 0x1p-24F);
    /* Exponents differ by 127 - 15, and by as much again for infinity and NaN. */
    const uint32_t wide = sign | ((magnitude << 13) + ((magnitude < 0x7c00 ? 112U : 224U) << 23));
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

float lcl_image_sample(const Image *image, int x, int y, int channel)
{
    if (image->half) {
        uint16_t bits;
        memcpy(&bits, address(image, x, y, channel), sizeof bits);
        return lcl_half_to_float(bits);
    }
    float value;
    memcpy(&value, address(image, x, y, channel), sizeof value);
    return value;
}

void lcl_image_triple(const Image *image, int x, int y, float values[3])
{
    for (int channel = 0; channel < 3; channel++)
        values[channel] = lcl_image_sample(image, x, y, image->channels >= 3 ? channel : 0);
}

void lcl_image_row(const Image *image, int y, int channel, float *values)
{
    const Image copy = *image; /* which no store to `values` can change */
    for (int x = 0; x < copy.width; x++)
        values[x] = lcl_image_sample(&copy, x, y, channel);
}

bool lcl_image_row_is_uniform(const Image *image, int y)
{
    const bool is_planar = image->pixel_stride == sample_bytes(image);
    /* Three channels of RGBA are read with the fourth. */
    if (!is_planar && (image->channel_stride != sample_bytes(image) ||
                       image->pixel_stride < image->channels * sample_bytes(image) ||
                       image->pixel_stride > 4 * sample_bytes(image)))
        return false;
    const ptrdiff_t bytes = (image->width - 2) * image->pixel_stride +
                            (is_planar ? 1 : image->channels) * sample_bytes(image);
    for (int channel = 0; image->width > 1 && channel < (is_planar ? image->channels : 1);
         channel++)
        if (memcmp(address(image, 0, y, channel), address(image, 1, y, channel), (size_t)bytes) !=
            0)
            return false;
    return true;
}

void lcl_image_prefetch(const Image *image, int x, int y)
{
#ifdef __GNUC__
    __builtin_prefetch(address(image, x, y, 0));
    __builtin_prefetch(address(image, x + (x + 1 < image->width), y, image->channels - 1));
#else
    (void)image, (void)x, (void)y;
#endif
}

/* Rounds to nearest. */
uint16_t lcl_float_to_half(float value)
{
    const float magnitude = fminf(fabsf(value), 65504);
    const int exponent = magnitude < 0x1p-14F ? -14 : ilogbf(magnitude);
    /* The leading 1, or a carry out of the fraction, adds to the exponent. */
    const long bits = (exponent + 14L) * 1024 + lrintf(ldexpf(magnitude, 10 - exponent));
    return (uint16_t)(bits | (value < 0 ? 0x8000 : 0));
}

void lcl_image_store(const Image *image, int x, int y, int channel, float value)
{
    if (image->half) {
        const uint16_t bits = lcl_float_to_half(value);
        memcpy(address(image, x, y, channel), &bits, sizeof bits);
    } else {
        memcpy(address(image, x, y, channel), &value, sizeof value);
    }
}
