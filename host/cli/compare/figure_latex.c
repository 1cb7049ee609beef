/* The figure as LaTeX to \input, which needs only the package graphicx. */
#include "figure.h"

#include "report.h"

#include <string.h>

/* So that no name can be a command, a ligature or an optional argument. */
static void write_text(FILE *stream, const char *text)
{
    static const struct {
        char letter;
        const char *command;
    } COMMANDS[] = {
        {'\\', "textbackslash"}, {'^', "textasciicircum"},  {'~', "textasciitilde"},
        {'<', "textless"},       {'>', "textgreater"},      {'|', "textbar"},
        {'`', "textasciigrave"}, {'\'', "textquotesingle"}, {'"', "texttt{\\char34}"},
    };
    for (; *text; text++) {
        size_t i = 0;
        while (i < COUNT_OF(COMMANDS) && COMMANDS[i].letter != *text)
            i++;
        if (i < COUNT_OF(COMMANDS))
            fprintf(stream, "\\%s{}", COMMANDS[i].command);
        else if (strchr("#$%&_{}", *text))
            fprintf(stream, "\\%c", *text);
        else
            fprintf(stream, strchr("-,", *text) && text[1] == *text ? "%c{}" : "%c", *text);
    }
}

static void write_cell(FILE *stream, const cJSON *cell)
{
    fputs(cJSON_IsTrue(cJSON_GetObjectItem(cell, "is_best")) ? "\\textbf{" : "{", stream);
    write_text(stream, lcl_json_text(cell, "text"));
    fputc('}', stream);
}

static void write_name(FILE *stream, const cJSON *column)
{
    char **lines = figure_name_lines(column);
    fputs("\\shortstack{", stream);
    for (char **line = lines; *line; line++) {
        fputs(line == lines ? "\\lobeclfit{\\lobeclside}{" : "\\\\\\lobeclfit{\\lobeclside}{",
              stream);
        write_text(stream, *line);
        fputc('}', stream);
    }
    fputc('}', stream);
    g_strfreev(lines);
}

static void write_strip(FILE *stream, const cJSON *strip, const char *folder)
{
    const cJSON *column;
    fprintf(stream, "\\begin{tabular}[t]{*{%d}{@{\\hspace{2pt}}c}@{}}\n",
            cJSON_GetArraySize(strip));
    cJSON_ArrayForEach (column, strip) {
        write_name(stream, column);
        fputs(column->next ? " &\n" : " \\\\\n", stream);
    }
    for (int i = 0; i < cJSON_GetArraySize(cJSON_GetObjectItem(strip->child, "crops")); i++) {
        cJSON_ArrayForEach (column, strip) {
            const cJSON *crop = cJSON_GetArrayItem(cJSON_GetObjectItem(column, "crops"), i);
            fprintf(stream, "\\lobeclcrop{%s/%s}{", folder, lcl_json_text(crop, "file"));
            write_cell(stream, crop);
            fputs(column->next ? "} &\n" : "} \\\\\n", stream);
        }
    }
    fputs("\\end{tabular}\\par\\smallskip\n", stream);
}

static void write_panel(FILE *stream, const cJSON *panel, const char *folder)
{
    fputs("\\begin{minipage}[t]{\\lobeclview}\\centering\n\\lobeclfit{\\linewidth}{", stream);
    write_text(stream, lcl_json_text(panel, "name"));
    fprintf(
        stream,
        "}\\par\n\\includegraphics[width=\\linewidth,height=\\linewidth,keepaspectratio]{%s/%s}\n"
        "\\end{minipage}%%\n"
        "\\begin{minipage}[t]{\\dimexpr\\linewidth-\\lobeclview\\relax}\\raggedleft\n",
        folder, lcl_json_text(cJSON_GetObjectItem(panel, "overview"), "file"));
    const cJSON *strip;
    cJSON_ArrayForEach (strip, cJSON_GetObjectItem(panel, "strips"))
        write_strip(stream, strip, folder);
    fputs("\\end{minipage}\\par\\medskip\n", stream);
}

static void write_table(FILE *stream, const cJSON *table)
{
    fprintf(stream, "\\lobeclfit{\\linewidth}{\\begin{tabular}{l*{%d}{r}}\n",
            cJSON_GetArraySize(cJSON_GetObjectItem(table->child, "cells")) - 1);
    const cJSON *row, *cell;
    cJSON_ArrayForEach (row, table) {
        const char *rule = cJSON_IsTrue(cJSON_GetObjectItem(row, "is_heading")) ? "\\hline\n" : "";
        fputs(rule, stream);
        cJSON_ArrayForEach (cell, cJSON_GetObjectItem(row, "cells")) {
            write_cell(stream, cell);
            fputs(cell->next ? " & " : " \\\\\n", stream);
        }
        fputs(rule, stream);
    }
    fputs("\\hline\n\\end{tabular}}\\par\n", stream);
}

void figure_write_latex(const cJSON *description, const char *folder, FILE *stream)
{
    const double share = 1 / (OVERVIEW_CROPS + report_number(description, "columns"));
    fprintf(stream,
            "%% " FIGURE_MARK ". It needs \\usepackage{graphicx}, and the folder %s.\n"
            "\\begingroup\\centering\\footnotesize\n"
            "\\edef\\lobeclside{\\the\\dimexpr%.4f\\linewidth-2.2pt\\relax}\n"
            "\\edef\\lobeclview{\\the\\dimexpr%.4f\\linewidth\\relax}\n"
            "%% Makes #2 smaller if it is wider than #1.\n"
            "\\def\\lobeclfit#1#2{\\leavevmode\\sbox0{\\strut#2}%%\n"
            "  \\ifdim\\wd0>#1\\resizebox{#1}{!}{\\usebox0}\\else\\usebox0\\fi}\n"
            "\\def\\lobeclcrop#1#2{\\shortstack{\\includegraphics[width=\\lobeclside]{#1}\\\\%%\n"
            "  \\lobeclfit{\\lobeclside}{#2}}}\n",
            folder, share, OVERVIEW_CROPS * share);
    const cJSON *panel;
    cJSON_ArrayForEach (panel, cJSON_GetObjectItem(description, "panels"))
        write_panel(stream, panel, folder);
    write_table(stream, cJSON_GetObjectItem(description, "table"));
    fputs("\\endgroup\n", stream);
}
