/* A file's channels, grouped into layers by their names. */
#ifndef LOBECL_IO_LAYERS_H
#define LOBECL_IO_LAYERS_H

#include "io/codecs/image_file.h"
#include "io/text.h"

#include <lobecl/lobecl_io.h>

/* A layer, or one of its channels, as indices of the file's channels. */
typedef struct Selection {
    const char *name; /* without its eye; borrowed */
    int layer;
    int count;     /* of values: 0 for a lone alpha, 1 for grey, up to 3 */
    int values[3]; /* in the order R, G, B or X, Y, Z */
    int alpha;     /* or NO_CHANNEL */
    int fourth;    /* a value after those three, such as W; or NO_CHANNEL */
} Selection;

typedef struct FileLayer {
    lobecl_layer_info info;
    Selection whole;
    int part, eye;
    char *name;       /* for people: no other layer has it */
    char *plain_name; /* without its eye: no other layer of that eye has it */
    char channels[256], type[32];
} FileLayer;

typedef struct FileLayers {
    const ImageFile *file;
    FileLayer *items;
    int count;
    int *of_channel;
    int eye; /* the one that names are looked up in */
} FileLayers;

/* What precedes the last dot of its name, such as its view layer; may be empty. */
static inline Span layer_prefix(const FileLayer *layer)
{
    return lcl_span_head(lcl_span(layer->plain_name));
}

/* What follows that. */
static inline Span layer_own_name(const FileLayer *layer)
{
    return lcl_span_tail(lcl_span(layer->plain_name));
}

/* Ids and the like, which cannot be filtered. */
bool lcl_layer_holds_integers(const FileLayer *layer);

/* Free the layers even if this fails. */
lobecl_status lcl_layers_build(const ImageFile *file, FileLayers *layers);
void lcl_layers_free(FileLayers *layers);

/* The layer or "layer.channel" called `name` under `prefix`, in the current eye. */
bool lcl_layers_find(const FileLayers *layers, Span prefix, Span name, Selection *found);

/* What a person means by `name`: a layer or channel in full, under `prefix`, or under any prefix.
 * Those of the current eye come first. The error lists the layers. */
lobecl_status lcl_layers_choose(const FileLayers *layers, Span prefix, const char *name,
                                Selection *found);

#endif
