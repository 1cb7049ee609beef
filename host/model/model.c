#include "model/model.h"

#include "base/system.h"
#include "model/arrange.h"

#include <errno.h>
#include <lcl_weights.h>
#include <math.h>
#include <params.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[8] = {'L', 'O', 'B', 'E', 'C', 'L', 'N', 'N'};

enum {
    VERSION = 1,
    HEADER_BYTES = 16,
    LEVEL_BYTES = 12,
    LARGEST_HEADER = HEADER_BYTES + MAX_LEVELS * LEVEL_BYTES
};

static uint32_t number_at(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static size_t header_bytes(const Model *shape)
{
    return HEADER_BYTES + (size_t)shape->level_count * LEVEL_BYTES;
}

static lobecl_status parse_level(const char *name, const unsigned char *bytes, int index,
                                 Level *level)
{
    const uint32_t width = number_at(bytes), down = number_at(bytes + 4), up = number_at(bytes + 8);
    const uint32_t widest = index ? WIDEST_LEVEL : WIDEST_FIRST_LEVEL;
    if (!width || width % BLOCK || width > widest)
        return FAIL(LOBECL_ERROR_FILE,
                    "%s: level %d is %lu wide, expected a multiple of %d up to %lu", name, index,
                    (unsigned long)width, BLOCK, (unsigned long)widest);
    if (down > MAX_BLOCKS || up > MAX_BLOCKS - down)
        return FAIL(LOBECL_ERROR_FILE, "%s: level %d has more than %d blocks", name, index,
                    MAX_BLOCKS);
    *level = (Level){.width = (int)width, .blocks_down = (int)down, .blocks_up = (int)up};
    return LOBECL_OK;
}

/* Gives the levels' shapes, and the size that the whole file must have. */
static lobecl_status parse_header(const char *name, const unsigned char *bytes, size_t size,
                                  Model *shape, size_t *file_size)
{
    if (size < HEADER_BYTES || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return FAIL(LOBECL_ERROR_FILE, "%s: is not a lobecl model", name);
    const uint32_t version = number_at(bytes + 8), count = number_at(bytes + 12);
    if (version != VERSION)
        return FAIL(LOBECL_ERROR_FILE,
                    "%s: is a model of version %lu, and this lobecl reads version %d", name,
                    (unsigned long)version, VERSION);
    if (count < 1 || count > MAX_LEVELS)
        return FAIL(LOBECL_ERROR_FILE, "%s: has %lu levels, expected 1 to %d", name,
                    (unsigned long)count, MAX_LEVELS);
    shape->level_count = (int)count;
    if (size < header_bytes(shape))
        return FAIL(LOBECL_ERROR_FILE, "%s: is truncated", name);
    for (int i = 0; i < shape->level_count; i++)
        TRY(parse_level(name, bytes + HEADER_BYTES + (size_t)i * LEVEL_BYTES, i,
                        &shape->levels[i]));
    Arrangement counted = {0};
    lcl_model_arrange(shape, &counted);
    *file_size = header_bytes(shape) + 2 * counted.halves_taken;
    return LOBECL_OK;
}

static lobecl_status parse(const char *name, const unsigned char *bytes, size_t size, Model **out)
{
    Model shape = {0};
    size_t file_size;
    TRY(parse_header(name, bytes, size, &shape, &file_size));
    if (size != file_size)
        return FAIL(LOBECL_ERROR_FILE, "%s: is %s: its levels take %zu bytes", name,
                    size < file_size ? "truncated" : "too long", file_size);
    Arrangement counted = {0};
    lcl_model_arrange(&shape, &counted);
    Model *model = malloc(sizeof *model + counted.weights_made * sizeof(float));
    if (!model)
        return FAIL_MEMORY();
    *model = shape;
    lcl_model_arrange(
        model, &(Arrangement){.halves = bytes + header_bytes(model), .weights = model->weights});
    for (size_t i = 0; i < counted.weights_made; i++) {
        if (!isfinite(model->weights[i])) {
            free(model);
            return FAIL(LOBECL_ERROR_FILE, "%s: its weights hold NaN or infinity", name);
        }
    }
    *out = model;
    return LOBECL_OK;
}

lobecl_status lcl_model_built_in(int quality, Model **model)
{
    const struct lcl_weights_file *file = &lcl_weights[quality];
    return parse(file->name, file->bytes, file->size, model);
}

/* Reads no more than the header promises, and one byte to notice more. */
static lobecl_status read_stream(const char *path, FILE *stream, Model **model)
{
    unsigned char header[LARGEST_HEADER];
    size_t size = fread(header, 1, sizeof header, stream), file_size;
    if (ferror(stream))
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, strerror(errno));
    Model shape = {0};
    TRY(parse_header(path, header, size, &shape, &file_size));
    unsigned char *bytes = malloc(file_size + 1); /* any model is longer than any header */
    if (!bytes)
        return FAIL_MEMORY();
    memcpy(bytes, header, size);
    size += fread(bytes + size, 1, file_size + 1 - size, stream);
    const lobecl_status status = parse(path, bytes, size, model);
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
