#include "io/picture.h"

#include "base/image.h"
#include "io/format.h"
#include "io/text.h"

#include <stdlib.h>
#include <string.h>

lobecl_status lcl_picture_open(const char *name, const void *bytes, size_t size, Picture *picture)
{
    *picture = (Picture){0};
    TRY(lcl_source_open(name, bytes, size, &picture->source));
    TRY(lcl_format_of_source(&picture->source, &picture->format));
    TRY(picture->format->open(picture));
    if (!picture->channel_count)
        return FAIL(LOBECL_ERROR_FILE, "%s: the file holds no channels", name);
    return LOBECL_OK;
}

void lcl_picture_close(Picture *picture)
{
    if (picture->decoder)
        picture->format->close(picture->decoder);
    for (int i = 0; i < picture->part_count; i++) {
        free(picture->parts[i].name);
        free(picture->parts[i].plain_name);
    }
    for (int i = 0; i < picture->channel_count; i++) {
        free(picture->channels[i].name);
        free(picture->channels[i].plain_name);
    }
    for (int i = 0; i < picture->eye_count; i++)
        free(picture->eyes[i]);
    free(picture->eyes);
    lcl_space_free(&picture->space);
    for (int i = 0; i < picture->attribute_count; i++) {
        free(picture->attributes[i].name);
        free(picture->attributes[i].text);
    }
    free(picture->parts);
    free(picture->channels);
    free(picture->attributes);
    lcl_source_close(&picture->source);
}

static int clamp(int64_t value, int limit)
{
    return value < 0 ? 0 : value > limit ? limit : (int)value;
}

/* The overlap of `area` with an image of the size of `data`. */
static Window overlap(Window area, Window data)
{
    const int x = clamp(area.x, data.width), y = clamp(area.y, data.height);
    return (Window){x, y, clamp((int64_t)area.x + area.width, data.width) - x,
                    clamp((int64_t)area.y + area.height, data.height) - y};
}

/* Decodes whole rows aside, and copies what falls in the area. */
static lobecl_status read_cropped(Picture *picture, Band band, Window area, Window inside)
{
    const Part *part = &picture->parts[band.part];
    const size_t width = (size_t)part->data.width;
    float *const *planes = band.planes;
    float **whole = calloc((size_t)part->channel_count, sizeof *whole);
    if (!whole)
        return FAIL_MEMORY();
    lobecl_status status = LOBECL_OK;
    for (int c = 0; c < part->channel_count; c++) {
        whole[c] = planes[c] ? malloc(width * (size_t)band.rows * sizeof(float)) : NULL;
        if (planes[c] && !whole[c])
            status = FAIL_MEMORY();
    }
    band.planes = whole;
    if (status == LOBECL_OK)
        status = picture->format->read(picture, &band);
    for (int c = 0; c < part->channel_count; c++) {
        for (int y = inside.y; status == LOBECL_OK && whole[c] && y < inside.y + inside.height; y++)
            memcpy(planes[c] + (size_t)(y - area.y) * (size_t)area.width + (inside.x - area.x),
                   whole[c] + (size_t)(y - band.first_row) * width + inside.x,
                   (size_t)inside.width * sizeof(float));
        free(whole[c]);
    }
    free(whole);
    return status;
}

lobecl_status lcl_picture_read(Picture *picture, int part, Window area, float *const *planes)
{
    const Window data = picture->parts[part].data;
    const Window inside = overlap(area, data);
    const Band band = picture->format->reads_bands ? (Band){part, inside.y, inside.height, planes}
                                                   : (Band){part, 0, data.height, planes};
    TRY(lcl_source_resume(&picture->source));
    if (area.x == 0 && area.width == data.width && area.y == band.first_row &&
        area.height == band.rows)
        return picture->format->read(picture, &band);

    for (int c = 0; c < picture->parts[part].channel_count; c++)
        if (planes[c])
            memset(planes[c], 0, (size_t)area.width * (size_t)area.height * sizeof(float));
    return inside.width && inside.height ? read_cropped(picture, band, area, inside) : LOBECL_OK;
}

