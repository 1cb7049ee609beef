#include "commands.h"
#include "render.h"

#include <stdio.h>

static void print_pass(const char *role, const char *source)
{
    printf("  %-17s", role);
    console_print_cell(source ? source : "-", 0);
    putchar('\n');
}

static void print_view(const lobecl_frame *frame)
{
    const char *view = render_source(frame, "position") ? "from the position pass"
                       : lobecl_frame_camera(frame)     ? "from the camera in the header"
                                                        : NULL;
    print_pass("view", view);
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
        putchar('\n');
    }
}

static bool run(const Arguments *arguments)
{
    lobecl_frame *frame = NULL;
    const bool opened = render_open_whole(arguments, operand(arguments, 0), console_log, &frame) &&
                        render_read(frame);
    if (opened) {
        const lobecl_frame_info *info = lobecl_frame_describe(frame);
        printf("%s, %ux%u%s%s\n\nPasses:\n", info->format, info->width, info->height,
               info->renderer ? ", from " : "", info->renderer ? info->renderer : "");
        print_pass("color", render_source(frame, "color"));
        for (const Flag *flag = PASS_FLAGS; flag->name; flag++)
            print_pass(flag->name, render_source(frame, flag->name));
        print_view(frame);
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
    .groups = {{"Passes, as for denoise:", PASS_FLAGS}, {"Encodings:", ENCODING_FLAGS}},
    .run = run,
};
