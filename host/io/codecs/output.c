#include "io/codecs/output.h"

#include <errno.h>
#include <float.h>
#include <string.h>

OutputChannel *lcl_channel_set_add(ChannelSet *set, const char *layer, const char *name,
                                   int replaces)
{
    char *full = name && layer ? g_strconcat(layer, ".", name, NULL) : g_strdup(name);
    for (int i = 0; full && i < set->count; i++)
        if (g_strcmp0(set->channels[i].name, full) == 0)
            g_clear_pointer(&full, g_free);
    set->channels = g_renew(OutputChannel, set->channels, set->count + 1);
    set->channels[set->count] = (OutputChannel){.name = full, .replaces = replaces};
    return &set->channels[set->count++];
}

void lcl_channel_set_free(ChannelSet *set)
{
    for (int i = 0; i < set->count; i++)
        g_free(set->channels[i].name);
    g_free(set->channels);
}

void lcl_output_row(const Output *output, int y, bool straight_alpha, float *row)
{
    const Image *image = &output->image;
    const int colors = image->channels == 1 ? 1 : 3;
    if (output->gain == 1 && !straight_alpha && !image->half && lcl_image_is_packed(image)) {
        memcpy(row, image->data + y * image->row_stride,
               (size_t)image->width * (size_t)image->channels * sizeof *row);
        return;
    }
    for (int x = 0; x < image->width; x++, row += image->channels) {
        float scale = output->gain;
        if (image->channels == 4) {
            row[3] = lcl_image_sample(image, x, y, 3);
            if (straight_alpha && row[3] >= FLT_MIN)
                scale /= row[3];
        }
        for (int c = 0; c < colors; c++)
            row[c] = scale * lcl_image_sample(image, x, y, c);
    }
}

lobecl_status lcl_fail_to_write(const char *path, const char *cause)
{
    return FAIL(LOBECL_ERROR_FILE, "%s: cannot write: %s", path, cause);
}

lobecl_status lcl_output_fail(const Output *output, const char *detail)
{
    return lcl_fail_to_write(output->path, ferror(output->stream) ? strerror(errno) : detail);
}
