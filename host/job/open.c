#include "job/open.h"

#include "base/paths.h"
#include "io/passes/load.h"
#include "job/hints.h"
#include "job/options.h"

#include <string.h>

/* The options come first; then the position pass, which cannot disagree with the picture. */
lobecl_status lcl_job_camera(const lobecl_job *job, const lobecl_frame *frame, long long number,
                             lobecl_camera *camera)
{
    char filled[PATH_BYTES];
    const char *path = lcl_path_of_frame(lcl_option(job, "camera"), number, filled);
    *camera = (lobecl_camera){0};
    if (path) {
        char unread[JSON_PROBLEM_BYTES];
        cJSON *root = lcl_json_read(path, "a camera file", unread);
        const char *problem = root ? lcl_json_camera(root, camera) : unread;
        cJSON_Delete(root);
        if (problem)
            return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, problem);
    }
    if (lcl_option(job, "fov")) {
        camera->struct_size = sizeof *camera;
        camera->fov_x = lcl_option_number(job, "fov", 0);
        camera->fov_y = 0;
    }
    if (!camera->struct_size && frame && !frame->passes[ROLE_POSITION].input)
        *camera = frame->camera;
    return LOBECL_OK;
}

lobecl_status lobecl_job_camera(const lobecl_job *job, const lobecl_frame *frame,
                                lobecl_camera *out)
{
    return out ? lcl_job_camera(job, frame, -1, out)
               : FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_camera: out is NULL");
}

lobecl_status lcl_camera_error(const lobecl_job *job, lobecl_status status)
{
    const char *path = lcl_option(job, "camera");
    return lcl_error_about(path ? path : "the view", status);
}

static bool wants(const OpenOptions *options, const char *role)
{
    return (options->keeps_motion || strcmp(role, "motion") != 0) &&
           (!options->takes || options->takes(role));
}

static lobecl_status assign_passes(const lobecl_job *job, const OpenOptions *options,
                                   lobecl_frame *frame)
{
    if (!options->keeps_motion)
        TRY(lobecl_frame_assign(frame, "motion", NULL, NULL));
    const char *role;
    for (size_t i = 0; (role = lcl_pass_option_at(i)); i++) {
        char filled[PATH_BYTES];
        const char *text = lcl_path_of_frame(lcl_option(job, role), options->number, filled);
        if (!text || !wants(options, role))
            continue;
        if (!text[0])
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected FILE, FILE:LAYER, :LAYER or none",
                        role);
        const LayerPath path = lcl_layer_path(strcmp(text, "none") == 0 ? "" : text);
        TRY(lobecl_frame_assign(frame, role, path.file[0] ? path.file : NULL, path.layer));
    }
    return LOBECL_OK;
}

static lobecl_status find_passes(lobecl_job *job, const char *main_file, lobecl_frame *frame)
{
    GPtrArray *paths = lcl_paths_beside(&job->listing, main_file, &frame->log);
    const lobecl_status status =
        lobecl_frame_find_passes(frame, (const char *const *)paths->pdata, paths->len);
    g_ptr_array_unref(paths);
    return status;
}

/* An option that takes a list of ROLE=VALUE. */
typedef struct RoleOption {
    const char *key, *form;
    lobecl_status (*set)(lobecl_frame *frame, const char *role, const char *value);
} RoleOption;

static const RoleOption CURVES = {"input-curve", "ROLE=srgb or ROLE=linear",
                                  lobecl_frame_set_curve};
static const RoleOption ENCODINGS = {"input-encoding", "ROLE=KIND, such as depth=ray",
                                     lobecl_frame_set_encoding};

static lobecl_status set_roles(const lobecl_job *job, const RoleOption *option,
                               const OpenOptions *options, lobecl_frame *frame)
{
    const char *list = lcl_option(job, option->key);
    for (Span rest = list ? lcl_span(list) : (Span){0}, item; lcl_span_next(&rest, ',', &item);) {
        char role[64];
        snprintf(role, sizeof role, "%.*s", (int)item.length, item.start);
        char *equals = strchr(role, '=');
        if (!equals)
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected %s, not '%s'", option->key,
                        option->form, role);
        *equals = '\0';
        const lobecl_status status =
            wants(options, role) ? option->set(frame, role, equals + 1) : LOBECL_OK;
        /* A later view layer or eye may lack a pass that the first has. */
        if (status != LOBECL_ERROR_MISSING_INPUT || !options->setup.origin)
            TRY(lcl_error_about(option->key, status));
    }
    return LOBECL_OK;
}