const Attribute *lcl_picture_attribute(const Picture *picture, const char *name)
{
    for (int i = 0; i < picture->attribute_count; i++)
        if (strcmp(picture->attributes[i].name, name) == 0)
            return &picture->attributes[i];
    return NULL;
}

/* Room for one more item. The capacity is the count rounded up to a power of two. */
static void *grow(void *items, int count, size_t item_size)
{
    return count & (count - 1) ? items
                               : realloc(items, (count ? 2 * (size_t)count : 1) * item_size);
}

lobecl_status lcl_picture_add_part(Picture *picture, const char *name, Part part)
{
    TRY(lcl_check_size(picture->source.name, part.data.width, part.data.height));
    Part *parts = grow(picture->parts, picture->part_count, sizeof *parts);
    if (!parts)
        return FAIL_MEMORY();
    picture->parts = parts;
    part.name = lcl_text_format("%s", name);
    part.plain_name = lcl_text_format("%s", name);
    part.first_channel = picture->channel_count;
    parts[picture->part_count++] = part;
    return part.name && part.plain_name ? LOBECL_OK : FAIL_MEMORY();
}

lobecl_status lcl_picture_add_channel(Picture *picture, const char *name, const char *type)
{
    if (picture->channel_count == MAX_CHANNELS)
        return FAIL(LOBECL_ERROR_LIMIT, "%s: past the limit of %d channels", picture->source.name,
                    MAX_CHANNELS);
    Channel *channels = grow(picture->channels, picture->channel_count, sizeof *channels);
    if (!channels)
        return FAIL_MEMORY();
    picture->channels = channels;
    Channel *channel = &channels[picture->channel_count++];
    *channel = (Channel){.name = lcl_text_format("%s", name),
                         .plain_name = lcl_text_format("%s", name),
                         .part = picture->part_count - 1};
    snprintf(channel->type, sizeof channel->type, "%s", type);
    picture->parts[channel->part].channel_count++;
    return channel->name && channel->plain_name ? LOBECL_OK : FAIL_MEMORY();
}

lobecl_status lcl_picture_add_colors(Picture *picture, int colors, bool alpha, const char *type)
{
    static const char *const RGB[] = {"R", "G", "B"};
    for (int c = 0; c < colors && c < 3; c++)
        TRY(lcl_picture_add_channel(picture, colors == 1 ? "Y" : RGB[c], type));
    return alpha ? lcl_picture_add_channel(picture, "A", type) : LOBECL_OK;
}

lobecl_status lcl_picture_add_attribute(Picture *picture, const char *name, const char *text,
                                        const double *numbers, int count)
{
    Attribute *attributes = grow(picture->attributes, picture->attribute_count, sizeof *attributes);
    if (!attributes)
        return FAIL_MEMORY();
    picture->attributes = attributes;
    Attribute *attribute = &attributes[picture->attribute_count++];
    *attribute = (Attribute){.name = lcl_text_format("%s", name),
                             .text = text ? lcl_text_format("%s", text) : NULL,
                             .count = count};
    for (int i = 0; i < count; i++)
        attribute->numbers[i] = numbers[i];
    return attribute->name && (attribute->text || !text) ? LOBECL_OK : FAIL_MEMORY();
}

lobecl_status lcl_check_window(const char *what, Window window)
{
    TRY(lcl_check_size(what, window.width, window.height));
    const long long furthest = INT32_MAX / 2 - LOBECL_MAX_SIDE;
    if (llabs(window.x) > furthest || llabs(window.y) > furthest)
        return FAIL(LOBECL_ERROR_LIMIT, "%s: lies more than %lld pixels from the origin", what,
                    furthest);
    return LOBECL_OK;
}
