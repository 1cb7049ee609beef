#include "io/layers.h"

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
static bool is_component(const Picture *picture, const Channel *channel)
{
    const Part *part = &picture->parts[channel->part];
    const int rank = channel_rank(channel);
    if (rank == RANK_OTHER)
        return false;
    if (rank <= RANK_Y || rank == RANK_ALPHA)
        return true;
    for (int c = part->first_channel; c < part->first_channel + part->channel_count; c++)
        if (lcl_name_in(lcl_span(picture->channels[c].name), "x"))
            return true;
    return false;
}

static Span layer_name_of(const Picture *picture, const Channel *channel)
{
    const Part *part = &picture->parts[channel->part];
    const Span name = lcl_span(channel->name);
    if (strchr(channel->name, '.'))
        return lcl_span_head(name);
    const bool fills_part = part->name[0] && part->channel_count == 1;
    return fills_part || is_component(picture, channel) ? lcl_span(part->name) : name;
}

/* Joins the channel to its layer, which is made if need be. */
static lobecl_status place_channel(Layers *layers, int index)
{
    const Picture *picture = layers->picture;
    const Channel *channel = &picture->channels[index];
    const Span name = layer_name_of(picture, channel);
    /* Where parts repeat a name, as the two eyes do, the later ones put their own before it. */
    bool taken = false;
    for (int i = 0; i < layers->count; i++)
        taken |= layers->items[i].part != channel->part &&
                 lcl_same_spelling(lcl_span(layers->items[i].name), name);
    char *full = lcl_text_format("%s%s%.*s", taken ? picture->parts[channel->part].name : "",
                                 taken ? "." : "", (int)name.length, name.start);
    if (!full)
        return FAIL_MEMORY();
    int at = 0;
    while (at < layers->count &&
           (layers->items[at].part != channel->part || strcmp(layers->items[at].name, full) != 0))
        at++;
    layers->of_channel[index] = at;
    if (at == layers->count)
        layers->items[layers->count++] = (Layer){.name = full, .part = channel->part};
    else
        free(full);
    return LOBECL_OK;
}

static void list_channel(Layer *layer, const Channel *channel, int index, int rank)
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

lobecl_status lcl_layers_build(const Picture *picture, Layers *layers)
{
    const size_t most = (size_t)picture->channel_count;
    *layers = (Layers){.picture = picture,
                       .items = calloc(most, sizeof(Layer)),
                       .of_channel = calloc(most, sizeof(int))};
    if (!layers->items || !layers->of_channel)
        return FAIL_MEMORY();
    for (int c = 0; c < picture->channel_count; c++)
        TRY(place_channel(layers, c));
    for (int i = 0; i < layers->count; i++) {
        Layer *layer = &layers->items[i];
        layer->info = (lobecl_layer_info){layer->name, layer->channels, layer->type};
        layer->whole =
            (Selection){.name = layer->name, .layer = i, .alpha = NO_CHANNEL, .fourth = NO_CHANNEL};
    }
    for (int rank = 0; rank < RANK_COUNT; rank++)
        for (int c = 0; c < picture->channel_count; c++)
            if (channel_rank(&picture->channels[c]) == rank)
                list_channel(&layers->items[layers->of_channel[c]], &picture->channels[c], c, rank);
    return LOBECL_OK;
}

void lcl_layers_free(Layers *layers)
{
    for (int i = 0; i < layers->count; i++)
        free(layers->items[i].name);
    free(layers->items);
    free(layers->of_channel);
}

bool lcl_layer_holds_integers(const Layer *layer)
{
    return strstr(layer->type, "32-bit") != NULL;
}

static Selection select_channel(const Layers *layers, int channel)
{
    return (Selection){.name = layers->picture->channels[channel].name,
                       .layer = layers->of_channel[channel],
                       .count = 1,
                       .values = {channel},
                       .alpha = NO_CHANNEL,
                       .fourth = NO_CHANNEL};
}

static bool channel_of(const Layers *layers, int layer, Span name, Selection *found)
{
    const Part *part = &layers->picture->parts[layers->items[layer].part];
    for (int c = part->first_channel; c < part->first_channel + part->channel_count; c++) {
        if (layers->of_channel[c] == layer &&
            lcl_same_name(lcl_span_tail(lcl_span(layers->picture->channels[c].name)), name)) {
            *found = select_channel(layers, c);
            return true;
        }
    }
    return false;
}

/* Matches `name` against what the layer is called: the layer itself, or one of its channels. */
static bool match(const Layers *layers, int layer, Span called, Span name, Selection *found)
{
    if (lcl_same_name(called, name)) {
        *found = layers->items[layer].whole;
        return true;
    }
    const Span head = lcl_span_head(name);
    return head.length && lcl_same_name(called, head) &&
           channel_of(layers, layer, lcl_span_tail(name), found);
}

bool lcl_layers_find(const Layers *layers, Span prefix, Span name, Selection *found)
{
    const Picture *picture = layers->picture;
    for (int i = 0; i < layers->count; i++) {
        const Layer *layer = &layers->items[i];
        const Span full = lcl_span(layer->name);
        if (picture->parts[layer->part].other_view ||
            !lcl_same_spelling(lcl_span_head(full), prefix))
            continue;
        if (match(layers, i, lcl_span_tail(full), name, found))
            return true;
        /* A lone channel that took its part's name still answers to its own. */
        if (layer->whole.count == 1 &&
            lcl_same_name(lcl_span(picture->channels[layer->whole.values[0]].name), name)) {
            *found = layer->whole;
            return true;
        }
    }
    return false;
}

static bool find_for_person(const Layers *layers, Span prefix, Span name, Selection *found)
{
    /* First letter for letter, since "N" and "n" may both exist. */
    for (int i = 0; i < layers->count; i++) {
        *found = layers->items[i].whole;
        if (lcl_same_spelling(lcl_span(found->name), name))
            return true;
    }
    for (int i = 0; i < layers->count; i++)
        if (match(layers, i, lcl_span(layers->items[i].name), name, found))
            return true;
    if (lcl_layers_find(layers, prefix, name, found))
        return true;
    for (int i = 0; i < layers->count; i++)
        if (match(layers, i, layer_own_name(&layers->items[i]), name, found))
            return true;
    for (int c = 0; c < layers->picture->channel_count; c++) {
        *found = select_channel(layers, c);
        if (lcl_same_name(lcl_span(found->name), name))
            return true;
    }
    return false;
}

lobecl_status lcl_layers_choose(const Layers *layers, Span prefix, const char *name,
                                Selection *found)
{
    if (find_for_person(layers, prefix, lcl_span(name), found))
        return LOBECL_OK;
    char list[2048] = "";
    for (int i = 0; i < layers->count; i++) {
        const Layer *layer = &layers->items[i];
        /* The main image has no name, and is listed by its channels. */
        if (!layer->name[0] && layer->whole.count && strcmp(name, layer->channels) == 0) {
            *found = layer->whole;
            return LOBECL_OK;
        }
        lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "",
                        layer->name[0] ? layer->name : layer->channels);
    }
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: no layer or channel '%s'; it has %s",
                layers->picture->source.name, name, list);
}
