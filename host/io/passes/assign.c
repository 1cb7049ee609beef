#include "io/passes/assign.h"

#include "io/codecs/eyes.h"
#include "io/passes/camera.h"

static void drop_pass(const lobecl_frame *frame, Pass *pass)
{
    lcl_image_free(&frame->resources, &pass->image);
    *pass = (Pass){0};
}

static void align_to_color(lobecl_frame *frame)
{
    const Pass *color = &frame->passes[ROLE_COLOR];
    frame->color_file = color->input->file;
    frame->color_part = color->input->layers.items[color->formula.terms[0].layer.layer].part;
    const Part *part = &frame->color_file->parts[frame->color_part];
    frame->info.windows.display = part->display;
    lcl_frame_take_window(frame, part->data);
    lcl_frame_drop_lights(frame);
    if (!frame->camera_is_given)
        frame->camera = lcl_header_camera(frame->inputs->file, frame->inputs->found.renderer, part);
}

static void set_pass(lobecl_frame *frame, Role role, Input *input, const Formula *formula)
{
    drop_pass(frame, &frame->passes[role]);
    lcl_pass_set(&frame->passes[role], role, input, formula);
    if (role == ROLE_COLOR)
        align_to_color(frame);
}

void lcl_frame_take_recognised(lobecl_frame *frame)
{
    const Recognition *found = &frame->inputs->found;
    frame->info.view_layer = lcl_frame_view_layer(frame, found->view_layer);
    frame->info.eye = lcl_eye_name(frame->inputs->file, frame->inputs->layers.eye);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (frame->passes[role].assigned)
            continue;
        if (found->formulas[role].term_count)
            set_pass(frame, role, frame->inputs, &found->formulas[role]);
        else
            drop_pass(frame, &frame->passes[role]);
    }
}

static void take_view_layer(lobecl_frame *frame, Span name)
{
    lcl_recognise_view_layer(&frame->inputs->layers, name, &frame->inputs->found);
    lcl_frame_take_recognised(frame);
}

lobecl_status lobecl_frame_set_view_layer(lobecl_frame *frame, const char *name)
{
    if (!frame || !name)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_view_layer: frame or name is NULL");
    const char *found = lcl_frame_view_layer(frame, lcl_span(name));
    if (!found) {
        char list[1024] = "";
        for (size_t i = 0; i < frame->view_layer_count; i++)
            lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "", frame->view_layers[i]);
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: no view layer '%s'; it has %s",
                    frame->inputs->file->source.name, name, list[0] ? list : "none");
    }
    for (Role role = 0; role < ROLE_COUNT; role++)
        frame->passes[role].assigned = false;
    take_view_layer(frame, lcl_span(found));
    return LOBECL_OK;
}

lobecl_status lobecl_frame_set_eye(lobecl_frame *frame, const char *name)
{
    if (!frame || !name)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_eye: frame or name is NULL");
    Input *input = frame->inputs;
    const int eye = lcl_eye_find(input->file, lcl_span(name));
    if (eye < 0) {
        char list[1024] = "";
        for (int i = 0; i < input->file->eye_count; i++)
            lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "", input->file->eyes[i]);
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: no eye '%s'; it has %s", input->file->source.name,
                    name, list[0] ? list : "none");
    }
    for (Role role = 0; role < ROLE_COUNT; role++)
        frame->passes[role].assigned = false;
    input->layers.eye = eye;
    if (frame->info.view_layer)
        lcl_recognise_view_layer(&input->layers, lcl_span(frame->info.view_layer), &input->found);
    else
        lcl_recognise(&input->layers, &input->found);
    lcl_frame_take_recognised(frame);
    return LOBECL_OK;
}

