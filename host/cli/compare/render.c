#include "render.h"

#include "report.h"
#include "setup.h"

#include <math.h>
#include <string.h>

/* In upsampling, the flags of some passes are for the small file, and the others for the large. */
typedef enum Roles { ALL_ROLES, LIGHT_ROLES, GUIDE_ROLES } Roles;

bool is_guide_role(const char *role)
{
    const char *guide;
    size_t i = 0;
    while ((guide = lobecl_guide_role_at(i)) && strcmp(guide, role) != 0)
        i++;
    return guide;
}

static bool is_among(const char *role, Roles roles)
{
    return roles == ALL_ROLES || is_guide_role(role) == (roles == GUIDE_ROLES);
}

/* Of a flag's list of ROLE=VALUE, the items for these roles. */
static bool set_list(lobecl_job *job, const char *key, const char *list, Roles roles)
{
    char **items = g_strsplit(list, ",", -1);
    GString *kept = g_string_new("");
    for (char **item = items; *item; item++) {
        char *role = g_strndup(*item, strcspn(*item, "="));
        if (is_among(role, roles))
            g_string_append_printf(kept, "%s%s", kept->len ? "," : "", *item);
        g_free(role);
    }
    const bool done = !kept->len || succeeded(lobecl_job_set(job, key, kept->str));
    g_string_free(kept, true);
    g_strfreev(items);
    return done;
}

/* Gives the job the flags that say how this frame is read. */
static bool set_flags(const Comparison *comparison, int number, Roles roles, lobecl_job *job)
{
    const lobecl_job_option_info *option;
    bool done = !comparison->is_temporal || succeeded(lobecl_job_set(job, "temporal", "on"));
    for (size_t i = 0; done && (option = lobecl_job_option_at(i)); i++) {
        const char *key = option->key, *value = argument(comparison->arguments, key);
        char path[PATH_BYTES];
        if (!value)
            continue;
        if (g_strcmp0(option->value_name, "PASS") == 0 ? is_among(key, roles)
                                                       : strcmp(key, "fov") == 0)
            done = succeeded(lobecl_job_set(job, key, value));
        else if (strcmp(key, "camera") == 0)
            done = succeeded(lobecl_job_set(job, key, frame_file(value, number, path)));
        else if (g_str_has_prefix(key, "input-"))
            done = set_list(job, key, value, roles);
    }
    return done;
}

static bool open_frame(const Comparison *comparison, const char *pattern, Roles roles,
                       Render *render, lobecl_frame **frame)
{
    char path[PATH_BYTES];
    lobecl_job *job = NULL;
    const bool done = succeeded(lobecl_job_create(render->log, NULL, &job)) &&
                      set_flags(comparison, render->number, roles, job) &&
                      succeeded(lobecl_job_open(job, frame_file(pattern, render->number, path),
                                                render->number, 0, render->log, NULL, frame)) &&
                      succeeded(lobecl_job_camera(job, *frame, &render->camera));
    lobecl_job_destroy(job);
    return done;
}

/* The scene's description comes after the flags and the position pass, but before the header. */
static bool take_described_camera(const Arguments *arguments, Render *render)
{
    const char *path = render->scene->description;
    if (!path || pass_source(render_large(render), "position") || argument(arguments, "camera") ||
        argument(arguments, "fov"))
        return true;
    cJSON *root = json_read(path, "a scene's description");
    const char *problem =
        cJSON_HasObjectItem(root, "camera") ? lcl_json_camera(root, &render->camera) : NULL;
    cJSON_Delete(root);
    return root && (!problem || REFUSE("%s: %s", path, problem));
}

/* The left, right, top or bottom edge of the pixels, as a share of the whole picture. */
static double edge_of(const lobecl_frame *frame, int edge)
{
    const lobecl_window data = lobecl_frame_describe(frame)->windows.data,
                        whole = lobecl_frame_describe(frame)->windows.display;
    return edge < 2 ? ((double)data.x + edge * data.width - whole.x) / whole.width
                    : ((double)data.y + (edge - 2) * data.height - whole.y) / whole.height;
}

/* `upsample` would pad such crops with black, which would flatter every score. */
static bool check_crops(const Render *render)
{
    const lobecl_window small = lobecl_frame_describe(render->noisy)->windows.display;
    for (int edge = 0; edge < 4; edge++) {
        const double gap = fabs(edge_of(render->noisy, edge) - edge_of(render->guide, edge));
        if (gap * (edge < 2 ? small.width : small.height) >= 0.2)
            return REFUSE("%s and %s are crops that do not line up", render->scene->input,
                          render->scene->guide);
    }
    return true;
}

bool render_open(const Comparison *comparison, const Scene *scene, int number, lobecl_log_fn log,
                 Render *render)
{
    *render = (Render){.scene = scene, .number = number, .log = log};
    if (!open_frame(comparison, scene->input, scene->guide ? LIGHT_ROLES : ALL_ROLES, render,
                    &render->noisy))
        return false;
    if (scene->guide &&
        !(open_frame(comparison, scene->guide, GUIDE_ROLES, render, &render->guide) &&
          check_crops(render)))
        return false;
    return take_described_camera(comparison->arguments, render);
}

void render_close(Render *render)
{
    g_clear_pointer(&render->noisy, lobecl_frame_close);
    g_clear_pointer(&render->guide, lobecl_frame_close);
}

bool render_open_picture(const Render *render, const char *pattern, lobecl_frame **frame)
{
    char path[PATH_BYTES], large[PATH_BYTES];
    frame_file(pattern, render->number, path);
    frame_file(render->guide ? render->scene->guide : render->scene->input, render->number, large);
    return image_open(path, render->log, frame) &&
           image_fit(path, *frame, large, render_large(render));
}
