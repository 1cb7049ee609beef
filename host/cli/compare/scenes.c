/* Finding the renders to compare, and the files that go with them. */
#include "comparison.h"

#include "base/paths.h"
#include "report.h"

#include <string.h>

#define USUAL_INPUTS "spp*"

static const char *const EXTENSIONS[] = {".exr", ".tif", ".tiff", ".pfm", ".png", ".hdr"};

void scene_release(void *item)
{
    Scene *scene = item;
    char *const texts[] = {scene->name, scene->input,     scene->folder,     scene->folder_name,
                           scene->stem, scene->reference, scene->description};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(scene->others);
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
                         .others = g_ptr_array_new_with_free_func(g_free)};
    g_free(parent);
    g_free(whole);
    if (strrchr(scene.stem, '.'))
        *strrchr(scene.stem, '.') = '\0';
    g_array_append_val(comparison->scenes, scene);
    return SCENE_AT(comparison, comparison->scenes->len - 1);
}

static void add_scenes_of(Comparison *comparison, const char *folder, const char *pattern)
{
    GPtrArray *names = names_in(folder);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!is_picture(name) || !g_pattern_match_simple(pattern, name) ||
            g_str_has_prefix(name, "reference."))
            continue;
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

/* With the scene's names in place of their marks. A scene's own folder is searched first. */
static char *file_for(const Scene *scene, const char *pattern)
{
    GString *path = g_string_new(pattern);
    g_string_replace(path, "{scene}", scene->folder_name, 0);
    g_string_replace(path, "{input}", scene->stem, 0);
    char *within = scene->folder ? g_build_filename(scene->folder, path->str, NULL) : NULL;
    if (within && g_file_test(lcl_layer_path(within).file, G_FILE_TEST_IS_REGULAR))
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

static bool check_sizes(const Comparison *comparison, const Scene *scene)
{
    lobecl_frame *input = NULL;
    bool done = succeeded(lobecl_job_open(arguments_job(comparison->arguments), scene->input, -1, 0,
                                          NULL, NULL, &input)) &&
                succeeded(lobecl_frame_check_color(input));
    const lobecl_frame_info *size = done ? lobecl_frame_describe(input) : NULL;
    for (const Point *point = comparison->points;
         done && point < comparison->points + comparison->point_count; point++)
        done = (point->x < (int)size->width && point->y < (int)size->height) ||
               REFUSE("pixel: %d,%d lies outside %s, which is %ux%u", point->x, point->y,
                      scene->name, size->width, size->height);
    for (guint i = 0; done && i < scene->others->len + (scene->reference != NULL); i++) {
        const char *file = i < scene->others->len ? scene->others->pdata[i] : scene->reference;
        lobecl_frame *frame = NULL;
        done = image_open(file, NULL, &frame) && image_fit(file, frame, scene->input, input);
        lobecl_frame_close(frame);
    }
    lobecl_frame_close(input);
    return done;
}

static bool complete(Comparison *comparison, Scene *scene)
{
    const Arguments *arguments = comparison->arguments;
    const char *reference = argument(arguments, "reference"), *other;
    if (reference) {
        g_free(scene->reference);
        scene->reference = file_for(scene, reference);
        const Scene *first = SCENE_AT(comparison, 0);
        if (first->folder && scene->folder && strcmp(first->folder, scene->folder) != 0 &&
            strcmp(first->reference, scene->reference) == 0)
            return REFUSE("--reference names one picture for both %s and %s: put {scene} into its "
                          "name, or leave it out",
                          first->name, scene->name);
    }
    for (int i = 0; (other = argument_at(arguments, "also", i)); i++) {
        g_ptr_array_add(scene->others, file_for(scene, strchr(other, '=') + 1));
        const Scene *first = SCENE_AT(comparison, 0), *previous = scene > first ? scene - 1 : NULL;
        if (previous && strcmp(previous->others->pdata[i], scene->others->pdata[i]) == 0)
            return REFUSE("--also %s names one picture for both %s and %s: put {scene} or {input} "
                          "into its name",
                          other, previous->name, scene->name);
    }
    return (!scene->description || read_exposure(scene)) &&
           argument_number(arguments, "exposure", 1e-30, 1e30, &scene->exposure) &&
           check_sizes(comparison, scene);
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
