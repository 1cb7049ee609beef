/* Runs lobecl_io.h for the Python tests, in a process that the sanitizers can watch. The arguments
 * are a list of steps; each prints lines of tab-separated fields, and a failure does not stop the
 * next. "-" stands for NULL.
 *     open PATH | memory PATH | assign ROLE PATH LAYER | describe
 *     find PATH|PATH... | curve ROLE CURVE | encoding ROLE KIND | fov DEGREES
 *     read ROLE RAW_FILE | write ROLE PATH GAIN */
#include <lobecl/lobecl_io.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Probe {
    lobecl_frame *frame;
    void *bytes;
} Probe;

static void print_log(void *user, int32_t level, const char *message)
{
    (void)user;
    printf("log\t%d\t%s\n", level, message);
}

static const char *optional(const char *argument)
{
    return strcmp(argument, "-") == 0 ? NULL : argument;
}

static void close_frame(Probe *probe)
{
    lobecl_frame_close(probe->frame);
    free(probe->bytes);
    *probe = (Probe){0};
}

static lobecl_status step_open(Probe *probe, char **arguments)
{
    close_frame(probe);
    return lobecl_frame_open(arguments[0], print_log, NULL, &probe->frame);
}

static lobecl_status step_memory(Probe *probe, char **arguments)
{
    close_frame(probe);
    FILE *file = fopen(arguments[0], "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        abort();
    const size_t size = (size_t)ftell(file);
    rewind(file);
    void *bytes = malloc(size);
    if (!bytes || fread(bytes, 1, size, file) != size)
        abort();
    fclose(file);
    const lobecl_status status =
        lobecl_frame_open_memory(arguments[0], bytes, size, print_log, NULL, &probe->frame);
    probe->bytes = bytes;
    return status;
}

static lobecl_status step_assign(Probe *probe, char **arguments)
{
    return lobecl_frame_assign(probe->frame, arguments[0], optional(arguments[1]),
                               optional(arguments[2]));
}

static lobecl_status step_curve(Probe *probe, char **arguments)
{
    return lobecl_frame_set_curve(probe->frame, arguments[0], arguments[1]);
}

static lobecl_status step_encoding(Probe *probe, char **arguments)
{
    return lobecl_frame_set_encoding(probe->frame, arguments[0], arguments[1]);
}

static lobecl_status step_fov(Probe *probe, char **arguments)
{
    const lobecl_camera camera = {.struct_size = sizeof camera,
                                  .fov_x = strtod(arguments[0], NULL)};
    return lobecl_frame_set_camera(probe->frame, &camera);
}

static lobecl_status step_find(Probe *probe, char **arguments)
{
    enum { MOST_PATHS = 32 };
    const char *paths[MOST_PATHS];
    size_t count = 0;
    for (char *path = strtok(arguments[0], "|"); path && count < MOST_PATHS;
         path = strtok(NULL, "|"))
        paths[count++] = path;
    return lobecl_frame_find_passes(probe->frame, paths, count);
}

static lobecl_status step_describe(Probe *probe, char **arguments)
{
    (void)arguments;
    const lobecl_frame_info *info = lobecl_frame_describe(probe->frame);
    printf("frame\t%s\t%s\t%u\t%u\n", info->format, info->renderer ? info->renderer : "",
           info->width, info->height);
    const lobecl_layer_info *layer;
    for (size_t i = 0; (layer = lobecl_frame_layer_at(probe->frame, i)); i++)
        printf("layer\t%s\t%s\t%s\n", layer->name, layer->channels, layer->type);
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(probe->frame, i)); i++)
        printf("pass\t%s\t%s\n", pass->role, pass->source);
    const lobecl_camera *camera = lobecl_frame_camera(probe->frame);
    if (camera) {
        printf("camera\t%.9g\t%.9g\t%.9g\t%.9g", camera->fov_x, camera->fov_y, camera->shift_x,
               camera->shift_y);
        for (int i = 0; i < 16; i++)
            printf("\t%.9g", camera->camera_to_world[i]);
        printf("\n");
    }
    return LOBECL_OK;
}

static lobecl_status step_read(Probe *probe, char **arguments)
{
    const float *data;
    lobecl_layout layout;
    const lobecl_status status = lobecl_frame_read(probe->frame, arguments[0], &data, &layout);
    if (status != LOBECL_OK || !data)
        return status;
    const size_t count = (size_t)layout.width * layout.height * layout.channels;
    FILE *file = fopen(arguments[1], "wb");
    if (!file || fwrite(data, sizeof *data, count, file) != count || fclose(file) != 0)
        abort();
    printf("pixels\t%s\t%s\t%u\t%u\t%u\n", arguments[0], arguments[1], layout.height, layout.width,
           layout.channels);
    return LOBECL_OK;
}

static lobecl_status step_write(Probe *probe, char **arguments)
{
    const float *data;
    lobecl_layout layout;
    const lobecl_status status = lobecl_frame_read(probe->frame, arguments[0], &data, &layout);
    if (status != LOBECL_OK)
        return status;
    return lobecl_image_write(arguments[1], data, &layout, probe->frame,
                              strtod(arguments[2], NULL));
}

static const struct Step {
    const char *name;
    int argument_count;
    int needs_frame;
    lobecl_status (*run)(Probe *probe, char **arguments);
} STEPS[] = {
    {"open", 1, 0, step_open},
    {"memory", 1, 0, step_memory},
    {"assign", 3, 1, step_assign},
    {"curve", 2, 1, step_curve},
    {"describe", 0, 1, step_describe},
    {"read", 2, 1, step_read},
    {"write", 3, 1, step_write},
    {"encoding", 2, 1, step_encoding},
    {"fov", 1, 1, step_fov},
    {"find", 1, 1, step_find},
    {NULL, 0, 0, NULL},
};

int main(int argc, char **argv)
{
    Probe probe = {0};
    int next = 1;
    while (next < argc) {
        const struct Step *step = STEPS;
        while (step->name && strcmp(step->name, argv[next]) != 0)
            step++;
        if (!step->name || next + step->argument_count >= argc)
            break;
        if (probe.frame || !step->needs_frame) {
            const lobecl_status status = step->run(&probe, argv + next + 1);
            if (status != LOBECL_OK)
                printf("error\t%d\t%s\n", status, lobecl_last_error());
        }
        next += 1 + step->argument_count;
    }
    close_frame(&probe);
    return next == argc ? EXIT_SUCCESS : EXIT_FAILURE;
}
