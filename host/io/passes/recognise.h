/* From the names of layers to roles, by the table in passes.def. */
#ifndef LOBECL_IO_RECOGNISE_H
#define LOBECL_IO_RECOGNISE_H

#include "io/passes/formula.h"

typedef enum Renderer {
    RENDERER_ANY,
#define RENDERER(id, name, attributes, layers) RENDERER_##id,
#include "io/passes/passes.def"
    RENDERER_COUNT
} Renderer;

typedef enum ColorOrigin {
    COLOR_NAMED,   /* by the table, or by the caller */
    COLOR_GUESSED, /* a layer of an unknown name */
    COLOR_ABSENT,  /* a guide or a matte stands in, so that the frame has a size */
} ColorOrigin;

/* The passes of one view layer of one eye. It borrows names from the layers. */
typedef struct Recognition {
    Renderer renderer;
    Span view_layer;              /* the prefix of its layers; may be empty */
    Formula formulas[ROLE_COUNT]; /* colour is always present: the main image, if nothing better */
    ColorOrigin color_origin;
} Recognition;

/* NULL for RENDERER_ANY. */
const char *lcl_renderer_name(Renderer renderer);

/* Picks the first view layer that has guides. */
void lcl_recognise(const FileLayers *layers, Recognition *found);

/* Whether the layer is the first of a view layer in the current eye: of a prefix that has a beauty.
 */
bool lcl_view_layer_starts_at(const FileLayers *layers, Renderer renderer, int layer);
/* Replaces what lcl_recognise found. `view_layer` is borrowed. */
void lcl_recognise_view_layer(const FileLayers *layers, Span view_layer, Recognition *found);

/* Whether a layer of the current eye may be a picture, as guides, mattes and ids cannot. */
bool lcl_layer_holds_picture(const FileLayers *layers, const Recognition *found, int index);
/* Whether the layer is the main image of a part that repeats an earlier part's guides. Those have
 * the layer's name as their prefix. */
bool lcl_layer_has_own_guides(const FileLayers *layers, const Recognition *found, int layer);

/* What the table says of a name that is a whole pass by itself. */
typedef struct PassName {
    int rank; /* lower is better */
    Encoding encoding;
} PassName;

bool lcl_pass_name_find(Renderer renderer, Role role, Span name, PassName *found);
/* Of any renderer, and any role but the colour. */
bool lcl_is_pass_name(Span name);
/* The renderer that a layer of this name gives away; RENDERER_ANY for none. */
Renderer lcl_renderer_of_layer(Span name);

/* For a layer that a person named: itself, converted as the table says for that name. */
Formula lcl_recognise_as(const FileLayers *layers, Renderer renderer, Role role, Selection layer);

#endif
