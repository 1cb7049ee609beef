#include "commands.h"
#include "setup.h"

#include <stdio.h>
#include <string.h>

static const Flag INSPECT_FLAGS[] = {JOB_FLAG("view-layer"), {0}};

static void print_pass(const char *role, const char *source)
{
    printf("  %-21s", role);
    console_print_cell(source ? source : "-", 0);
    putchar('\n');
}

static void print_view(const lobecl_frame *frame)
{
    const char *view = pass_source(frame, "position") ? "from the position pass"
                       : lobecl_frame_camera(frame)   ? "from the camera in the header"
                                                      : NULL;
    print_pass("view", view);
}

static void print_eyes(const lobecl_frame *frame)
{
    const char *eye;
    for (size_t i = 0; (eye = lobecl_frame_eye_at(frame, i)); i++) {
        fputs(i ? "  " : "\nEyes:\n  ", stdout);
        console_print_cell(eye, 0);
        putchar('\n');
    }
}

static bool is_light(const lobecl_frame *frame, const char *layer)
{
    const lobecl_light_info *light;
    for (size_t i = 0; (light = lobecl_frame_light_at(frame, i)); i++)
        if (strcmp(light->layer, layer) == 0)
            return true;
    return false;
}

static void print_layers(const lobecl_frame *frame)
{
    puts("\nLayers:");
    const lobecl_layer_info *layer;
    for (size_t i = 0; (layer = lobecl_frame_layer_at(frame, i)); i++) {
        printf("  ");
        console_print_cell(layer->name[0] ? layer->name : "(main)", 39);
        printf(" %-8s ", layer->type);
        console_print_cell(layer->channels, 0);
        puts(is_light(frame, layer->name) ? "  (light)" : "");
    }
}

static bool run(const Arguments *arguments)
{
    lobecl_frame *frame = NULL;
    const bool opened =
        succeeded(lobecl_job_open(arguments_job(arguments), operand(arguments, 0), -1,
                                  LOBECL_OPEN_INSPECT, console_log, NULL, &frame)) &&
        succeeded(lobecl_frame_add_light(frame, NULL));
    if (opened) {
        const bool has_color = lobecl_frame_check_color(frame) == LOBECL_OK;
        const lobecl_frame_info *info = lobecl_frame_describe(frame);
        printf("%s, %ux%u%s%s\n\nPasses:\n", info->format, info->width, info->height,
               info->renderer ? ", from " : "", info->renderer ? info->renderer : "");
        print_pass("color", has_color ? pass_source(frame, "color") : NULL);
        const lobecl_job_option_info *option;
        for (size_t i = 0; (option = lobecl_job_option_at(i)); i++)
            if (option->value_name && strcmp(option->value_name, "PASS") == 0)
                print_pass(option->key, pass_source(frame, option->key));
        print_view(frame);
        print_eyes(frame);
        print_layers(frame);
    }
    lobecl_frame_close(frame);
    return opened;
}

const Command INSPECT_COMMAND = {
    .name = "inspect",
    .usage = "FILE[:LAYER]",
    .summary = "show a file's layers and the passes recognised in it",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {{"File:", INSPECT_FLAGS},
               {"Passes, as for denoise:", PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS}},
    .run = run,
};