/* Ray lengths become planar depth by the angle of view. */
static lobecl_status give_camera(const lobecl_job *job, long long number, lobecl_frame *frame)
{
    if (frame->passes[ROLE_DEPTH].formula.encoding != RAY_LENGTH)
        return LOBECL_OK;
    lobecl_camera camera;
    TRY(lcl_job_camera(job, NULL, number, &camera));
    return camera.struct_size ? lcl_camera_error(job, lobecl_frame_set_camera(frame, &camera))
                              : LOBECL_OK;
}

/* Another eye's guide would put its edges in the wrong places. */
static lobecl_status drop_other_eyes(lobecl_frame *frame)
{
    const char *eye = frame->info.eye;
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++) {
        const Pass *pass = &frame->passes[role];
        if (!pass->input || g_strcmp0(pass->info.eye, eye) == 0)
            continue;
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "the %s eye goes without %s, since %s is not of that eye", eye, pass->info.role,
                pass->source);
        TRY(lobecl_frame_assign(frame, lcl_role_name(role), NULL, NULL));
    }
    return LOBECL_OK;
}

/* The name after the file's may be that of an eye or of a layer. */
static lobecl_status take_named_color(const char *name, lobecl_frame *frame)
{
    const char *eye;
    for (size_t i = 0; (eye = lobecl_frame_eye_at(frame, i)); i++)
        if (strcmp(eye, name) == 0)
            return lobecl_frame_set_eye(frame, eye);
    return lobecl_frame_assign(frame, "color", NULL, name);
}

static lobecl_status choose_color(const LayerPath *path, const OpenOptions *options,
                                  lobecl_frame *frame)
{
    if (!options->view_layer && !options->eye && !path->layer && !options->opens_every_view_layer)
        lcl_hint_view_layer(frame);
    if (!options->opens_every_eye && !path->layer && frame->eye_count > 1)
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "%s: only the %s eye is used; FILE:%s takes that eye instead", path->file,
                frame->info.eye, lobecl_frame_eye_at(frame, 1));
    if (options->view_layer)
        TRY(lobecl_frame_set_view_layer(frame, options->view_layer));
    if (options->eye)
        TRY(lobecl_frame_set_eye(frame, options->eye));
    if (path->layer)
        return take_named_color(path->layer, frame);
    return options->color ? lobecl_frame_assign(frame, "color", NULL, options->color) : LOBECL_OK;
}

lobecl_status lcl_job_open(lobecl_job *job, const char *input, const OpenOptions *options,
                           lobecl_frame **frame)
{
    const LayerPath path = lcl_layer_path(input);
    if (!path.file[0])
        return FAIL(LOBECL_ERROR_ARGUMENT, "expected FILE or FILE:LAYER, not '%s'", input);
    TRY(lcl_frame_open(path.file, NULL, 0, &options->setup, frame));
    TRY(choose_color(&path, options, *frame));
    TRY(assign_passes(job, options, *frame));
    if (options->finds_passes)
        TRY(find_passes(job, path.file, *frame));
    if (options->eye && g_strcmp0(options->eye, (*frame)->info.eye) == 0)
        TRY(drop_other_eyes(*frame));
    TRY(set_roles(job, &CURVES, options, *frame));
    TRY(set_roles(job, &ENCODINGS, options, *frame));
    return give_camera(job, options->number, *frame);
}

lobecl_status lobecl_job_open(lobecl_job *job, const char *input, int64_t number, uint32_t flags,
                              lobecl_log_fn log, void *user, lobecl_frame **out)
{
    if (out)
        *out = NULL;
    const bool inspects = flags & LOBECL_OPEN_INSPECT;
    if (!input || !out || flags > LOBECL_OPEN_INSPECT || (inspects && !job))
        return FAIL(
            LOBECL_ERROR_ARGUMENT,
            "lobecl_job_open: input, out or a job to inspect is NULL, or a flag is unknown");
    const OpenOptions options = {.setup.log = {log, user},
                                 .number = number,
                                 .view_layer = lcl_option(job, "view-layer"),
                                 .opens_every_eye = inspects,
                                 .keeps_motion = inspects || lcl_option(job, "temporal"),
                                 .finds_passes = inspects};
    lobecl_status status = lcl_job_open(job, input, &options, out);
    if (status == LOBECL_OK && inspects)
        status = lcl_frames_load(out, 1);
    if (status != LOBECL_OK)
        g_clear_pointer(out, lobecl_frame_close);
    else if (inspects)
        lcl_hint_encodings(job, *out);
    return status;
}
