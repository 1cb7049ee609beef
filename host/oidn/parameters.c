/* A filter's parameters other than its images. */
#include "oidn/filter.h"

#include <string.h>

/* In pixels: the size of a pixel of the networks' coarsest level, and their ample halo. */
enum { TILE_ALIGNMENT = 32, TILE_OVERLAP = 128 };

/* OIDN 2 still takes the names that three parameters had in OIDN 1. */
static bool is_either(const char *key, const char *name, const char *former_name)
{
    return strcmp(key, name) == 0 || strcmp(key, former_name) == 0;
}

static int *find_integer(OidnFilter *filter, const char *key)
{
    const struct {
        const char *key;
        int *setting;
        bool applies;
    } rows[] = {
        {"quality", &filter->quality, true},
        {"maxMemoryMB", &filter->max_memory_mb, true},
        {"hdr", &filter->hdr, !filter->is_lightmap},
        {"srgb", &filter->srgb, !filter->is_lightmap},
        {"cleanAux", &filter->clean_aux, !filter->is_lightmap},
        {"directional", &filter->directional, filter->is_lightmap},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].applies && strcmp(key, rows[i].key) == 0)
            return rows[i].setting;
    return NULL;
}

static OidnError get_integer(OidnFilter *filter, const char *key, int *value)
{
    const int *setting = find_integer(filter, key);
    if (setting)
        *value = *setting;
    else if (is_either(key, "tileAlignment", "alignment"))
        *value = TILE_ALIGNMENT;
    else if (is_either(key, "tileOverlap", "overlap"))
        *value = TILE_OVERLAP;
    else
        return refuse_key("filter", "integer", key);
    return OIDN_OK;
}

static OidnError set_integer(OidnFilter *filter, const char *key, int value)
{
    int *setting = find_integer(filter, key);
    if (!setting)
        return ignore_key(filter->device, key);
    if (setting == &filter->quality) {
        value = value == OIDN_DEFAULT_QUALITY ? OIDN_HIGH : value;
        if (value < OIDN_FAST || value > OIDN_HIGH)
            return FAIL(OIDN_INVALID_ARGUMENT, "%d is not a quality", value);
    }
    *setting = value;
    return OIDN_OK;
}

int oidnGetFilterInt(OidnFilter *filter, const char *key)
{
    int value = 0;
    if (filter_lock(filter, key))
        device_unlock(filter->device, get_integer(filter, key, &value));
    return value;
}

void oidnSetFilterInt(OidnFilter *filter, const char *key, int value)
{
    if (filter_lock(filter, key))
        filter_unlock_changed(filter, set_integer(filter, key, value));
}

bool oidnGetFilterBool(OidnFilter *filter, const char *key)
{
    return oidnGetFilterInt(filter, key) != 0;
}

void oidnSetFilterBool(OidnFilter *filter, const char *key, bool value)
{
    oidnSetFilterInt(filter, key, value);
}

float oidnGetFilterFloat(OidnFilter *filter, const char *key)
{
    if (!filter_lock(filter, key))
        return 0;
    const bool is_known = is_either(key, "inputScale", "hdrScale");
    const float value = is_known ? filter->input_scale : 0;
    device_unlock(filter->device, is_known ? OIDN_OK : refuse_key("filter", "float", key));
    return value;
}

void oidnSetFilterFloat(OidnFilter *filter, const char *key, float value)
{
    if (!filter_lock(filter, key))
        return;
    if (is_either(key, "inputScale", "hdrScale"))
        filter->input_scale = value;
    else
        ignore_key(filter->device, key);
    filter_unlock_changed(filter, OIDN_OK);
}

/* Weights are refused by the commit, which is when OIDN refuses those that it cannot read. */
static OidnError set_data(OidnFilter *filter, const char *key, const void *data, size_t size)
{
    if (!data && size)
        return FAIL(OIDN_INVALID_ARGUMENT, "%s: has %zu bytes, but no memory", key, size);
    if (strcmp(key, "weights") != 0)
        return ignore_key(filter->device, key);
    filter->has_weights = size > 0;
    return OIDN_OK;
}

void oidnSetSharedFilterData(OidnFilter *filter, const char *key, void *data, size_t size)
{
    if (filter_lock(filter, key))
        filter_unlock_changed(filter, set_data(filter, key, data, size));
}

void oidnUnsetFilterData(OidnFilter *filter, const char *key)
{
    oidnSetSharedFilterData(filter, key, NULL, 0);
}

void oidnUpdateFilterData(OidnFilter *filter, const char *key)
{
    if (filter_lock(filter, key))
        filter_unlock_changed(filter, OIDN_OK);
}
