#include "io/passes/recognise.h"

#include <string.h>

static const struct {
    const char *name, *attributes, *layers;
} RENDERERS[RENDERER_COUNT] = {
#define RENDERER(id, name, attributes, layers) [RENDERER_##id] = {name, attributes, layers},
#include "io/passes/passes.def"
};

static const struct PassRow {
    Renderer renderer;
    Role role;
    Encoding encoding;
    const char *alternatives;
} PASSES[] = {
#define PASS(renderer, role, encoding, alternatives)                                               \
    {RENDERER_##renderer, ROLE_##role, encoding, alternatives},
#include "io/passes/passes.def"
};

static const char NO_PICTURES[] =
#define NO_PICTURE(patterns) patterns
#include "io/passes/passes.def"
    ;

/* Where the names of a formula are looked up. */
typedef struct Scope {
    const FileLayers *layers;
    Renderer renderer;
    Span view_layer;
    int beauty_alpha;
} Scope;

const char *lcl_renderer_name(Renderer renderer)
{
    return RENDERERS[renderer].name;
}

static bool starts_with(const char *text, Span start)
{
    return !start.length || (text && strncmp(text, start.start, start.length) == 0);
}

static bool has_attribute(const ImageFile *file, const char *patterns)
{
    for (Span rest = lcl_span(patterns), text, name; lcl_span_next(&rest, '|', &text);) {
        lcl_span_next(&text, '=', &name);
        for (int i = 0; i < file->attribute_count; i++)
            if (starts_with(file->attributes[i].name, name) &&
                starts_with(file->attributes[i].text, text))
                return true;
    }
    return false;
}

static bool has_layer(const FileLayers *layers, const char *names)
{
    for (int i = 0; i < layers->count; i++)
        if (lcl_name_in(layer_own_name(&layers->items[i]), names) ||
            lcl_name_in(lcl_span(layers->items[i].plain_name), names))
            return true;
    return false;
}

Renderer lcl_renderer_of_layer(Span name)
{
    for (Renderer id = RENDERER_ANY + 1; id < RENDERER_COUNT; id++)
        if (lcl_name_in(name, RENDERERS[id].layers))
            return id;
    return RENDERER_ANY;
}

static Renderer identify(const FileLayers *layers)
{
    for (Renderer id = RENDERER_ANY + 1; id < RENDERER_COUNT; id++)
        if (RENDERERS[id].attributes && has_attribute(layers->file, RENDERERS[id].attributes))
            return id;
    for (Renderer id = RENDERER_ANY + 1; id < RENDERER_COUNT; id++)
        if (has_layer(layers, RENDERERS[id].layers))
            return id;
    return RENDERER_ANY;
}

static bool find(const Scope *scope, Span name, Selection *found)
{
    /* Channels without a prefix are the beauty of whichever view layer has none of its own. */
    const Span prefix = name.length ? scope->view_layer : name;
    return lcl_layers_find(scope->layers, prefix, name, found) && found->count > 0;
}

static bool resolve_term(const Scope *scope, Role role, Span factors, Term *term)
{
    Span name;
    *term = (Term){.gate = NO_CHANNEL};
    if (!lcl_span_next(&factors, '*', &name) || !find(scope, name, &term->layer) ||
        term->layer.count < lcl_fewest_values(role))
        return false;
    if (!lcl_span_next(&factors, '*', &name))
        return true;
    if (!lcl_name_in(name, "opaque"))
        return find(scope, name, &term->tint);
    term->gate = scope->beauty_alpha;
    return true;
}

static bool resolve_formula(const Scope *scope, Role role, Span written, Formula *formula)
{
    Span sum = written, text;
    Selection unused;
    lcl_span_next(&written, '&', &sum);
    if (lcl_span_next(&written, '&', &text) && !find(scope, text, &unused))
        return false;
    *formula = (Formula){.scale = 1};
    while (formula->term_count < MAX_TERMS && lcl_span_next(&sum, '+', &text)) {
        const bool optional = text.length && text.start[text.length - 1] == '?';
        text.length -= optional;
        if (resolve_term(scope, role, text, &formula->terms[formula->term_count]))
            formula->term_count++;
        else if (!optional)
            return false;
    }
    return formula->term_count > 0;
}

/* False if the header lacks what the encoding needs. */
static bool convert(const ImageFile *file, Encoding encoding, Formula *formula)
{
    formula->encoding = encoding;
    if (encoding == PER_SAMPLE) {
        const Attribute *samples = lcl_image_file_attribute(file, "samplesPerPixel");
        if (!samples || !(samples->numbers[0] >= 1))
            return false;
        formula->scale = (float)(1 / samples->numbers[0]);
    }
    return true;
}

static bool is_just(const Formula *formula, const Selection *layer)
{
    return formula->term_count == 1 && !formula->terms[0].tint.count &&
           formula->terms[0].layer.layer == layer->layer;
}

/* The first formula that fits; if `only` is given, the first that is just that layer. */
static Formula resolve_role(const Scope *scope, Role role, const Selection *only)
{
    for (const struct PassRow *row = PASSES; row < PASSES + COUNT_OF(PASSES); row++) {
        if (row->role != role ||
            (row->renderer != scope->renderer && row->renderer != RENDERER_ANY))
            continue;
        for (Span rest = lcl_span(row->alternatives), written;
             lcl_span_next(&rest, '|', &written);) {
            Formula formula;
            if (resolve_formula(scope, role, written, &formula) &&
                (!only || is_just(&formula, only)))
                return convert(scope->layers->file, row->encoding, &formula) ? formula
                                                                             : (Formula){0};
        }
    }
    return (Formula){0};
}

static Recognition resolve_all(const FileLayers *layers, Renderer renderer, Span view_layer)
{
    Recognition found = {.renderer = renderer, .view_layer = view_layer};
    Scope scope = {layers, renderer, view_layer, NO_CHANNEL};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        found.formulas[role] = resolve_role(&scope, role, NULL);
        if (role == ROLE_COLOR && found.formulas[role].term_count)
            scope.beauty_alpha = found.formulas[role].terms[0].layer.alpha;
    }
    return found;
}

