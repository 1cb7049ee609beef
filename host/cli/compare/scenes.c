/* Finding the renders to compare, and the files that go with them. */
#include "render.h"

#include "report.h"

#include <string.h>

#define USUAL_INPUTS "spp*"

static const char *const EXTENSIONS[] = {".exr", ".tif", ".tiff", ".pfm", ".png", ".hdr"};

void scene_release(void *item)
{
    Scene *scene = item;
    char *const texts[] = {scene->name, scene->input, scene->folder,    scene->folder_name,
                           scene->stem, scene->guide, scene->reference, scene->description};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(scene->others);
    g_array_unref(scene->numbers);
}

static bool is_picture(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (lcl_path_ends_in(name, EXTENSIONS[i]))
            return true;
    return false;
}

/* Numbers count by their values. */
static int by_name(const void *a, const void *b)
{
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    const size_t stem = strcspn(left, "0123456789");
    if (strncmp(left, right, stem) == 0) {
        const guint64 first = g_ascii_strtoull(left + stem, NULL, 10),
                      second = g_ascii_strtoull(right + stem, NULL, 10);
        if (first != second && g_ascii_isdigit(left[stem]) && g_ascii_isdigit(right[stem]))
            return first < second ? -1 : 1;
    }
    return strcmp(left, right);
}

/* Without hidden ones, such as those that macOS leaves. */
static GPtrArray *names_in(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    GDir *listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    if (listing)
        g_dir_close(listing);
    g_ptr_array_sort(names, by_name);
    return names;
}

static char *file_in(const char *folder, const char *stem, const char *extension)
{
    char *path = g_strconcat(folder, G_DIR_SEPARATOR_S, stem, extension, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    g_free(path);
    return NULL;
}

/* Takes the input's memory. */
static Scene *add_scene(Comparison *comparison, char *input)
{
    const LayerPath place = lcl_layer_path(input);
    char *whole = g_canonicalize_filename(place.file, NULL), *parent = g_path_get_dirname(whole);
    const Scene scene = {.input = input,
                         .folder_name = g_path_get_basename(parent),
                         .stem = g_path_get_basename(place.file),
                         .set = "",
                         .exposure = 1,
                         .numbers = g_array_new(false, false, sizeof(int)),
                         .others = g_ptr_array_new_with_free_func(g_free)};
    g_free(parent);
    g_free(whole);
    if (strrchr(scene.stem, '.'))
        *strrchr(scene.stem, '.') = '\0';
    g_array_append_val(comparison->scenes, scene);
    return SCENE_AT(comparison, comparison->scenes->len - 1);
}

/* The pictures that match the pattern, or the pattern itself if it names a sequence there. */
static GPtrArray *inputs_in(const char *folder, const char *pattern)
{
    GPtrArray *names = names_in(folder);
    for (guint i = names->len; i-- > 0;) {
        const char *name = names->pdata[i];
        if (!is_picture(name) || !g_pattern_match_simple(pattern, name) ||
            g_str_has_prefix(name, "reference."))
            g_ptr_array_remove_index(names, i);
    }
    char *path = g_build_filename(folder, pattern, NULL);
    GArray *numbers = g_array_new(false, false, sizeof(int));
    if (is_sequence(path))
        g_free(lcl_frames_find(path, NULL, numbers, NULL));
    if (numbers->len)
        g_ptr_array_add(names, g_strdup(pattern));
    g_array_unref(numbers);
    g_free(path);
    return names;
}

static void add_scenes_of(Comparison *comparison, const char *folder, const char *pattern)
{
    GPtrArray *names = inputs_in(folder, pattern);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        Scene *scene = add_scene(comparison, g_build_filename(folder, name, NULL));
        scene->folder = g_strdup(folder);
        scene->name = g_strconcat(scene->folder_name, "/", scene->stem, NULL);
        scene->set = scene->stem;
        scene->description = file_in(folder, "scene", ".json");
        for (size_t k = 0; k < COUNT_OF(EXTENSIONS) && !scene->reference; k++)
            scene->reference = file_in(folder, "reference", EXTENSIONS[k]);
    }
    g_ptr_array_unref(names);
}

