#include "net/model.h"

#include "base/system.h"
#include "net/blocks.h"
#include "net/matrix.h"
#include "net/packing.h"
#include "net/winograd.h"

#include <errno.h>
#include <lcl_weights.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Counts the file's weights, and the floats that they will take. */
static Packing measure(Header *header)
{
    Packing counted = {0};
    lcl_pack_weights(header, &counted);
    return counted;
}

/* Without blocks, a file must have exactly this size. */
static size_t largest_size(Header *header)
{
    const size_t count = measure(header).halves_taken;
    return header->bytes + (header->has_blocks ? lcl_blocks_most_bytes(count) : 2 * count);
}

static lobecl_status make_model(const char *name, const unsigned char *halves, Header *header,
                                Model **out)
{
    const size_t weight_count = measure(header).weights_made;
    Model *model = calloc(1, sizeof *model + weight_count * sizeof(float));
    if (!model)
        return FAIL_MEMORY();
    lcl_pack_weights(header, &(Packing){.halves = halves, .weights = model->weights});
    model->topology = header->topology;
    for (size_t i = 0; i < weight_count; i++) {
        if (!isfinite(model->weights[i])) {
            free(model);
            return FAIL(LOBECL_ERROR_FILE, "%s: its weights hold NaN or infinity", name);
        }
    }
    *out = model;
    return LOBECL_OK;
}

static lobecl_status parse_weights(const char *name, const unsigned char *bytes, size_t size,
                                   Header *header, Model **out)
{
    if (!header->has_blocks) {
        const size_t file_size = largest_size(header);
        if (size != file_size)
            return FAIL(LOBECL_ERROR_FILE, "%s: is %s: its header promises %zu bytes", name,
                        size < file_size ? "truncated" : "too long", file_size);
        return make_model(name, bytes + header->bytes, header, out);
    }
    const size_t count = measure(header).halves_taken;
    unsigned char *halves = malloc(2 * count);
    if (!halves)
        return FAIL_MEMORY();
    lobecl_status status =
        lcl_blocks_expand(name, bytes + header->bytes, size - header->bytes, count, halves);
    if (status == LOBECL_OK)
        status = make_model(name, halves, header, out);
    free(halves);
    return status;
}

lobecl_status lcl_model_built_in(int which, Model **model)
{
    const struct lcl_weights_file *file = &lcl_weights[which];
    Header header = {0};
    TRY(lcl_header_parse(file->name, file->bytes, file->size, &header));
    TRY(parse_weights(file->name, file->bytes, file->size, &header, model));
    (*model)->is_built_in = true;
    return LOBECL_OK;
}

/* Reads no more than the header promises, and one byte to notice more. */
static lobecl_status read_stream(const char *path, FILE *stream, Model **model)
{
    unsigned char start[LARGEST_HEADER];
    size_t size = fread(start, 1, sizeof start, stream);
    if (ferror(stream))
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, strerror(errno));
    Header header = {0};
    TRY(lcl_header_parse(path, start, size, &header));
    if (lcl_topology_weighs_frames(&header.topology))
        return FAIL(LOBECL_ERROR_FILE, "%s: is a model for weighing frames, not for denoising",
                    path);
    if (lcl_topology_upsamples(&header.topology))
        return FAIL(LOBECL_ERROR_FILE, "%s: is a model for upsampling, not for denoising", path);
    const size_t file_size = largest_size(&header);
    if (size > file_size)
        return parse_weights(path, start, size, &header, model);
    unsigned char *bytes = malloc(file_size + 1);
    if (!bytes)
        return FAIL_MEMORY();
    memcpy(bytes, start, size);
    size += fread(bytes + size, 1, file_size + 1 - size, stream);
    const lobecl_status status = parse_weights(path, bytes, size, &header, model);
    free(bytes);
    return status;
}

lobecl_status lcl_model_read(const char *path, Model **model)
{
    FILE *stream = lcl_open_file(path, "rb");
    if (!stream)
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, strerror(errno));
    const lobecl_status status = read_stream(path, stream, model);
    fclose(stream);
    return status;
}

void lcl_model_free(Model *model)
{
    for (int row = 0; model && row < IMPLEMENTATION_COUNT; row++)
        for (int i = 0; i < model->topology.count; i++)
            free(model->reordered[row][i].weights);
    free(model);
}

static size_t reorder(const Implementation *implementation, const Operation *own, float *weights)
{
    return lcl_kernel_of(implementation, own)->order == ORDER_TILES
               ? lcl_matrix_pack(implementation, own, weights)
               : lcl_winograd_pack(own, weights);
}

lobecl_status lcl_model_prepare(Model *model, const Implementation *implementation)
{
    for (int i = 0; i < model->topology.count; i++) {
        const Operation *own = &model->topology.operations[i];
        Reordered *made = &model->reordered[implementation - lcl_implementations][i];
        if (made->weights || lcl_kernel_of(implementation, own)->order == ORDER_BLOCKS)
            continue;
        made->count = reorder(implementation, own, NULL);
        if (!(made->weights = malloc(made->count * sizeof(float))))
            return FAIL_MEMORY();
        reorder(implementation, own, made->weights);
    }
    return LOBECL_OK;
}
