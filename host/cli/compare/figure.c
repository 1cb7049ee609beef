#include "figure.h"

#include "cleanup.h"
#include "folder_names.h"
#include "report.h"

#include <math.h>
#include <string.h>

enum { WIDEST_STRIP = 7 /* pictures beside the reference */ };

struct Figure {
    char *svg_path, *latex_path, *crops_path;
    Crop crops[MAX_CROPS];
    int crop_count;
    bool chooses_crops;
    cJSON *description, *panel; /* the second is the latest scene's, within the first */
};

void figure_release(Figure *figure)
{
    if (!figure)
        return;
    g_free(figure->svg_path);
    g_free(figure->latex_path);
    g_free(figure->crops_path);
    cJSON_Delete(figure->description);
    g_free(figure);
}

static bool read_crop(const Comparison *comparison, const char *text, Crop *crop)
{
    if (!g_regex_match_simple("^[0-9]{1,5},[0-9]{1,5},[1-9][0-9]{0,4}$", text, 0, 0) ||
        sscanf(text, "%d,%d,%d", &crop->x, &crop->y, &crop->side) != 3)
        return REFUSE("crop: expected X,Y,SIDE, counted from 0 at the top left, not '%s'", text);
    for (guint i = 0; i < comparison->scenes->len; i++) {
        const Scene *scene = SCENE_AT(comparison, i);
        if (crop->x + crop->side > scene->window.width ||
            crop->y + crop->side > scene->window.height)
            return REFUSE("crop: %s reaches outside %s, which is %dx%d", text, scene->name,
                          scene->window.width, scene->window.height);
    }
    return true;
}

/* The user names one file and gets two, so the other must not be their paper. */
static bool may_replace(const char *path)
{
    char *text = NULL;
    const bool may = !g_file_get_contents(path, &text, NULL, NULL) || !*text ||
                     g_strstr_len(text, 100, FIGURE_MARK);
    g_free(text);
    return may || REFUSE("%s is not a figure of lobecl's, and would be lost: choose another name "
                         "for --figure",
                         path);
}

static bool name_files(Figure *figure, const char *path)
{
    if (!lcl_path_ends_in(path, ".svg") && !lcl_path_ends_in(path, ".tex"))
        return REFUSE("figure: expected a name that ends in .svg or .tex, not '%s'", path);
    char *stem = g_strndup(path, strlen(path) - strlen(".svg"));
    figure->svg_path = g_strconcat(stem, ".svg", NULL);
    figure->latex_path = g_strconcat(stem, ".tex", NULL);
    /* LaTeX reads this name as part of a command. */
    g_strcanon(stem + (lcl_path_name(stem) - stem), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_",
               '-');
    figure->crops_path = g_strconcat(stem, "-crops", NULL);
    g_free(stem);
    return may_replace(figure->svg_path) && may_replace(figure->latex_path);
}

bool figure_plan(Comparison *comparison)
{
    const char *path = argument(comparison->arguments, "figure"), *text;
    if (!path)
        return !argument(comparison->arguments, "crop") || REFUSE("--crop is for --figure");
    Figure *figure = comparison->figure = g_new0(Figure, 1);
    figure->description = cJSON_CreateObject();
    cJSON_AddArrayToObject(figure->description, "panels");
    while ((text = argument_at(comparison->arguments, "crop", figure->crop_count))) {
        if (figure->crop_count == MAX_CROPS)
            return REFUSE("crop: at most %d can be given", MAX_CROPS);
        if (!read_crop(comparison, text, &figure->crops[figure->crop_count++]))
            return false;
    }
    figure->chooses_crops = !figure->crop_count;
    return name_files(figure, path) && cleanup_make_folders(figure->svg_path) &&
           /* An unwritable place is found before the work. */
           output_file_check(figure->svg_path);
}

/* The frame nearest to the middle that has a reference, if any has. */
static guint shown_index(const Scene *scene)
{
    const guint count = scene->numbers->len;
    for (guint step = 0; scene->reference && step <= count; step++) {
        const guint index = step % 2 ? count / 2 - (step + 1) / 2 : count / 2 + step / 2;
        if (index < count && !frame_is_missing(scene->reference, FRAME_AT(scene->numbers, index)))
            return index;
    }
    return count / 2;
}

static int panel_count(const Figure *figure)
{
    return cJSON_GetArraySize(cJSON_GetObjectItem(figure->description, "panels"));
}

static bool add_panel(const Trial *trial, const FloatImage *input)
{
    Figure *figure = trial->comparison->figure;
    const Scene *scene = trial->scene;
    const FloatImage *clearest = trial->reference.data ? &trial->reference : input;
    if (figure->chooses_crops)
        figure->crop_count = crops_choose(clearest, scene->exposure, figure->crops);
    figure->panel = add_object(cJSON_GetObjectItem(figure->description, "panels"));
    char *name = trial->render.number == STILL
                     ? g_strdup(scene->name)
                     : g_strdup_printf("%s, frame %d", scene->name, trial->render.number);
    json_add_text(figure->panel, "name", name);
    g_free(name);
    cJSON_AddNumberToObject(figure->panel, "aspect",
                            (double)scene->window.height / scene->window.width);
    cJSON_AddArrayToObject(figure->panel, "columns");
    cJSON *overview = cJSON_AddObjectToObject(figure->panel, "overview");
    char file[32];
    g_snprintf(file, sizeof file, "scene%d", panel_count(figure));
    json_add_text(overview, "file", file);
    return crops_add_overview(trial, clearest, figure->crops, figure->crop_count, overview);
}

