/* From the names of layers to roles, by the table in passes.def. */
#ifndef LOBECL_IO_RECOGNISE_H
#define LOBECL_IO_RECOGNISE_H

#include "io/recipe.h"

typedef enum Renderer {
    RENDERER_ANY,
#define RENDERER(id, name, attributes, layers) RENDERER_##id,
#define PASS(renderer, role, encoding, formulas)
#include "io/passes.def"
#undef RENDERER
#undef PASS
    RENDERER_COUNT
} Renderer;

/* The passes of one view layer. It borrows names from the layers. */
typedef struct Recognition {
    Renderer renderer;
    Span view_layer;            /* the prefix of its layers; may be empty */
    Recipe recipes[ROLE_COUNT]; /* colour is always present: the main image, if nothing better */
} Recognition;

/* NULL for RENDERER_ANY. */
const char *lcl_renderer_name(Renderer renderer);

/* Picks the first view layer that has guides, and says so if there was a choice. */
void lcl_recognise(const Layers *layers, const Log *log, Recognition *found);

/* For a layer that a person named: itself, converted as the table says for that name. */
Recipe lcl_recognise_as(const Layers *layers, Renderer renderer, Role role, Selection layer);

#endif
