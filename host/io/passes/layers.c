#include "io/passes/layers.h"

#include <stdlib.h>
#include <string.h>

/* The order of channels within a layer. Files store them alphabetically. */
enum { RANK_X = 3, RANK_Y = 4, RANK_OTHER = 6, RANK_ALPHA = 7, RANK_COUNT = 8 };

static int channel_rank(const Channel *channel)
{
    static const char *const NAMES[RANK_COUNT] = {"r|red", "g|green", "b|blue", "x",
                                                  "y",     "z",       "w",      "a|alpha"};
    for (int rank = 0; rank < RANK_COUNT; rank++)
        if (lcl_name_in(lcl_span_tail(lcl_span(channel->name)), NAMES[rank]))
            return rank;
    return RANK_OTHER;
}

/* Whether a channel without a prefix belongs to its part's main image. A Z is depth unless there
 * is an X beside it. */
static bool is_component(const ImageFile *file, const Channel *channel)
{
    const Part *part = &file->parts[channel->part];
    const int rank = channel_rank(channel);
    if (rank == RANK_OTHER)
        return false;
    if (rank <= RANK_Y || rank == RANK_ALPHA)
        return true;
    for (int c = part->first_channel; c < part->first_channel + part->channel_count; c++)
        if (lcl_name_in(lcl_span(file->channels[c].plain_name), "x"))
            return true;
    return false;
}

static Span layer_name_of(const ImageFile *file, const Channel *channel, bool plain)
{
    const Part *part = &file->parts[channel->part];
    const char *name = plain ? channel->plain_name : channel->name;
    const Span part_name = lcl_span(plain ? part->plain_name : part->name);
    const bool is_bare = !strchr(channel->plain_name, '.');
    const bool fills_part = part_name.length && part->channel_count == 1;
    if (is_bare && !fills_part && !is_component(file, channel))
        return lcl_span(name);
    return strchr(name, '.') ? lcl_span_head(lcl_span(name)) : part_name;
}

/* Where parts repeat a name, the later ones put their own before it. For free(). */
static char *unique_name(const FileLayers *layers, const Channel *channel, bool plain)
{
    const Span name = layer_name_of(layers->file, channel, plain);
    bool taken = false;
    for (const FileLayer *layer = layers->items; layer < layers->items + layers->count; layer++)
        taken |= layer->part != channel->part && (!plain || layer->eye == channel->eye) &&
                 lcl_same_spelling(lcl_span(plain ? layer->plain_name : layer->name), name);
    return lcl_text_format("%s%s%.*s", taken ? layers->file->parts[channel->part].name : "",
                           taken ? "." : "", (int)name.length, name.start);
}

/* Joins the channel to its layer, which is made if need be. */
static lobecl_status place_channel(FileLayers *layers, int index)
{
    const Channel *channel = &layers->file->channels[index];
    char *plain_name = unique_name(layers, channel, true);
    if (!plain_name)
        return FAIL_MEMORY();
    for (int i = 0; i < layers->count; i++) {
        const FileLayer *layer = &layers->items[i];
        if (layer->part == channel->part && layer->eye == channel->eye &&
            strcmp(layer->plain_name, plain_name) == 0) {
            layers->of_channel[index] = i;
            free(plain_name);
            return LOBECL_OK;
        }
    }
    char *name = unique_name(layers, channel, false);
    layers->of_channel[index] = layers->count;
    layers->items[layers->count++] = (FileLayer){
        .name = name, .plain_name = plain_name, .part = channel->part, .eye = channel->eye};
    return name ? LOBECL_OK : FAIL_MEMORY();
}

static void list_channel(FileLayer *layer, const Channel *channel, int index, int rank)
{
    if (rank == RANK_ALPHA)
        layer->whole.alpha = index;
    else if (layer->whole.count < 3)
        layer->whole.values[layer->whole.count++] = index;
    else if (layer->whole.fourth == NO_CHANNEL)
        layer->whole.fourth = index;
    lcl_text_append(layer->channels, sizeof layer->channels, "%s%s", layer->channels[0] ? "," : "",
                    lcl_span_tail(lcl_span(channel->name)).start);
    if (!strstr(layer->type, channel->type))
        lcl_text_append(layer->type, sizeof layer->type, "%s%s", layer->type[0] ? "," : "",
                        channel->type);
}

lobecl_status lcl_layers_build(const ImageFile *file, FileLayers *layers)
{
    const size_t most = (size_t)file->channel_count;
    *layers = (FileLayers){.file = file,
                           .items = calloc(most, sizeof(FileLayer)),
                           .of_channel = calloc(most, sizeof(int))};
    if (!layers->items || !layers->of_channel)
        return FAIL_MEMORY();
    for (int c = 0; c < file->channel_count; c++)
        TRY(place_channel(layers, c));
    for (int i = 0; i < layers->count; i++) {
        FileLayer *layer = &layers->items[i];
        layer->info = (lobecl_layer_info){layer->name, layer->channels, layer->type};
        layer->whole = (Selection){
            .name = layer->plain_name, .layer = i, .alpha = NO_CHANNEL, .fourth = NO_CHANNEL};
    }
    for (int rank = 0; rank < RANK_COUNT; rank++)
        for (int c = 0; c < file->channel_count; c++)
            if (channel_rank(&file->channels[c]) == rank)
                list_channel(&layers->items[layers->of_channel[c]], &file->channels[c], c, rank);
    return LOBECL_OK;
}