/* Whether the file's main image is a finished picture, and so no pass saved on its own. */
static bool is_whole_render(const Input *input)
{
    const Formula *formulas = input->found.formulas;
    const int main_layer = formulas[ROLE_COLOR].terms[0].layer.layer;
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++) {
        /* Some programs save depth with every image. */
        if (role != ROLE_DEPTH && formulas[role].term_count &&
            formulas[role].terms[0].layer.layer != main_layer)
            return true;
    }
    return false;
}

static lobecl_status choose_formula(const Input *input, Role role, const char *layer,
                                    Formula *formula)
{
    const Recognition *found = &input->found;
    if (layer) {
        Selection selection;
        TRY(lcl_layers_choose(&input->layers, found->view_layer, layer, &selection));
        *formula = lcl_recognise_as(&input->layers, found->renderer, role, selection);
    } else if (found->formulas[role].term_count) {
        *formula = found->formulas[role];
    } else if (is_whole_render(input)) {
        return FAIL(LOBECL_ERROR_MISSING_INPUT,
                    "%s: holds several passes, and none is recognised as %s: name its layer",
                    input->file->source.name, lcl_role_name(role));
    } else {
        *formula = lcl_recognise_as(&input->layers, found->renderer, role,
                                    found->formulas[ROLE_COLOR].terms[0].layer);
    }
    const int count = formula->terms[0].layer.count;
    if (count < lcl_fewest_values(role))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s needs %d channels, but %s has %d",
                    input->file->source.name, lcl_role_name(role), lcl_fewest_values(role),
                    layer ? layer : "the image", count ? count : 1);
    return LOBECL_OK;
}

/* Whether `role` holds only for the `whole` that it was rendered with. */
static bool depends_on(Role role, Role whole)
{
    if (whole == ROLE_COLOR)
        return role == ROLE_DIFFUSE || role == ROLE_EMISSION || role == ROLE_VARIANCE ||
               lcl_is_moment(role);
    return whole == ROLE_ALBEDO && (role == ROLE_DIFFUSE_ALBEDO || role == ROLE_SPECULAR_ALBEDO);
}

bool lcl_frame_is_open_to(const lobecl_frame *frame, Role role)
{
    for (Role whole = 0; whole < ROLE_COUNT; whole++)
        if (depends_on(role, whole) && frame->passes[whole].assigned)
            return false;
    return !frame->passes[role].input && !frame->passes[role].assigned;
}

/* Another file's guides must be those of the colour's view layer, if it has that. */
static void follow_view_layer(Input *input, Span view_layer)
{
    for (int i = 0; view_layer.length && i < input->layers.count; i++) {
        const Span prefix = layer_prefix(&input->layers.items[i]);
        if (lcl_same_name(prefix, view_layer))
            lcl_recognise_view_layer(&input->layers, prefix, &input->found);
        if (lcl_same_spelling(prefix, view_layer))
            break;
    }
}

/* The same for the colour's eye, which may be NULL. */
static void follow_eye(Input *input, const char *name)
{
    const int eye = name ? lcl_eye_find(input->file, lcl_span(name)) : -1;
    if (eye >= 0 && eye != input->layers.eye) {
        input->layers.eye = eye;
        lcl_recognise(&input->layers, &input->found);
    }
}

/* A colour brings the guides of its own view layer or part, and eye. */
static void follow_color(lobecl_frame *frame, const FileLayer *color)
{
    Input *input = frame->inputs;
    if (lcl_layer_has_own_guides(&input->layers, &input->found, color->whole.layer)) {
        input->layers.eye = color->eye;
        take_view_layer(frame, lcl_span(color->plain_name));
        return;
    }
    const char *own = lcl_frame_view_layer(frame, layer_prefix(color));
    if (color->eye == frame->inputs->layers.eye && (!own || own == frame->info.view_layer))
        return;
    frame->inputs->layers.eye = color->eye;
    take_view_layer(frame, own ? lcl_span(own) : frame->inputs->found.view_layer);
}