/* A beauty counts for more than guides, and both for more than either. */
static int merit(const Recognition *found)
{
    bool guided = false;
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++)
        guided |= found->formulas[role].term_count > 0;
    return 2 * found->formulas[ROLE_COLOR].term_count + guided;
}

static bool is_pass(const Recognition *found, int layer, bool of_light)
{
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++)
        for (int i = 0; i < found->formulas[role].term_count; i++)
            if (found->formulas[role].terms[i].layer.layer == layer &&
                lcl_role_is_light(role) == of_light)
                return true;
    return false;
}

/* Its users name a Cryptomatte, whose layers are that name and the same with two digits. */
static bool is_cryptomatte(const ImageFile *file, const FileLayer *layer)
{
    const size_t own_start = (size_t)(layer_own_name(layer).start - layer->plain_name);
    for (int i = 0; i < file->attribute_count; i++) {
        const Attribute *attribute = &file->attributes[i];
        if (!attribute->text || !attribute->text[0] ||
            !lcl_name_matches(lcl_span(attribute->name), lcl_span("cryptomatte/...")) ||
            !lcl_name_matches(lcl_span(attribute->name), lcl_span(".../name")))
            continue;
        const Span name = lcl_span(attribute->text);
        const char *text = layer->plain_name + (strchr(name.start, '.') ? 0 : own_start);
        if (starts_with(text, name) &&
            !text[name.length + strspn(text + name.length, "0123456789")])
            return true;
    }
    return false;
}

bool lcl_layer_holds_picture(const FileLayers *layers, const Recognition *found, int index)
{
    const FileLayer *layer = &layers->items[index];
    for (Span rest = lcl_span(NO_PICTURES), pattern; lcl_span_next(&rest, '|', &pattern);)
        if (lcl_name_matches(layer_own_name(layer), pattern))
            return false;
    return layer->eye == layers->eye && !lcl_layer_holds_integers(layer) &&
           !is_pass(found, index, false) && !is_cryptomatte(layers->file, layer);
}