bool figure_add(const Trial *trial, const char *name, const FloatImage *picture)
{
    const Figure *figure = trial->comparison->figure;
    if (!figure || trial->index != shown_index(trial->scene))
        return true;
    if (strcmp(name, "input") == 0 && !add_panel(trial, picture))
        return false;
    cJSON *columns = cJSON_GetObjectItem(figure->panel, "columns"), *column = add_object(columns);
    json_add_text(column, "name", name);
    cJSON *images = cJSON_AddArrayToObject(column, "crops");
    for (int i = 0; i < figure->crop_count; i++) {
        cJSON *image = add_object(images);
        char file[64];
        g_snprintf(file, sizeof file, "scene%d-picture%d-crop%d", panel_count(figure),
                   cJSON_GetArraySize(columns), i + 1);
        json_add_text(image, "file", file);
        if (!crops_add_one(trial, picture, figure->crops, i, image))
            return false;
    }
    return true;
}

static cJSON *crop_of(const cJSON *column, int index)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItem(column, "crops"), index);
}

static void add_scores(const cJSON *columns, int index)
{
    double best = -INFINITY;
    const cJSON *column;
    cJSON_ArrayForEach (column, columns)
        best = fmax(best, report_number(crop_of(column, index), "psnr"));
    cJSON_ArrayForEach (column, columns) {
        cJSON *crop = crop_of(column, index);
        const double psnr = report_number(crop, "psnr");
        char text[32];
        g_snprintf(text, sizeof text, "%.2f dB", psnr);
        json_add_text(crop, "text", isfinite(psnr) ? text : "");
        cJSON_AddBoolToObject(crop, "is_best", rint(100 * psnr) == rint(100 * best));
    }
}

/* Shares the panel's columns evenly among strips, and gives the length of the longest. */
static int add_strips(cJSON *panel)
{
    cJSON *columns = cJSON_GetObjectItem(panel, "columns"), *strip = NULL,
          *strips = cJSON_AddArrayToObject(panel, "strips");
    for (int i = 0; crop_of(columns->child, i); i++)
        add_scores(columns, i);
    const cJSON *last = cJSON_GetArrayItem(columns, cJSON_GetArraySize(columns) - 1);
    const bool has_reference = strcmp(lcl_json_text(last, "name"), "reference") == 0;
    const int count = cJSON_GetArraySize(columns) - has_reference;
    const int length = (int)ceil(count / ceil((double)count / WIDEST_STRIP));
    for (int i = 0; i < count; i++) {
        if (i % length == 0)
            cJSON_AddItemToArray(strips, strip = cJSON_CreateArray());
        cJSON_AddItemToArray(strip, cJSON_Duplicate(cJSON_GetArrayItem(columns, i), true));
        if (has_reference && ((i + 1) % length == 0 || i + 1 == count))
            cJSON_AddItemToArray(strip, cJSON_Duplicate(last, true));
    }
    return length + has_reference;
}

/* A figure may have hundreds of images, which is too many to keep open until all are complete. */
static bool write_images(const Figure *figure, const cJSON *item)
{
    bool done = true;
    for (const cJSON *child = item->child; done && child; child = child->next)
        done = write_images(figure, child);
    if (!done || !lcl_json_text(item, "png"))
        return done;
    gsize size;
    guchar *bytes = g_base64_decode(lcl_json_text(item, "png"), &size);
    char *path = g_strdup_printf("%s/%s.png", figure->crops_path, lcl_json_text(item, "file"));
    GError *error = NULL;
    done = cleanup_make_folders(path) &&
           (g_file_set_contents_full(path, (const char *)bytes, (gssize)size,
                                     G_FILE_SET_CONTENTS_NONE, 0666, &error) ||
            REFUSE("%s", error->message));
    g_clear_error(&error);
    g_free(path);
    g_free(bytes);
    return done;
}

/* Neither XML nor LaTeX can show them. */
static void blank_control_characters(cJSON *item)
{
    for (char *at = cJSON_GetStringValue(item); at && *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    for (cJSON *child = item->child; child; child = child->next)
        blank_control_characters(child);
}

bool figure_write(Comparison *comparison)
{
    const Figure *figure = comparison->figure;
    if (!figure)
        return true;
    cJSON *description = figure->description, *panel;
    FILE *svg = output_file_open_at(comparison, figure->svg_path);
    FILE *latex = svg ? output_file_open_at(comparison, figure->latex_path) : NULL;
    if (!latex || !write_images(figure, description))
        return false;
    int columns = 0;
    cJSON_ArrayForEach (panel, cJSON_GetObjectItem(description, "panels")) {
        const int length = add_strips(panel);
        columns = MAX(columns, length);
    }
    cJSON_AddNumberToObject(description, "columns", columns);
    cJSON_AddItemToObject(description, "table", figure_table(results_list(comparison, "means")));
    folder_names_hide(comparison->hidden_folders, description);
    blank_control_characters(description);
    figure_write_svg(description, svg);
    figure_write_latex(description, lcl_path_name(figure->crops_path), latex);
    console_info("the figure is %s and %s", figure->svg_path, figure->latex_path);
    return true;
}
