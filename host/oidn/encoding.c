#include "oidn/encoding.h"

#include "base/srgb.h"

#include <float.h>
#include <stdlib.h>

const Encoding UNCHANGED = {CURVE_LINEAR, FLT_MAX};

Image rgb_image_like(const Image *image)
{
    const Image rgb = {.width = image->width, .height = image->height, .channels = 3};
    return lcl_image_packed_like(&rgb, malloc(lcl_image_packed_bytes(&rgb)));
}

/* NaN stays, for lobecl to replace from its neighbours. */
static float clamp(float value, float least, float most)
{
    return value < least ? least : value > most ? most : value;
}

static float decode(float value, Encoding encoding)
{
    if (encoding.curve == CURVE_SRGB)
        return srgb_to_linear(clamp(value / encoding.largest, 0, 1));
    if (encoding.curve == CURVE_SIGNED)
        return 0.5F + 0.5F * clamp(value / encoding.largest, -1, 1);
    return value;
}

static float encode(float light, Encoding encoding)
{
    if (encoding.curve == CURVE_SRGB)
        return encoding.largest * fminf(linear_to_srgb(clamp(light, 0, 1)), 1);
    if (encoding.curve == CURVE_SIGNED)
        return encoding.largest * (2 * clamp(light, 0, 1) - 1);
    return clamp(light, 0, encoding.largest);
}

void decode_image(const Image *from, Encoding encoding, const Image *rgb)
{
    float *pixel = (float *)rgb->data;
    for (int y = 0; y < from->height; y++)
        for (int x = 0; x < from->width; x++, pixel += 3)
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = channel < from->channels
                                     ? decode(lcl_image_sample(from, x, y, channel), encoding)
                                     : pixel[channel - 1];
}

void encode_image(const Image *rgb, Encoding encoding, const Image *to)
{
    const float *pixel = (const float *)rgb->data;
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++, pixel += 3)
            for (int channel = 0; channel < to->channels; channel++)
                lcl_image_store(to, x, y, channel, encode(pixel[channel], encoding));
}

void clamp_image(const Image *image, float largest)
{
    /* Nearly all values are in range, and reading a part of a row at once is faster. */
    enum { SPAN = 1024 };
    float values[SPAN];
    for (int y = 0; y < image->height; y++) {
        for (int left = 0; left < image->width; left += SPAN) {
            const int width = image->width - left < SPAN ? image->width - left : SPAN;
            const Image part = lcl_image_crop(image, (Area){left, y, width, 1});
            for (int channel = 0; channel < part.channels; channel++) {
                lcl_image_row(&part, 0, channel, values);
                for (int x = 0; x < width; x++)
                    if (!(values[x] >= 0 && values[x] <= largest))
                        lcl_image_store(&part, x, 0, channel, values[x] > 0 ? largest : 0);
            }
        }
    }
}