void lcl_layers_free(FileLayers *layers)
{
    for (int i = 0; i < layers->count; i++) {
        free(layers->items[i].name);
        free(layers->items[i].plain_name);
    }
    free(layers->items);
    free(layers->of_channel);
}

bool lcl_layer_holds_integers(const FileLayer *layer)
{
    return strstr(layer->type, "32-bit") != NULL;
}

static Selection select_channel(const FileLayers *layers, int channel)
{
    return (Selection){.name = layers->file->channels[channel].plain_name,
                       .layer = layers->of_channel[channel],
                       .count = 1,
                       .values = {channel},
                       .alpha = NO_CHANNEL,
                       .fourth = NO_CHANNEL};
}

static bool channel_of(const FileLayers *layers, int layer, Span name, Selection *found)
{
    const Part *part = &layers->file->parts[layers->items[layer].part];
    for (int c = part->first_channel; c < part->first_channel + part->channel_count; c++) {
        if (layers->of_channel[c] == layer &&
            lcl_same_name(lcl_span_tail(lcl_span(layers->file->channels[c].name)), name)) {
            *found = select_channel(layers, c);
            return true;
        }
    }
    return false;
}

/* Matches `name` against what the layer is called: the layer itself, or one of its channels. */
static bool match(const FileLayers *layers, int layer, Span called, Span name, Selection *found)
{
    if (lcl_same_name(called, name)) {
        *found = layers->items[layer].whole;
        return true;
    }
    const Span head = lcl_span_head(name);
    return head.length && lcl_same_name(called, head) &&
           channel_of(layers, layer, lcl_span_tail(name), found);
}

bool lcl_layers_find(const FileLayers *layers, Span prefix, Span name, Selection *found)
{
    const ImageFile *file = layers->file;
    for (int i = 0; i < layers->count; i++) {
        const FileLayer *layer = &layers->items[i];
        const Span full = lcl_span(layer->plain_name);
        if (layer->eye != layers->eye)
            continue;
        /* A name may hold a dot of its own, as Mitsuba's "dd.y" does. */
        if (!prefix.length && lcl_same_name(full, name)) {
            *found = layer->whole;
            return true;
        }
        if (!lcl_same_spelling(lcl_span_head(full), prefix))
            continue;
        if (match(layers, i, lcl_span_tail(full), name, found))
            return true;
        /* A lone channel that took its part's name still answers to its own. */
        if (layer->whole.count == 1 &&
            lcl_same_name(lcl_span(file->channels[layer->whole.values[0]].plain_name), name)) {
            *found = layer->whole;
            return true;
        }
    }
    return false;
}

/* By the plain names of the current eye, or else by the names as they are in the file. */
static bool find_in_full(const FileLayers *layers, Span name, bool plain, Selection *found)
{
    /* First letter for letter, since "N" and "n" may both exist. */
    for (int exact = 1; exact >= 0; exact--) {
        for (int i = 0; i < layers->count; i++) {
            const FileLayer *layer = &layers->items[i];
            const Span called = lcl_span(plain ? layer->plain_name : layer->name);
            *found = layer->whole;
            if ((!plain || layer->eye == layers->eye) &&
                (exact ? lcl_same_spelling(called, name) : match(layers, i, called, name, found)))
                return true;
        }
    }
    return false;
}

static bool find_for_person(const FileLayers *layers, Span prefix, Span name, Selection *found)
{
    if (find_in_full(layers, name, true, found) || lcl_layers_find(layers, prefix, name, found))
        return true;
    for (int i = 0; i < layers->count; i++)
        if (layers->items[i].eye == layers->eye &&
            match(layers, i, layer_own_name(&layers->items[i]), name, found))
            return true;
    if (find_in_full(layers, name, false, found))
        return true;
    for (int c = 0; c < layers->file->channel_count; c++) {
        *found = select_channel(layers, c);
        if (lcl_same_name(lcl_span(layers->file->channels[c].name), name))
            return true;
    }
    return false;
}

lobecl_status lcl_layers_choose(const FileLayers *layers, Span prefix, const char *name,
                                Selection *found)
{
    if (find_for_person(layers, prefix, lcl_span(name), found))
        return LOBECL_OK;
    char list[2048] = "";
    for (int i = 0; i < layers->count; i++) {
        const FileLayer *layer = &layers->items[i];
        /* The main image has no name, and is listed by its channels. */
        if (!layer->plain_name[0] && layer->eye == layers->eye && layer->whole.count &&
            strcmp(name, layer->channels) == 0) {
            *found = layer->whole;
            return LOBECL_OK;
        }
        lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "",
                        layer->name[0] ? layer->name : layer->channels);
    }
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: no layer or channel '%s'; it has %s",
                layers->file->source.name, name, list);
}
