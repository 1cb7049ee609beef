/* Gives files to the library's parsers for test_fuzz.py, and prints a line for each: its status,
 * then any error. The arguments are a kind (image, model, weight-file or state), a file that it may
 * write, and the files. */
#include <lobecl/lobecl_io.h>
#include <lobecl/lobecl_subframes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A changed header may promise gigabytes and still be within the limits. */
enum { MOST_PIXELS = 1 << 16, MOST_LIGHTS = 64 };

static lobecl_status use_frame(lobecl_frame *frame, const char *output)
{
    const lobecl_frame_info *info = lobecl_frame_describe(frame);
    if ((uint64_t)info->width * info->height > MOST_PIXELS)
        return LOBECL_OK;
    const char *view_layer;
    lobecl_status status = LOBECL_OK;
    for (size_t i = 0; !status && (view_layer = lobecl_frame_view_layer_at(frame, i)); i++)
        status = lobecl_frame_set_view_layer(frame, view_layer);
    if (!status)
        status = lobecl_frame_add_light(frame, NULL);

    const float *data, *lights[MOST_LIGHTS];
    lobecl_layout layout;
    lobecl_result result = {.frame = frame, .lights = lights};
    for (size_t i = 0; !status && lobecl_role_at(i); i++)
        status = lobecl_frame_read(frame, lobecl_role_at(i), i ? &data : &result.color, &layout);
    for (size_t i = 0; !status && i < MOST_LIGHTS && lobecl_frame_light_at(frame, i); i++)
        status = lobecl_frame_read_light(frame, i, &lights[i], &layout);
    const uint32_t flags = strcmp(info->format, "OpenEXR") == 0 ? LOBECL_KEEP_PASSES : 0;
    return status ? status : lobecl_results_write(output, &result, 1, flags, NULL, 0);
}

static lobecl_status try_image(const char *path, const char *output)
{
    lobecl_frame *frame;
    lobecl_status status = lobecl_frame_open(path, NULL, NULL, &frame);
    if (!status)
        status = use_frame(frame, output);
    lobecl_frame_close(frame);
    return status;
}

/* Mends the checksum that ends a state, which would keep every change from the checks behind it. */
static void reseal(const char *path)
{
    unsigned char bytes[4096] = {0};
    FILE *file = fopen(path, "r+b");
    if (!file)
        abort();
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    if (size > sizeof(XXH64_hash_t)) {
        const XXH64_hash_t checksum = XXH3_64bits(bytes, size - sizeof checksum);
        fseek(file, -(long)sizeof checksum, SEEK_END);
        fwrite(&checksum, sizeof checksum, 1, file);
    }
    fclose(file);
}

static lobecl_status try_state(lobecl_context *context, const char *path, const char *output)
{
    reseal(path);
    lobecl_accumulator *accumulator = NULL;
    lobecl_status status = lobecl_accumulator_open(context, path, &accumulator);
    if (!status)
        status = lobecl_accumulator_save(accumulator, output, NULL);
    lobecl_accumulator_destroy(accumulator);
    return status;
}

static lobecl_status try_option(lobecl_context *context, const char *key, const char *path)
{
    lobecl_filter *filter = NULL;
    lobecl_status status =
        lobecl_filter_create(context, strcmp(key, "model") == 0 ? "auto" : "custom", &filter);
    if (!status)
        status = lobecl_filter_set(filter, key, path);
    lobecl_filter_destroy(filter);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_FAILURE;
    const char *kind = argv[1], *output = argv[2];
    lobecl_context *context = NULL;
    if (strcmp(kind, "image") != 0 && lobecl_context_create(NULL, NULL, NULL, &context))
        return EXIT_FAILURE;
    for (int i = 3; i < argc; i++) {
        const lobecl_status status = !context ? try_image(argv[i], output)
                                     : strcmp(kind, "state") == 0
                                         ? try_state(context, argv[i], output)
                                         : try_option(context, kind, argv[i]);
        printf("%d %s\n", status, status ? lobecl_last_error() : "");
        fflush(stdout); /* after a crash, the lines tell which file it was */
    }
    lobecl_context_destroy(context);
    return EXIT_SUCCESS;
}
