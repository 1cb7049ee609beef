#include "io/passes/lights.h"

#include "io/passes/load.h"

#define SHADOW_CATCHER "Shadow Catcher"
#define NOISY_SHADOW_CATCHER "Noisy Shadow Catcher"

typedef enum LayerKind { DATA, LIGHT, UNKNOWN } LayerKind;

static const struct LayerRow {
    Renderer renderer;
    LayerKind kind;
    const char *patterns;
} LAYER_KINDS[] = {
#define LAYER(renderer, kind, patterns) {RENDERER_##renderer, kind, patterns},
#include "io/passes/passes.def"
};

/* `tint` gets the name of the colour that the light lacks, or is empty. */
static LayerKind kind_by_name(Renderer renderer, Span name, Span *tint)
{
    for (const struct LayerRow *row = LAYER_KINDS; row < LAYER_KINDS + COUNT_OF(LAYER_KINDS);
         row++) {
        if (row->renderer != renderer && row->renderer != RENDERER_ANY)
            continue;
        for (Span rest = lcl_span(row->patterns), pattern; lcl_span_next(&rest, '|', tint);)
            if (lcl_span_next(tint, '*', &pattern) && lcl_name_matches(name, pattern))
                return row->kind;
    }
    *tint = (Span){0};
    return UNKNOWN;
}

bool lcl_layer_kind_is_known(Renderer renderer, Span name)
{
    Span tint;
    return kind_by_name(renderer, name, &tint) != UNKNOWN;
}

static bool is_light_layer(const Input *input, int index)
{
    const FileLayer *layer = &input->layers.items[index];
    const Recognition *found = &input->found;
    const Span name = lcl_span(layer->plain_name);
    if (layer->whole.count < 3 || lcl_layer_holds_integers(layer) ||
        layer->eye != input->layers.eye ||
        !lcl_same_spelling(lcl_span_head(name), found->view_layer))
        return false;
    for (Role role = 0; role < ROLE_COUNT; role++)
        for (int i = 0; !lcl_role_is_light(role) && i < found->formulas[role].term_count; i++)
            if (found->formulas[role].terms[i].layer.layer == index)
                return false;
    /* With no albedo beside it, an unknown renderer's "diffuse" may well be the albedo. */
    if (found->renderer == RENDERER_ANY && !found->formulas[ROLE_ALBEDO].term_count &&
        lcl_name_in(lcl_span_tail(name), "diffuse"))
        return false;
    Span tint;
    return kind_by_name(found->renderer, lcl_span_tail(name), &tint) == LIGHT;
}

static bool is_taken(const lobecl_frame *frame, const Selection *layer)
{
    const Pass *color = &frame->passes[ROLE_COLOR];
    bool taken =
        color->input == frame->inputs && color->formula.terms[0].layer.layer == layer->layer;
    for (size_t i = 0; i < frame->light_count; i++)
        taken |= frame->lights[i]->product.formula.terms[0].layer.layer == layer->layer;
    return taken;
}

static void add_light(lobecl_frame *frame, Selection layer)
{
    if (is_taken(frame, &layer))
        return;
    Light *light = g_new0(Light, 1);
    frame->lights = g_renew(Light *, frame->lights, frame->light_count + 1);
    frame->lights[frame->light_count++] = light;

    Input *input = frame->inputs;
    const FileLayer *whole = &input->layers.items[layer.layer];
    const Span name = lcl_span(whole->plain_name);
    Formula formula = formula_of(layer);
    Span tint_name;
    Selection tint;
    kind_by_name(input->found.renderer, lcl_span_tail(name), &tint_name);
    if (tint_name.length &&
        lcl_layers_find(&input->layers, lcl_span_head(name), tint_name, &tint) && tint.count) {
        formula.terms[0].tint = tint;
        const Formula alone = formula_of(tint);
        lcl_pass_set(&light->tint, ROLE_ALBEDO, input, &alone);
    } else if (tint_name.length) {
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "%s lacks its colour, so textures may show in it: render %.*s too", layer.name,
                (int)tint_name.length, tint_name.start);
    }
    lcl_pass_set(&light->product, ROLE_DIFFUSE, input, &formula);
    light->info = (lobecl_light_info){layer.name == whole->plain_name ? whole->name : layer.name,
                                      light->product.source};
}

