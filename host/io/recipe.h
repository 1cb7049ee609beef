/* How a pass is computed from a picture's channels, and the computation. */
#ifndef LOBECL_IO_RECIPE_H
#define LOBECL_IO_RECIPE_H

#include "io/encoding.h"
#include "io/layers.h"

enum { MAX_TERMS = 3 };

typedef struct Term {
    Selection layer;
    Selection tint; /* multiplies the layer; its count is 0 if there is none */
    int gate;       /* the term counts only where this channel is 1; or NO_CHANNEL */
} Term;

/* scale * (the sum of the terms) */
typedef struct Recipe {
    int term_count; /* 0 for an absent pass */
    Term terms[MAX_TERMS];
    float scale;
    bool srgb;         /* the result is then decoded */
    Encoding encoding; /* and last, this is undone */
} Recipe;

static inline Recipe recipe_of(Selection layer)
{
    return (Recipe){.term_count = 1, .terms = {{.layer = layer, .gate = NO_CHANNEL}}, .scale = 1};
}

/* The fewest values of a layer that can serve the role; 0 lets a lone alpha do. */
static inline int lcl_fewest_values(Role role)
{
    return lcl_role_kind(role) == KIND_VECTOR ? 3 : lcl_role_kind(role) == KIND_MOTION ? 2 : 0;
}

/* Light is premultiplied; guides never are. */
bool lcl_role_is_light(Role role);

/* The guess for `srgb`: files say nothing dependable. */
bool lcl_role_is_srgb_in(Role role, const Part *part);

/* The part of its first layer. */
const Part *lcl_recipe_part(const Recipe *recipe, const Picture *picture);

/* Of the pass that the recipe makes. */
int lcl_recipe_channels(const Recipe *recipe, Role role);

/* Sets the entries of the channels that lcl_recipe_apply reads. */
void lcl_recipe_mark(const Recipe *recipe, Role role, bool *needed);

/* Writes `count` interleaved pixels. `planes` is indexed by the picture's channels. */
void lcl_recipe_apply(const Recipe *recipe, Role role, const Picture *picture, float *const *planes,
                      size_t count, float *pixels);

/* Appends the formula, for people. */
void lcl_recipe_describe(const Recipe *recipe, Role role, const Layers *layers, char *text,
                         size_t size);

#endif
