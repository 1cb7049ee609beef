#include "oidn/raw_guides.h"

#include "oidn/encoding.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct RawGuide {
    Image raw;
    uint64_t prefiltered_hash;
} RawGuide;

static Monitor monitor = MONITOR_INITIALIZER;
static RawGuide guides[SLOT_COUNT];

/* Of the values alone, since a program may copy the guide to memory of another layout. */
static bool hash_values(const Image *image, uint64_t *hash)
{
    const size_t row_bytes = (size_t)image->width * sizeof(float);
    float *row = malloc(row_bytes);
    if (!row)
        return false;
    *hash = 0;
    for (int y = 0; y < image->height; y++) {
        for (int channel = 0; channel < image->channels; channel++) {
            lcl_image_row(image, y, channel, row);
            *hash = XXH3_64bits_withSeed(row, row_bytes, *hash);
        }
    }
    free(row);
    return true;
}

void raw_guide_keep(Slot slot, Image raw, const Image *prefiltered)
{
    RawGuide guide = {raw, 0};
    if (!hash_values(prefiltered, &guide.prefiltered_hash)) {
        free(raw.data);
        return;
    }
    monitor_lock(&monitor);
    free(guides[slot].raw.data);
    guides[slot] = guide;
    monitor_unlock(&monitor);
}

static bool copy_if_kept(const RawGuide *kept, const Image *guide, Image *rgb)
{
    uint64_t hash;
    if (kept->raw.width != guide->width || kept->raw.height != guide->height ||
        !hash_values(guide, &hash) || hash != kept->prefiltered_hash)
        return false;
    if (!rgb->data)
        *rgb = rgb_image_like(guide);
    if (rgb->data)
        lcl_image_copy(&kept->raw, rgb);
    return rgb->data != NULL;
}

bool raw_guide_find(Slot slot, const Image *guide, Image *rgb)
{
    monitor_lock(&monitor);
    const bool is_found = copy_if_kept(&guides[slot], guide, rgb);
    monitor_unlock(&monitor);
    return is_found;
}