/* Other renderers' layers of nearly this name mean something else, so the spelling counts. */
static bool is_called(const FileLayer *layer, const char *name)
{
    return lcl_same_spelling(layer_own_name(layer), lcl_span(name));
}

bool lcl_pass_is_shadow_catcher(const Pass *pass)
{
    const FileLayer *layer = &pass->input->layers.items[pass->formula.terms[0].layer.layer];
    return is_called(layer, SHADOW_CATCHER) || is_called(layer, NOISY_SHADOW_CATCHER);
}

void lcl_frame_add_noisy_shadow_catcher(lobecl_frame *frame)
{
    const FileLayers *layers = &frame->inputs->layers;
    const Span view_layer = frame->inputs->found.view_layer;
    Selection catcher, noisy;
    if (lcl_layers_find(layers, view_layer, lcl_span(SHADOW_CATCHER), &catcher) && catcher.count &&
        is_called(&layers->items[catcher.layer], SHADOW_CATCHER) &&
        !lcl_layer_holds_integers(&layers->items[catcher.layer]) &&
        !lcl_layers_find(layers, view_layer, lcl_span(NOISY_SHADOW_CATCHER), &noisy))
        add_light(frame, catcher);
}

void lcl_frame_visit_light_layers(const lobecl_frame *frame,
                                  void (*visit)(void *user, const char *layer), void *user)
{
    const FileLayers *layers = &frame->inputs->layers;
    for (int i = 0; i < layers->count; i++)
        if (is_light_layer(frame->inputs, i) && !is_taken(frame, &layers->items[i].whole))
            visit(user, layers->items[i].name);
}

static lobecl_status add_named(lobecl_frame *frame, const char *name)
{
    const Input *input = frame->inputs;
    const char *path = input->file->source.name;
    Selection chosen;
    TRY(lcl_layers_choose(&input->layers, input->found.view_layer, name, &chosen));
    const FileLayer *layer = &input->layers.items[chosen.layer];
    const Span prefix = layer_prefix(layer);
    if (lcl_frame_view_layer(frame, prefix) && !lcl_same_spelling(prefix, input->found.view_layer))
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "%s: %s is in another view layer than the colour",
                    path, layer->name);
    if (layer->eye != input->layers.eye)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "%s: %s is of another eye than the colour", path,
                    layer->name);
    if (!chosen.count || lcl_layer_holds_integers(layer) ||
        lcl_name_matches(layer_own_name(layer), lcl_span("...crypto...")))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s holds no light, and filtering would ruin it",
                    path, name);
    add_light(frame, chosen);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_add_light(lobecl_frame *frame, const char *layer)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_add_light: frame is NULL");
    if (layer)
        return add_named(frame, layer);
    const FileLayers *layers = &frame->inputs->layers;
    for (int i = 0; i < layers->count; i++)
        if (is_light_layer(frame->inputs, i))
            add_light(frame, layers->items[i].whole);
    return LOBECL_OK;
}

const lobecl_light_info *lobecl_frame_light_at(const lobecl_frame *frame, size_t index)
{
    return frame && index < frame->light_count ? &frame->lights[index]->info : NULL;
}

lobecl_status lobecl_frame_read_light(lobecl_frame *frame, size_t index, const float **data,
                                      lobecl_layout *layout)
{
    if (!frame || !data || !layout)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "lobecl_frame_read_light: frame, data or layout is NULL");
    if (index >= frame->light_count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "there is no light %zu: the frame has %zu", index,
                    frame->light_count);
    return lcl_pass_read(frame, &frame->lights[index]->product, data, layout);
}
