/* --figure: crops of every picture and the table of mean scores, for a paper. Both formats are
 * written from one description, which is JSON of this form:
 *
 *     panels   for each scene: name, aspect (height over width), overview (an image) and strips
 *     strips   lists of columns. Each strip ends with the reference's column, if there is one
 *     column   name, and crops: images that may have a score, as a cell has text and is_best
 *     image    file (its name in the crops' folder, without the extension), and png in Base64
 *     columns  the number of those in the longest strip
 *     table    rows, each with cells, and with is_heading if it begins a set of scenes
 */
#ifndef LOBECL_CLI_FIGURE_H
#define LOBECL_CLI_FIGURE_H

#include "trial.h"

/* The first comment of both files, by which a later run knows that it may replace them. */
#define FIGURE_MARK "Written by lobecl compare"
/* A scene's overview is as wide as this many crops. */
#define OVERVIEW_CROPS 2.2

/* Checks the flags. Without --figure, the other functions do nothing. */
bool figure_plan(Comparison *comparison);
/* Takes each picture of each frame, beginning with the input, and keeps those of one frame. */
bool figure_add(const Trial *trial, const char *name, const FloatImage *picture);
/* Needs the means of the results. */
bool figure_write(Comparison *comparison);
void figure_release(Figure *figure);

/* figure_crops.c. A square of pixels, from the top left. */
typedef struct Crop {
    int x, y, side;
} Crop;

enum { MAX_CROPS = 4 };

/* Gives the number of crops, which are those with the most detail. */
int crops_choose(const FloatImage *picture, double exposure, Crop crops[MAX_CROPS]);
/* Adds "png" to the image: the whole picture, with a box around each crop. */
bool crops_add_overview(const Trial *trial, const FloatImage *picture, const Crop *crops, int count,
                        cJSON *image);
/* Adds "png" of the crop of that index, and its "psnr" if it can be measured. */
bool crops_add_one(const Trial *trial, const FloatImage *picture, const Crop *crops, int index,
                   cJSON *image);

/* figure_table.c */
cJSON *figure_table(const cJSON *means);

/* figure_svg.c, figure_latex.c. `folder` is the name of the crops' folder. */
void figure_write_svg(const cJSON *description, FILE *stream);
void figure_write_latex(const cJSON *description, const char *folder, FILE *stream);

/* A column's name, in lines that break before each option. For g_strfreev. */
static inline char **figure_name_lines(const cJSON *column)
{
    return g_strsplit(cJSON_GetStringValue(cJSON_GetObjectItem(column, "name")), ":", 3);
}

#endif
