/* How a pass is computed from a file's channels, and the computation. */
#ifndef LOBECL_IO_FORMULA_H
#define LOBECL_IO_FORMULA_H

#include "io/passes/encoding.h"
#include "io/passes/layers.h"

enum { MAX_TERMS = 3 };

typedef struct Term {
    Selection layer;
    Selection tint; /* multiplies the layer; its count is 0 if there is none */
    int gate;       /* the term counts only where this channel is 1; or NO_CHANNEL */
} Term;

/* scale * (the sum of the terms) */
typedef struct Formula {
    int term_count; /* 0 for an absent pass */
    Term terms[MAX_TERMS];
    float scale;
    bool skips_alpha;  /* a straight colour is not multiplied by its alpha */
    bool srgb;         /* the result is then decoded */
    Encoding encoding; /* and last, this is undone */
} Formula;

static inline Formula formula_of(Selection layer)
{
    return (Formula){.term_count = 1, .terms = {{.layer = layer, .gate = NO_CHANNEL}}, .scale = 1};
}

/* The fewest values of a layer that can serve the role; 0 lets a lone alpha do. */
static inline int lcl_fewest_values(Role role)
{
    return lcl_role_kind(role) == KIND_VECTOR ? 3 : lcl_role_kind(role) == KIND_MOTION ? 2 : 0;
}

/* Light is premultiplied; guides never are. */
bool lcl_role_is_light(Role role);

/* Colours have a curve if they are stored as integers, or if a tag says so. */
bool lcl_role_has_curve_in(Role role, const Part *part);

/* The part of its first layer. */
const Part *lcl_formula_part(const Formula *formula, const ImageFile *file);

/* Of the pass that the formula makes. */
int lcl_formula_channels(const Formula *formula, Role role);

/* Sets the entries of the channels that lcl_formula_apply reads. */
void lcl_formula_mark(const Formula *formula, Role role, bool *needed);

/* Whether the pass is just some of the file's half channels. If so, `channels` gets them. */
bool lcl_formula_copies_halves(const Formula *formula, Role role, const ImageFile *file,
                               int channels[4]);

/* Writes `count` interleaved pixels. `planes` is indexed by the file's channels. */
void lcl_formula_apply(const Formula *formula, Role role, const ImageFile *file,
                       float *const *planes, size_t count, float *pixels);

/* Appends the formula, for people. */
void lcl_formula_describe(const Formula *formula, Role role, const FileLayers *layers, char *text,
                          size_t size);

#endif
