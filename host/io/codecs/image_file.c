#include "io/codecs/image_file.h"

#include "base/image.h"
#include "io/text.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void lcl_image_file_free(ImageFile *file)
{
    for (int i = 0; i < file->part_count; i++) {
        free(file->parts[i].name);
        free(file->parts[i].plain_name);
        free(file->parts[i].held);
        lcl_space_free(&file->parts[i].space);
    }
    for (int i = 0; i < file->channel_count; i++) {
        free(file->channels[i].name);
        free(file->channels[i].plain_name);
    }
    for (int i = 0; i < file->eye_count; i++)
        free(file->eyes[i]);
    free(file->eyes);
    for (int i = 0; i < file->attribute_count; i++) {
        free(file->attributes[i].name);
        free(file->attributes[i].text);
    }
    free(file->parts);
    free(file->channels);
    free(file->attributes);
    lcl_source_close(&file->source);
}

const Attribute *lcl_part_attribute(const ImageFile *file, int part, const char *name)
{
    const Attribute *found = NULL;
    for (int i = 0; i < file->attribute_count; i++)
        if ((!found || file->attributes[i].part == part) && !strcmp(file->attributes[i].name, name))
            found = &file->attributes[i];
    return found;
}

const Attribute *lcl_image_file_attribute(const ImageFile *file, const char *name)
{
    return lcl_part_attribute(file, 0, name);
}

/* OpenEXR's standard has "imageCounter", and Blender writes "Frame" as text. */
double lcl_image_file_frame_number(const ImageFile *file)
{
    for (int i = 0; i < file->attribute_count; i++) {
        const Attribute *attribute = &file->attributes[i];
        if (!lcl_name_in(lcl_span(attribute->name), "imageCounter|frame|frame number"))
            continue;
        if (attribute->count == 1)
            return attribute->numbers[0];
        char *end = attribute->text;
        const double number = end ? g_ascii_strtod(attribute->text, &end) : 0;
        if (end != attribute->text && !*end)
            return number;
    }
    return NAN;
}

/* Room for one more item. The capacity is the count rounded up to a power of two. */
static void *grow(void *items, int count, size_t item_size)
{
    return count & (count - 1) ? items
                               : realloc(items, (count ? 2 * (size_t)count : 1) * item_size);
}

lobecl_status lcl_image_file_add_part(ImageFile *file, const char *name, Part part)
{
    TRY(lcl_check_size(file->source.name, part.data.width, part.data.height));
    Part *parts = grow(file->parts, file->part_count, sizeof *parts);
    if (!parts)
        return FAIL_MEMORY();
    file->parts = parts;
    part.name = lcl_text_format("%s", name);
    part.plain_name = lcl_text_format("%s", name);
    part.block_rows = MAX(part.block_rows, 1);
    part.first_channel = file->channel_count;
    parts[file->part_count++] = part;
    return part.name && part.plain_name ? LOBECL_OK : FAIL_MEMORY();
}

lobecl_status lcl_image_file_add_channel(ImageFile *file, const char *name, const char *type)
{
    if (file->channel_count == MAX_CHANNELS)
        return FAIL(LOBECL_ERROR_LIMIT, "%s: past the limit of %d channels", file->source.name,
                    MAX_CHANNELS);
    Channel *channels = grow(file->channels, file->channel_count, sizeof *channels);
    if (!channels)
        return FAIL_MEMORY();
    file->channels = channels;
    Channel *channel = &channels[file->channel_count++];
    *channel = (Channel){.name = lcl_text_format("%s", name),
                         .plain_name = lcl_text_format("%s", name),
                         .part = file->part_count - 1};
    snprintf(channel->type, sizeof channel->type, "%s", type);
    file->parts[channel->part].channel_count++;
    return channel->name && channel->plain_name ? LOBECL_OK : FAIL_MEMORY();
}

lobecl_status lcl_image_file_add_colors(ImageFile *file, int colors, bool alpha, const char *type)
{
    static const char *const RGB[] = {"R", "G", "B"};
    for (int c = 0; c < colors && c < 3; c++)
        TRY(lcl_image_file_add_channel(file, colors == 1 ? "Y" : RGB[c], type));
    return alpha ? lcl_image_file_add_channel(file, "A", type) : LOBECL_OK;
}

lobecl_status lcl_image_file_add_attribute(ImageFile *file, const char *name, const char *text,
                                           const double *numbers, int count)
{
    Attribute *attributes = grow(file->attributes, file->attribute_count, sizeof *attributes);
    if (!attributes)
        return FAIL_MEMORY();
    file->attributes = attributes;
    Attribute *attribute = &attributes[file->attribute_count++];
    *attribute = (Attribute){.name = lcl_text_format("%s", name),
                             .text = text ? lcl_text_format("%s", text) : NULL,
                             .part = file->part_count - 1,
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