lobecl_status lcl_frame_take(lobecl_frame *frame, Role role, const char *path, const char *layer,
                             Encoding encoding)
{
    Input *input;
    Formula formula;
    TRY(lcl_frame_input(frame, path, &input));
    if (input != frame->inputs) {
        follow_eye(input, frame->info.eye);
        follow_view_layer(input, frame->inputs->found.view_layer);
    }
    TRY(choose_formula(input, role, layer, &formula));
    if (formula.encoding == AS_IS)
        formula.encoding = encoding;
    if (role != ROLE_COLOR) {
        TRY(lcl_frame_check_fit(frame, input, &formula, role));
    } else if (input == frame->inputs) {
        follow_color(frame, &input->layers.items[formula.terms[0].layer.layer]);
    }
    set_pass(frame, role, input, &formula);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_assign(lobecl_frame *frame, const char *role, const char *path,
                                  const char *layer)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_assign: frame is NULL");
    Role target;
    TRY(lcl_role_find(role, &target));
    if (path || layer)
        TRY(lcl_frame_take(frame, target, path, layer, AS_IS));
    else
        drop_pass(frame, &frame->passes[target]);
    frame->passes[target].assigned = true;
    for (Role other = 0; other < ROLE_COUNT; other++)
        if (depends_on(other, target) && !frame->passes[other].assigned)
            drop_pass(frame, &frame->passes[other]);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_set_curve(lobecl_frame *frame, const char *role, const char *curve)
{
    if (!frame || !curve)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_curve: frame or curve is NULL");
    Role target;
    TRY(lcl_role_find(role, &target));
    Pass *pass = &frame->passes[target];
    if (!lcl_name_in(lcl_span(curve), "srgb|linear"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "unknown curve '%s': expected srgb or linear", curve);
    if (!pass->input)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "there is no %s to give a curve", role);
    lcl_image_free(&frame->resources, &pass->image);
    pass->heeds_tags = false;
    pass->formula.srgb = lcl_name_in(lcl_span(curve), "srgb");
    lcl_pass_describe(pass);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_set_encoding(lobecl_frame *frame, const char *role, const char *encoding)
{
    if (!frame || !encoding)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_set_encoding: frame or encoding is NULL");
    Role target;
    Encoding chosen;
    TRY(lcl_role_find(role, &target));
    TRY(lcl_encoding_find(target, encoding, &chosen));
    Pass *pass = &frame->passes[target];
    if (!pass->input)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "there is no %s to give an encoding", role);
    lcl_image_free(&frame->resources, &pass->image);
    pass->formula.encoding = chosen;
    lcl_pass_describe(pass);
    return LOBECL_OK;
}

lobecl_status lobecl_frame_check_color(const lobecl_frame *frame)
{
    if (!frame)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_check_color: frame is NULL");
    const Pass *color = &frame->passes[ROLE_COLOR];
    const Input *input = frame->inputs;
    const char *path = input->file->source.name;
    if (color->input && lcl_pass_space(color)->unknown_name[0])
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "%s: the colour space '%s' is unknown, so it is taken to be linear, with %s",
                color->info.path, lcl_pass_space(color)->unknown_name,
                lcl_pass_space(color)->has_primaries ? "the file's chromaticities"
                                                     : "sRGB's primaries");
    if (color->input && (color->assigned || input->found.color_origin == COLOR_NAMED))
        return LOBECL_OK;
    if (color->input && input->found.color_origin == COLOR_GUESSED) {
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "%s: no layer has a name that is known for the colour, so %s is taken", path,
                color->source);
        return LOBECL_OK;
    }
    char list[1024] = "";
    for (int i = 0; i < input->layers.count; i++) {
        const FileLayer *layer = &input->layers.items[i];
        lcl_text_append(list, sizeof list, "%s%s", i ? ", " : "",
                        layer->name[0] ? layer->name : layer->channels);
    }
    return FAIL(LOBECL_ERROR_MISSING_INPUT,
                "%s: there is no colour, only guides or mattes: %s. Name a layer to take it anyway",
                path, list);
}