/* One scene's folder, or a folder of those. */
static bool add_folder(Comparison *comparison, const char *folder)
{
    const char *given = argument(comparison->arguments, "inputs");
    const char *pattern = given ? given : USUAL_INPUTS;
    const guint before = comparison->scenes->len;
    add_scenes_of(comparison, folder, pattern);
    if (comparison->scenes->len > before)
        return true;
    GPtrArray *names = names_in(folder);
    for (guint i = 0; i < names->len; i++) {
        char *inner = g_build_filename(folder, names->pdata[i], NULL);
        add_scenes_of(comparison, inner, pattern);
        g_free(inner);
    }
    g_ptr_array_unref(names);
    return comparison->scenes->len > before ||
           REFUSE("neither %s nor a folder in it holds a picture named %s (see --inputs)", folder,
                  pattern);
}

static bool has_any_frame(const Scene *scene, const char *pattern)
{
    char path[PATH_BYTES];
    for (guint i = 0; i < scene->numbers->len; i++) {
        frame_file(pattern, FRAME_AT(scene->numbers, i), path);
        if (g_file_test(lcl_layer_path(path).file, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

/* With the scene's names in place of their marks. A scene's own folder is searched first. */
static char *file_for(const Scene *scene, const char *pattern)
{
    GString *path = g_string_new(pattern);
    g_string_replace(path, "{scene}", scene->folder_name, 0);
    g_string_replace(path, "{input}", scene->stem, 0);
    char *within = scene->folder ? g_build_filename(scene->folder, path->str, NULL) : NULL;
    if (within && has_any_frame(scene, within))
        g_string_assign(path, within);
    g_free(within);
    return g_string_free(path, false);
}

static bool read_exposure(Scene *scene)
{
    cJSON *root = json_read(scene->description, "a scene's description");
    const cJSON *exposure = cJSON_GetObjectItem(root, "exposure");
    if (exposure)
        scene->exposure = cJSON_GetNumberValue(exposure);
    cJSON_Delete(root);
    return root && ((scene->exposure >= 1e-30 && scene->exposure <= 1e30) ||
                    REFUSE("%s: exposure must be a positive number", scene->description));
}

static bool check_picture(const Render *render, const char *pattern)
{
    lobecl_frame *frame = NULL;
    const bool done = render_open_picture(render, pattern, &frame);
    lobecl_frame_close(frame);
    return done;
}

static bool check_frame(const Comparison *comparison, Scene *scene, guint index)
{
    const int number = FRAME_AT(scene->numbers, index);
    Render render;
    bool done = render_open(comparison, scene, number, NULL, &render) &&
                succeeded(lobecl_frame_check_color(render.noisy));
    if (done) {
        const lobecl_window *window = &lobecl_frame_describe(render_large(&render))->windows.data;
        if (!index)
            scene->window = *window;
        done = memcmp(window, &scene->window, sizeof *window) == 0 ||
               REFUSE("frame %d of %s differs from the first in its size or its crop", number,
                      scene->name);
    }
    for (guint i = 0; done && i < scene->others->len; i++)
        done = check_picture(&render, scene->others->pdata[i]);
    if (done && scene->reference && !frame_is_missing(scene->reference, number))
        done = check_picture(&render, scene->reference);
    render_close(&render);
    return done;
}

static bool check_files(const Comparison *comparison, Scene *scene)
{
    bool done = !scene->reference || frames_check_references(scene->reference, scene->numbers);
    for (guint i = 0; done && i < scene->numbers->len; i++)
        done = check_frame(comparison, scene, i);
    const lobecl_window size = scene->window;
    for (const Point *point = comparison->points;
         done && point < comparison->points + comparison->point_count; point++)
        done = (point->x < size.width && point->y < size.height) ||
               REFUSE("pixel: %d,%d lies outside %s, which is %dx%d", point->x, point->y,
                      scene->name, size.width, size.height);
    return done;
}

/* Puts the file of --guide or --reference in place of `*own`. `*firsts` is the first scene's. */
static bool take_file(const Comparison *comparison, const char *flag, const Scene *scene,
                      char **own, char *const *firsts)
{
    const char *pattern = argument(comparison->arguments, flag);
    const Scene *first = SCENE_AT(comparison, 0);
    if (!pattern)
        return true;
    g_free(*own);
    *own = file_for(scene, pattern);
    return !first->folder || !scene->folder || strcmp(first->folder, scene->folder) == 0 ||
           strcmp(*firsts, *own) != 0 ||
           REFUSE("--%s names one picture for both %s and %s: put {scene} into its name", flag,
                  first->name, scene->name);
}

static bool complete(Comparison *comparison, Scene *scene)
{
    const Arguments *arguments = comparison->arguments;
    const Scene *first = SCENE_AT(comparison, 0), *previous = scene > first ? scene - 1 : NULL;
    const char *other;
    if (!frames_find(scene->input, argument(arguments, "frames"), scene->numbers) ||
        !take_file(comparison, "guide", scene, &scene->guide, &first->guide) ||
        !take_file(comparison, "reference", scene, &scene->reference, &first->reference))
        return false;
    comparison->frame_count += scene->numbers->len;
    for (int i = 0; (other = argument_at(arguments, "also", i)); i++) {
        g_ptr_array_add(scene->others, file_for(scene, strchr(other, '=') + 1));
        if (previous && strcmp(previous->others->pdata[i], scene->others->pdata[i]) == 0)
            return REFUSE("--also %s names one picture for both %s and %s: put {scene} or {input} "
                          "into its name",
                          other, previous->name, scene->name);
    }
    return (!scene->description || read_exposure(scene)) &&
           argument_number(arguments, "exposure", 1e-30, 1e30, &scene->exposure) &&
           check_files(comparison, scene);
}

static bool name_others(Comparison *comparison)
{
    const char *other;
    for (int i = 0; (other = argument_at(comparison->arguments, "also", i)); i++) {
        const char *equals = strchr(other, '=');
        if (!equals || equals == other || !equals[1])
            return REFUSE("also: expected NAME=FILE, not '%s'", other);
        g_ptr_array_add(comparison->other_names, g_strndup(other, (size_t)(equals - other)));
    }
    return true;
}

/* Scenes of one name are called by their whole paths. */
static bool tell_names_apart(Comparison *comparison)
{
    GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool are_distinct = true;
    for (guint i = 0; i < comparison->scenes->len; i++)
        are_distinct &= g_hash_table_add(seen, SCENE_AT(comparison, i)->name);
    g_hash_table_remove_all(seen);
    bool done = true;
    for (guint i = 0; done && !are_distinct && i < comparison->scenes->len; i++) {
        Scene *scene = SCENE_AT(comparison, i);
        g_free(scene->name);
        scene->name = g_strdup(scene->input);
        done = g_hash_table_add(seen, scene->name) || REFUSE("%s is given twice", scene->input);
    }
    g_hash_table_unref(seen);
    return done;
}

bool scenes_find(Comparison *comparison)
{
    const char *input;
    for (int i = 0; (input = operand(comparison->arguments, i)); i++) {
        if (!g_file_test(input, G_FILE_TEST_IS_DIR))
            add_scene(comparison, g_strdup(input))->name = g_strdup(lcl_path_name(input));
        else if (!add_folder(comparison, input))
            return false;
    }
    if (!name_others(comparison) || !tell_names_apart(comparison))
        return false;
    for (guint i = 0; i < comparison->scenes->len; i++)
        if (!complete(comparison, SCENE_AT(comparison, i)))
            return false;
    return true;
}
