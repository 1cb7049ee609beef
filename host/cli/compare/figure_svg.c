/* The figure as one SVG file that holds its images. */
#include "figure.h"

#include "report.h"

#include <math.h>

/* In the picture's units, which are pixels on a screen. */
enum { WIDTH = 1000, MARGIN = 8, GAP = 4, FONT = 14, LINE = 19, NUMBER_WIDTH = 90 };
/* Of an average letter, as a share of the font's size. The viewer's font is not known. */
#define LETTER_WIDTH 0.56

static double width_of(const char *text)
{
    return LETTER_WIDTH * FONT * (double)g_utf8_strlen(text, -1);
}

/* On the line that begins at `top`, and smaller if it would be wider than `room`. */
static void add_text(GString *svg, const char *text, double x, double top, double room,
                     const char *anchor, bool is_bold)
{
    char *element =
        g_markup_printf_escaped("<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\" text-anchor=\"%s\" "
                                "font-weight=\"%s\">%s</text>\n",
                                x, top + FONT, FONT * room / fmax(width_of(text), room), anchor,
                                is_bold ? "bold" : "normal", text);
    g_string_append(svg, *text ? element : "");
    g_free(element);
}

static void add_cell(GString *svg, const cJSON *cell, double x, double top, double room,
                     const char *anchor)
{
    add_text(svg, lcl_json_text(cell, "text"), x, top, room, anchor,
             cJSON_IsTrue(cJSON_GetObjectItem(cell, "is_best")));
}

static void add_image(GString *svg, const cJSON *image, double x, double y, double width,
                      double height)
{
    g_string_append_printf(svg,
                           "<image x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                           "xlink:href=\"data:image/png;base64,%s\"/>\n",
                           x, y, width, height, lcl_json_text(image, "png"));
}

static guint name_lines(const cJSON *strip)
{
    guint most = 1;
    const cJSON *column;
    cJSON_ArrayForEach (column, strip) {
        char **lines = figure_name_lines(column);
        most = MAX(most, g_strv_length(lines));
        g_strfreev(lines);
    }
    return most;
}

/* These functions begin at `top`, and give the place below what they have added. Strips end at the
 * right margin, so that the reference's crops are one above the other. */
static double add_strip(GString *svg, const cJSON *strip, double pitch, double top)
{
    const double side = pitch - GAP, first = top + LINE * name_lines(strip);
    double x = WIDTH - MARGIN + GAP - pitch * cJSON_GetArraySize(strip), y = first;
    const cJSON *column, *crop;
    cJSON_ArrayForEach (column, strip) {
        char **lines = figure_name_lines(column);
        for (guint i = 0, count = g_strv_length(lines); i < count; i++)
            add_text(svg, lines[i], x + side / 2, first - LINE * (count - i), side, "middle",
                     false);
        g_strfreev(lines);
        y = first;
        cJSON_ArrayForEach (crop, cJSON_GetObjectItem(column, "crops")) {
            add_image(svg, crop, x, y, side, side);
            add_cell(svg, crop, x + side / 2, y + side, side, "middle");
            y += side + LINE + GAP;
        }
        x += pitch;
    }
    return y + GAP;
}

static double add_panel(GString *svg, const cJSON *panel, double pitch, double top)
{
    const cJSON *strips = cJSON_GetObjectItem(panel, "strips"), *strip;
    const double width = OVERVIEW_CROPS * pitch - 2 * GAP,
                 height = width * fmin(report_number(panel, "aspect"), 1),
                 first = top + LINE * name_lines(strips->child);
    add_text(svg, lcl_json_text(panel, "name"), MARGIN + width / 2, first - LINE, width, "middle",
             false);
    add_image(svg, cJSON_GetObjectItem(panel, "overview"), MARGIN, first, width, height);
    cJSON_ArrayForEach (strip, strips)
        top = add_strip(svg, strip, pitch, top);
    return fmax(top, first + height + GAP) + GAP;
}

static double add_rule(GString *svg, double left, double top)
{
    g_string_append_printf(svg, "<path d=\"M%.1f %.1fH%.1f\" stroke=\"black\"/>\n", left, top + 2,
                           WIDTH - left);
    return top + 4;
}

static double add_table(GString *svg, const cJSON *table, double top)
{
    const int count = cJSON_GetArraySize(cJSON_GetObjectItem(table->child, "cells")) - 1;
    double names = 0;
    const cJSON *row;
    cJSON_ArrayForEach (row, table)
        names =
            fmax(names, width_of(lcl_json_text(cJSON_GetObjectItem(row, "cells")->child, "text")));
    names = fmin(names, WIDTH - 2 * MARGIN - count * NUMBER_WIDTH);
    const double left = (WIDTH - names - count * NUMBER_WIDTH) / 2;
    cJSON_ArrayForEach (row, table) {
        const bool is_heading = cJSON_IsTrue(cJSON_GetObjectItem(row, "is_heading"));
        const cJSON *cell = cJSON_GetObjectItem(row, "cells")->child;
        top = is_heading ? add_rule(svg, left, top) : top;
        add_cell(svg, cell, left, top, names, "start");
        for (int i = 1; (cell = cell->next); i++)
            add_cell(svg, cell, left + names + i * NUMBER_WIDTH, top, NUMBER_WIDTH - GAP, "end");
        top = is_heading ? add_rule(svg, left, top + LINE) : top + LINE;
    }
    return add_rule(svg, left, top);
}

void figure_write_svg(const cJSON *description, FILE *stream)
{
    const double pitch =
        (WIDTH - 2 * MARGIN + GAP) / (OVERVIEW_CROPS + report_number(description, "columns"));
    GString *svg = g_string_new("");
    double top = MARGIN;
    const cJSON *panel;
    cJSON_ArrayForEach (panel, cJSON_GetObjectItem(description, "panels"))
        top = add_panel(svg, panel, pitch, top);
    const double height = add_table(svg, cJSON_GetObjectItem(description, "table"), top) + MARGIN;
    fprintf(
        stream,
        "<!-- " FIGURE_MARK " -->\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
        "font-family=\"Helvetica, Arial, sans-serif\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
        WIDTH, height, WIDTH, height, svg->str);
    g_string_free(svg, true);
}