/* The first layer that may be a picture, that is no other pass, and that has most values. */
static void guess_color(const FileLayers *layers, Recognition *found)
{
    enum { OWN_EYE = 16, PICTURE = 8, NO_PASS = 4 };
    int best = 0, best_score = -1;
    for (int i = 0; i < layers->count; i++) {
        const int count = layers->items[i].whole.count;
        const bool is_free = !is_pass(found, i, true) && !is_pass(found, i, false);
        const int score =
            OWN_EYE * (layers->items[i].eye == layers->eye) +
            (count ? PICTURE * lcl_layer_holds_picture(layers, found, i) + NO_PASS * is_free + count
                   : 0);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    found->formulas[ROLE_COLOR] = formula_of(layers->items[best].whole);
    found->color_origin =
        lcl_layer_holds_picture(layers, found, best) ? COLOR_GUESSED : COLOR_ABSENT;
}

static void complete_color(const FileLayers *layers, Recognition *found)
{
    Formula *color = &found->formulas[ROLE_COLOR];
    if (!color->term_count)
        guess_color(layers, found);
    /* RenderMan keeps alpha apart from "Ci", as "a". */
    Selection bare;
    if (color->terms[0].layer.alpha == NO_CHANNEL &&
        lcl_layers_find(layers, lcl_span(""), lcl_span(""), &bare) && bare.count == 0)
        color->terms[0].layer.alpha = bare.alpha;
}

static bool starts_view_layer(const FileLayers *layers, int layer)
{
    const Span prefix = layer_prefix(&layers->items[layer]);
    for (int i = 0; i < layer; i++)
        if (layers->items[i].eye == layers->eye &&
            lcl_same_spelling(layer_prefix(&layers->items[i]), prefix))
            return false;
    return prefix.length > 0 && layers->items[layer].eye == layers->eye;
}

bool lcl_view_layer_starts_at(const FileLayers *layers, Renderer renderer, int layer)
{
    if (!starts_view_layer(layers, layer))
        return false;
    const Scope scope = {layers, renderer, layer_prefix(&layers->items[layer]), NO_CHANNEL};
    const Formula color = resolve_role(&scope, ROLE_COLOR, NULL);
    return color.term_count && color.terms[0].layer.name[0];
}

void lcl_recognise_view_layer(const FileLayers *layers, Span view_layer, Recognition *found)
{
    *found = resolve_all(layers, found->renderer, view_layer);
    complete_color(layers, found);
}

bool lcl_layer_has_own_guides(const FileLayers *layers, const Recognition *found, int layer)
{
    const FileLayer *own = &layers->items[layer];
    if (!own->plain_name[0] ||
        strcmp(own->plain_name, layers->file->parts[own->part].plain_name) != 0)
        return false;
    FileLayers of_its_eye = *layers;
    of_its_eye.eye = own->eye;
    const Scope scope = {&of_its_eye, found->renderer, lcl_span(own->plain_name), NO_CHANNEL};
    return resolve_role(&scope, ROLE_ALBEDO, NULL).term_count ||
           resolve_role(&scope, ROLE_NORMAL, NULL).term_count;
}

void lcl_recognise(const FileLayers *layers, Recognition *found)
{
    const Renderer renderer = identify(layers);
    *found = resolve_all(layers, renderer, lcl_span(""));
    for (int i = 0; i < layers->count; i++) {
        if (!starts_view_layer(layers, i))
            continue;
        const Recognition candidate =
            resolve_all(layers, renderer, layer_prefix(&layers->items[i]));
        if (merit(&candidate) > merit(found))
            *found = candidate;
    }
    complete_color(layers, found);
}

Formula lcl_recognise_as(const FileLayers *layers, Renderer renderer, Role role, Selection layer)
{
    FileLayers of_its_eye = *layers;
    of_its_eye.eye = layers->items[layer.layer].eye;
    Scope scope = {&of_its_eye, renderer, layer_prefix(&layers->items[layer.layer]), NO_CHANNEL};
    Formula known = resolve_role(&scope, role, &layer);
    /* What looks like a view layer may be a part of the pass's own name. */
    scope.view_layer = lcl_span("");
    if (!known.term_count)
        known = resolve_role(&scope, role, &layer);
    Formula formula = formula_of(layer);
    if (known.term_count) {
        formula.scale = known.scale;
        formula.encoding = known.encoding;
    } else if (role == ROLE_MOTION && renderer == RENDERER_BLENDER) {
        formula.encoding = BLENDER_VECTOR;
    }
    return formula;
}

/* The one layer that an albedo's formula can do with, such as its diffuse part; else the formula.
 */
static Span sufficient_term(const struct PassRow *row, Span written)
{
    Span rest = written, first, other;
    if (row->role != ROLE_ALBEDO || !lcl_span_next(&rest, '+', &first))
        return written;
    while (lcl_span_next(&rest, '+', &other))
        if (other.start[other.length - 1] != '?')
            return written;
    first.length -= first.start[first.length - 1] == '?';
    return first;
}

bool lcl_pass_name_find(Renderer renderer, Role role, Span name, PassName *found)
{
    found->rank = 0;
    for (const struct PassRow *row = PASSES; name.length && row < PASSES + COUNT_OF(PASSES);
         row++) {
        if (row->role != role || (row->renderer != renderer && row->renderer != RENDERER_ANY))
            continue;
        found->encoding = row->encoding;
        for (Span rest = lcl_span(row->alternatives), written; lcl_span_next(&rest, '|', &written);
             found->rank++)
            if (lcl_same_name(sufficient_term(row, written), name))
                return row->encoding != PER_SAMPLE;
    }
    return false;
}

bool lcl_is_pass_name(Span name)
{
    for (const struct PassRow *row = PASSES; name.length && row < PASSES + COUNT_OF(PASSES); row++)
        if (row->role != ROLE_COLOR && lcl_name_in(name, row->alternatives))
            return true;
    return false;
}
