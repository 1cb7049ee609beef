#include "io/overlay.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

lobecl_status lcl_overlay_add(Overlay *overlay, const char *layer, const char *name, int channel)
{
    Column *columns = realloc(overlay->columns, ((size_t)overlay->count + 1) * sizeof *columns);
    if (!columns)
        return FAIL_MEMORY();
    overlay->columns = columns;
    char *full =
        name ? lcl_text_format("%s%s%s", layer ? layer : "", layer ? "." : "", name) : NULL;
    if (name && !full)
        return FAIL_MEMORY();
    for (int i = 0; full && i < overlay->count; i++) {
        if (columns[i].name && strcmp(columns[i].name, full) == 0) {
            free(full);
            full = NULL;
        }
    }
    columns[overlay->count++] = (Column){full, channel};
    return LOBECL_OK;
}

void lcl_overlay_free(Overlay *overlay)
{
    for (int i = 0; i < overlay->count; i++)
        free(overlay->columns[i].name);
    free(overlay->columns);
}

static bool is_in(const Column *column, const Part *part)
{
    return column->channel >= part->first_channel &&
           column->channel < part->first_channel + part->channel_count;
}

bool lcl_overlay_touches(const Overlay *overlay, const Part *part)
{
    for (int i = 0; i < overlay->count; i++)
        if (is_in(&overlay->columns[i], part))
            return true;
    return false;
}

lobecl_status lcl_overlay_apply(const Overlay *overlay, const Part *part, Window area,
                                const Image *planes)
{
    const Window data = overlay->data;
    const int64_t left = (int64_t)area.x - data.x, top = (int64_t)area.y - data.y;
    float *row = calloc((size_t)data.width, (size_t)overlay->count * sizeof *row);
    if (!row)
        return FAIL_MEMORY();
    for (int y = 0; y < area.height; y++) {
        if (top + y < 0 || top + y >= data.height)
            continue;
        overlay->fill(overlay, (int)(top + y), row);
        for (int i = 0; i < overlay->count; i++) {
            if (!is_in(&overlay->columns[i], part))
                continue;
            const Image *plane = &planes[overlay->columns[i].channel - part->first_channel];
            for (int x = 0; x < area.width; x++)
                if (left + x >= 0 && left + x < data.width)
                    lcl_image_store(plane, x, y, 0, row[(left + x) * overlay->count + i]);
        }
    }
    free(row);
    return LOBECL_OK;
}
